import os
import random
import re
import zipfile
from collections import Counter

import pytest

import jarlab
from jarlab import sources
from jarlab.sources.search.declarations import parse_file
from jarlab.sources.search.runs import LONGEST
from jarlab.sources.search.store import Store
from jarlab.sources.search.words import words
from tests.support.downloads import COMMONS_LANG, artifact
from tests.support.programs import files_of, make_jar
from tests.support.searching import ACME, CLIENT, line_of, refusal, tree
from tests.support.tools import call


def test_every_kind_of_declaration_is_indexed_and_no_local(acme):
    found = {(one.kind, one.owner.rpartition(".")[2], one.name) for one in Store().get("1.0").symbols}
    assert found >= {
        ("class", "Client$Pool", "Pool"),
        ("interface", "Closing", "Closing"),
        ("enum", "Client$Pool$State", "State"),
        ("record", "Shelf$Slot", "Slot"),
        ("annotation", "Shelf$Fragile", "Fragile"),
        ("method", "Shelf$Fragile", "level"),
        ("method", "Client$Pool$State", "next"),
        ("constructor", "Shelf$Slot", "Slot"),
        ("field", "Client", "MAX_RETRIES"),
        ("field", "Client", "FIRST_PAUSE"),
        ("field", "Client$Pool$State", "IDLE"),
        ("field", "Shelf$Slot", "row"),
    }
    assert {name for _, _, name in found}.isdisjoint({"localCounter", "task", "hiddenField", "run", "total"})


def test_a_real_library_has_the_methods_that_its_compiler_made():
    with jarlab.open(artifact(COMMONS_LANG)) as ws, zipfile.ZipFile(artifact(COMMONS_LANG, "sources")) as jar:
        methods = ws.methods[
            ~ws.methods.access.str.contains("synthetic") & ~ws.methods.name.str.startswith("<")
        ]
        enums = set(ws.classes[ws.classes.kind == "enum"].name)
        # javac numbers the bodies of an enum's constants, and each is a subclass of the enum.
        bodies = ws.classes[ws.classes.superclass.isin(enums)]
        outer = dict(zip(bodies.name, bodies.superclass, strict=True))
        compiled = Counter(
            (outer.get(owner, owner), name)
            for owner, name in zip(methods.owner, methods.name, strict=True)
            if owner in outer
            or not (re.search(r"\$\d", owner) or (owner in enums and name in ("values", "valueOf")))
        )
        parsed = [parse_file(name, jar.read(name)) for name in jar.namelist() if name.endswith(".java")]
    declared = [one for file in parsed for one in file.declarations]
    outer = {f"{one.owner}${one.name}": one.owner for one in declared if one.kind == "field"}
    found = Counter((outer.get(one.owner, one.owner), one.name) for one in declared if one.kind == "method")
    assert found == compiled
    assert max(end - start for one in declared for start, end in one.chunks) <= LONGEST


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("getHTTPResponse", "get http response"),
        ("MAX_RETRY_COUNT", "max retry count"),
        ("parseURLs", "parse urls"),
        ("utf8ToBase64", "utf 8 to base 64"),
        ("access$000", "access 000"),
        ("größeÄndern", "größe ändern"),
        ("isAString", "is a string"),
    ],
)
def test_identifiers_are_split_into_words(name, expected):
    assert words(name) == expected.split()


def test_an_oversized_method_becomes_overlapping_runs_of_whole_statements():
    statements = [
        f'if (step == {n}) {{\n            log("stage {n}",\n                {n});\n        }}'
        for n in range(150)
    ]
    body = "\n        ".join(statements)
    data = f"class Big {{\n    void go(int step) {{\n        {body}\n    }}\n}}\n".encode()
    _, method = parse_file("Big.java", data).declarations
    runs = [data[start:end].decode() for start, end in method.chunks]
    held = [[n for n, statement in enumerate(statements) if statement in run] for run in runs]
    assert len(runs) > 3
    assert [run.count("if (") for run in runs] == list(map(len, held))
    assert [run[0] for run in held[1:]] == [run[-1] for run in held[:-1]]
    assert (held[0][0], held[-1][-1]) == (0, 149)


def test_a_hit_in_an_oversized_method_is_the_run_that_has_the_words(tmp_path):
    body = "".join(f"step({n}, {'quokkaCensus' if n == 333 else 'nothing'});\n" for n in range(400))
    sources.index_sources(
        "big", tree(tmp_path / "src", {"Big.java": f"class Big {{\nvoid go() {{\n{body}}}\n}}\n"})
    )
    (hit,) = sources.rag_search("quokka census").itertuples()
    assert (hit.name, "quokkaCensus" in hit.text, hit.end_line - hit.start_line < 200) == ("go", True, True)
    (whole,) = sources.search_symbol("go").itertuples()
    assert (whole.start_line, whole.end_line, whole.truncated) == (2, 403, True)


def test_damaged_sources_lose_no_text_and_never_raise():
    chance, original = random.Random(9), (ACME / CLIENT).read_bytes()
    for _ in range(150):
        data = bytearray(original * chance.choice([1, 3]))
        for _ in range(chance.randint(1, 6)):
            at = chance.randrange(len(data))
            data[at : at + chance.randint(0, 30)] = chance.choice(
                [b"", b"{", b"}", b'"', b"/*", b"\n", b"x" * 3000]
            )
        declarations, error_at = parse_file("Client.java", bytes(data))
        if error_at is not None:
            for one in declarations:
                for start, end in one.chunks:
                    data[start:end] = b" " * (end - start)
            assert not re.search(rb"\w", data)


def test_a_file_that_does_not_parse_is_listed_and_searchable(tmp_path):
    files = {
        "Broken.java": "class Broken {\n  void ok() {}\n  )) wombatBurrow ((\n",
        "a/Tool.kt": "fun numbatTrail() = 1\n",
    }
    with pytest.warns(match="could not be read in full"):
        sources.index_sources("x", tree(tmp_path / "src", files))
    (problem,) = sources.list_versions().problems[0]
    assert (problem["where"], problem["code"]) == ("Broken.java", "SYNTAX")
    assert sources.search_text("wombatBurrow").start_line.tolist() == [3]
    assert sources.rag_search("wombat burrow").path.tolist() == ["Broken.java"]
    assert sources.rag_search("numbat trail").path.tolist() == ["a/Tool.kt"]
    assert sources.get_source("x", class_name="Broken") == files["Broken.java"]


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("latin-1", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")],
)
def test_lines_are_right_however_the_file_was_saved(tmp_path, encoding, line_end):
    text = (ACME / CLIENT).read_text().replace("Talks to", "Größe,\f café:")
    sources.index_sources(
        "x", tree(tmp_path / "src", {CLIENT: text.replace("\n", line_end).encode(encoding)})
    )
    assert sources.get_source("x", CLIENT) == text
    assert sources.search_symbol("isFree").start_line.tolist() == [line_of(CLIENT, "isFree")]
    assert sources.search_text("CAFÉ").start_line.tolist() == [line_of(CLIENT, "Talks to")]
    assert sources.list_versions().problems[0] == []


def test_what_is_no_source_tree_is_refused(tmp_path, acme_jar):
    assert refusal(sources.index_sources, "x", tmp_path / "nowhere").code == "FILE_NOT_FOUND"
    assert "decompile_classes" in refusal(sources.index_sources, "x", acme_jar).suggestion
    assert (
        "holds no source"
        in refusal(sources.index_sources, "x", tree(tmp_path / "src", {"a.txt": ""})).message
    )
    assert sources.list_versions().empty


def test_a_sources_jar_is_indexed_as_its_folder_is(tmp_path, acme):
    extra = {"__MACOSX/net/._Client.java": b"\0\5", ".git/Old.java": b"class Old {}", "Bad.java": b"\0\1\2"}
    jar = make_jar(tmp_path / "acme-sources.jar", files_of(ACME) | extra)
    made = call("index_sources", version="jar", sourceDir=str(jar))
    assert [one["where"] for one in made["problems"]] == ["Bad.java"]
    assert Store().get("jar").symbols == Store().get("1.0").symbols
    assert sources.get_source("jar", CLIENT) == (ACME / CLIENT).read_text()
    assert "index_sources" in refusal(sources.decompile_classes, jar, version="x").suggestion


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_tool_follows_no_link_out_of_the_allowed_folders(tmp_path, monkeypatch):
    outside = tree(tmp_path / "outside", {"Secret.java": "class Secret {}"})
    inside = tree(tmp_path / "inside", {"Open.java": "class Open {}"})
    (inside / "Secret.java").symlink_to(outside / "Secret.java")
    (inside / "more").symlink_to(outside)
    (inside / "loop").symlink_to(inside)
    os.mkfifo(inside / "Pipe.java")
    monkeypatch.setenv("JARLAB_ALLOW", str(inside))
    made = call("index_sources", version="x", sourceDir=str(inside))
    assert made["files"] == 1
    assert [(one["where"], one["code"]) for one in made["problems"]] == [
        ("Pipe.java", "FILE_NOT_FOUND"),
        ("Secret.java", "NOT_ALLOWED"),
        ("more", "NOT_ALLOWED"),
    ]
    assert refusal(call, "index_sources", version="x", sourceDir=str(outside)).code == "NOT_ALLOWED"
