import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from jarlab import JarlabError, kit
from jarlab.ops import Caller, dispatch
from jarlab.sandbox import Sandbox
from tests.support.mcp import LAST_WITH_HANDSHAKE, lab  # noqa: F401
from tests.support.programs import require
from tests.support.tools import body, pages


@pytest.fixture
def root(tmp_path):
    (tmp_path / "project/src").mkdir(parents=True)
    (tmp_path / "project/src/A.java").write_text("class A {\n  int needle;\n}\n")
    (tmp_path / "project-old").mkdir()
    (tmp_path / "project-old/private.txt").write_text("needle")
    (tmp_path / "project/out").symlink_to(tmp_path / "project-old")
    (tmp_path / "project/private.txt").symlink_to(tmp_path / "project-old/private.txt")
    return tmp_path / "project"


@pytest.fixture
def call(root):
    return lambda tool, **arguments: dispatch.call(tool, arguments, Caller("test", Sandbox(root, (root,))))


def code_of(function, *arguments, **keywords):
    with pytest.raises(JarlabError) as raised:
        function(*arguments, **keywords)
    return raised.value.code


@pytest.mark.parametrize(
    "path", ["../project-old/private.txt", "out/private.txt", "{root}-old/private.txt", "a\0b"]
)
def test_no_tool_leaves_the_roots(root, call, path):
    path = path.format(root=root)
    for tool in ("read_text_file", "list_directory", "get_file_info", "make_directory", "delete_file"):
        assert code_of(call, tool, path=path) == "NOT_ALLOWED"
    assert code_of(call, "write_file", path=path, content="x") == "NOT_ALLOWED"
    assert code_of(call, "search_files", path=path) == "NOT_ALLOWED"
    assert code_of(call, "backup_file", path="src/A.java", outputDir=path) == "NOT_ALLOWED"
    assert code_of(call, "compare_files", path1="src/A.java", path2=path) == "NOT_ALLOWED"
    assert code_of(call, "json_query", query="$", path=path) == "NOT_ALLOWED"
    assert [each.read_text() for each in (root.parent / "project-old").iterdir()] == ["needle"]


@pytest.mark.filterwarnings("ignore:.*roots")
def test_roots_that_change_in_mid_connection(lab, root):  # noqa: F811
    roots = [root]
    agent = lab.agent("--enable", "files", protocol=LAST_WITH_HANDSHAKE, roots=roots)
    inside, outside = str(root / "src/A.java"), str(root.parent / "project-old/private.txt")
    assert "needle" in agent.call("read_text_file", path=inside)
    assert agent.error("read_text_file", path=outside).code == "NOT_ALLOWED"

    roots[0] = root.parent / "project-old"
    agent.request("send_roots_list_changed")
    assert agent.call("read_text_file", path=outside) == "needle"
    assert agent.error("delete_file", path=inside).code == "NOT_ALLOWED"


def test_search_follows_no_link_out_and_skips_build_output(root, call):
    (root / "pom.xml").write_text("<project/>")
    for name in ("target/B.java", "src/build/C.java"):
        (root / name).parent.mkdir()
        (root / name).write_bytes(b"// caf\xe9\r\nNEEDLE\r\n")
    (root / "blob.java").write_bytes(b"needle" + bytes(range(256)))
    os.mkfifo(root / "pipe.java")

    assert call("search_files", content="needle;?$", ignoreCase=True)["matches"] == [
        {"path": "src/A.java", "line": 2, "text": "int needle;"},
        {"path": "src/build/C.java", "line": 2, "text": "NEEDLE"},
    ]
    found = call("search_files", pattern="[BC].java", includeGenerated=True)["matches"]
    assert [each["path"] for each in found] == ["src/build/C.java", "target/B.java"]
    assert code_of(call, "search_files", content="(") == "INVALID_PARAMS"
    assert code_of(call, "search_files", path="missing") == "FILE_NOT_FOUND"
    assert code_of(call, "read_text_file", path="pipe.java") == "INVALID_PARAMS"


def test_delete_spares_roots_full_directories_and_the_targets_of_links(root, call):
    for path in (".", "src/..", str(root), ".."):
        assert code_of(call, "delete_file", path=path, recursive=True) == "NOT_ALLOWED"
    assert code_of(call, "delete_file", path="src") == "INVALID_PARAMS"
    (root / "src/link").symlink_to(root.parent / "project-old")

    assert call("delete_file", path="private.txt")["kind"] == "link"
    assert call("delete_file", path="out/", recursive=True)["kind"] == "link"
    assert call("delete_file", path="src", recursive=True)["entries"] == 2
    assert list(root.iterdir()) == []
    assert (root.parent / "project-old/private.txt").read_text() == "needle"


def test_backups_never_overwrite(root):
    file = root / "src/A.java"
    (root / "src/A.java.bak").write_text("older")
    (root / "src/A.java.bak.1").symlink_to(root / "nowhere")
    with ThreadPoolExecutor(8) as threads:
        made = {each["backup"] for each in threads.map(kit.backup_file, [file] * 8)}

    assert len(made) == 8
    assert {kit.read_text_file(each) for each in made} == {file.read_text()}
    assert (root / "src/A.java.bak").read_text() == "older"
    assert not (root / "nowhere").exists()


def test_writing_keeps_mode_encoding_and_line_ends(root):
    script = root / "new/run.sh"
    assert kit.write_file(script, "café\r\n", encoding="latin-1")["created"]
    script.chmod(0o775)
    kit.write_file(script, "thé\r\n", append=True)

    assert script.read_bytes() == b"caf\xe9\r\nth\xe9\r\n"
    assert code_of(kit.write_file, script, "😀", append=True) == "INVALID_PARAMS"
    assert code_of(kit.write_file, script, "x", overwrite=False) == "NOT_ALLOWED"
    info = kit.get_file_info(script)
    assert (info["permissions"], info["lines"], info["lineEnds"]) == ("-rwxrwxr-x", 2, ["CRLF"])
    assert code_of(kit.make_directory, script / "under") == "WRITE_FAILED"


def test_listing_and_paged_reading(root, call):
    listed = [(each["path"], each["kind"]) for each in call("list_directory", depth=3)["entries"]]
    assert listed == [("out", "link"), ("private.txt", "link"), ("src", "directory"), ("src/A.java", "file")]
    text = "".join(f"line {n}\n" for n in range(3000))
    (root / "long.txt").write_text(text, encoding="utf-16")
    assert "".join(map(body, pages("read_text_file", through=call, path="long.txt"))) == text


def test_patch_accepts_the_diff(root):
    old, new = root / "old.txt", root / "new.txt"
    old.write_text("a\nb\x0cb\nc\n")
    new.write_text("a\nB\nc\nno end")
    diff = kit.compare_files(old, new)
    subprocess.run([require("patch", "patch"), "--quiet", old], input=diff.encode(), check=True)

    assert kit.compare_files(old, new) == "The files are identical.\n"
    new.write_bytes(old.read_bytes().replace(b"\n", b"\r\n"))
    assert "only in their line ends" in kit.compare_files(old, new)


@pytest.mark.parametrize(
    ("name", "value", "shown"),
    [
        ("GITHUB_TOKEN", "abc", "****"),
        ("PGPASSWORD", "abc", "****"),
        ("MYSQL_PWD", "abc", "****"),
        ("apiKey", "abc", "****"),
        ("DATABASE_URL", "postgres://me:a@b/c@db.example:5432/x", "postgres://me:****@db.example:5432/x"),
        ("REDIS", "redis://:abc@cache.example", "redis://:****@cache.example"),
        ("JDBC", "jdbc:mysql://db.example/x?password=abc&a=b", "jdbc:mysql://db.example/x?password=****&a=b"),
        ("ODBC", "Server=x;PWD=abc;Uid=me", "Server=x;PWD=****;Uid=me"),
        ("JAVA_OPTS", "-Xmx1g -Ddb.password='a b' --token abc", "-Xmx1g -Ddb.password=**** --token ****"),
        ("CONFIG", '{"secret": "abc", "a": 1}', '{"secret": ****, "a": 1}'),
        ("GIT_AUTHOR_NAME", "me", "me"),
        ("KEYBOARD_PATH", "/a:/b", "/a:/b"),
        ("SITE", "https://site.example:8080/@me", "https://site.example:8080/@me"),
    ],
)
def test_secrets_are_masked_unless_revealed(monkeypatch, name, value, shown):
    monkeypatch.setenv(name, value)
    assert {row["name"]: row["value"] for row in kit.environment_variables()["variables"]}[name] == shown
    assert kit.environment_variables(name, reveal=True)["variables"] == [{"name": name, "value": value}]
