"""Each case makes its input in the working directory, and gives the action that must be refused."""

import io
import json
import os
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import jarlab
from jarlab.errors import LimitExceeded, error_from_json
from tests.support import bombs
from tests.support.bombs import MEGABYTE
from tests.support.dex import assemble, simple_class
from tests.support.handmade import Handmade, u2
from tests.support.programs import make_jar
from tests.support.zoo import saying

RETURN, POP, LDC_W, ACONST_NULL, INVOKEVIRTUAL = b"\xb1", b"\x57", b"\x13", b"\x01", b"\xb6"


class Case(NamedTuple):
    make: Callable
    code: str
    words: str
    """What the error must say."""
    settings: dict


CASES = {}


def case(words, code="LIMIT_EXCEEDED", **settings):
    """A limit is at its default, unless merely reaching that takes longer than a refusal may."""

    def register(make):
        CASES[make.__name__] = Case(make, code, words, settings)
        return make

    return register


def written(name, data):
    Path(name).write_bytes(data)
    return name


def zipped(entries):
    return make_jar(io.BytesIO(), entries).getvalue()


def small_jar():
    return make_jar("small.jar", {"a/A.class": saying("hello")})


def sparse(name, start, size):
    os.truncate(written(name, start), size)
    return name


def first_problem(path):
    """Where one entry is at fault, the refusal is a row."""

    def action():
        for problem in jarlab.open(path).arrow("problems").to_pylist():
            if problem["code"] == "LIMIT_EXCEEDED":
                raise error_from_json(problem)

    return action


def tool(name, **arguments):
    jarlab.open(small_jar())
    return lambda: jarlab.call(name, **arguments)


def numbered(pattern, count):
    return [pattern.format(number) for number in range(count)]


@case("JARLAB_MAX_ENTRY_SIZE")
def an_entry_of_600_MB():
    return first_problem(written("a.jar", bombs.sharing(bombs.zeros(600), 600 * MEGABYTE, ["A.class"])))


@case("JARLAB_MAX_ENTRY_SIZE")
def an_entry_of_600_MB_that_declares_one_byte():
    return first_problem(written("a.jar", bombs.sharing(bombs.zeros(600), 1, ["A.class"])))


@case("JARLAB_MAX_ENTRY_SIZE")
def overlapping_classes_of_100_GB_that_declare_a_byte_each():
    return first_problem(written("a.jar", bombs.sharing(bombs.zeros(100), 1, numbered("C{}.class", 1000))))


@case("JARLAB_MAX_TOTAL_SIZE")
def overlapping_classes_of_100_GB():
    bomb = written("a.jar", bombs.sharing(bombs.zeros(100), 100 * MEGABYTE, numbered("C{}.class", 1000)))
    return lambda: jarlab.open(bomb)


@case("JARLAB_MAX_TOTAL_SIZE")
def overlapping_resources_of_100_GB():
    return first_problem(
        written("a.jar", bombs.sharing(bombs.zeros(4), 4 * MEGABYTE, numbered("{}", 25_000)))
    )


@case("JARLAB_MAX_TOTAL_SIZE")
def overlapping_entries_of_20_GB_that_inflate_to_nothing():
    stream = bombs.repeated(b"", 1)[:-2] + b"\0\0\0\xff\xff" * 200_000 + b"\3\0"
    bomb = written("a.jar", bombs.sharing(stream, 0, numbered("C{}.class", 20_000)))
    return first_problem(bomb)


@case("JARLAB_MAX_TOTAL_SIZE", JARLAB_MAX_TOTAL_SIZE="64M")
def a_search_through_100_GB_of_text():
    stream = bombs.repeated(b"text\n" * 200_000, 4)
    bomb = written("a.jar", bombs.sharing(stream, 4_000_000, numbered("{}.txt", 25_000)))
    return lambda: jarlab.call("jar_search", jar=bomb, query="absent")


@case("JARLAB_MAX_ENTRIES")
def six_million_entries():
    bomb = written("a.zip", bombs.crowded(6000))
    return lambda: jarlab.open(bomb)


@case("JARLAB_MAX_ARCHIVES")
def ten_thousand_and_one_archives():
    inner = zipped({})
    bomb = written("a.zip", bombs.sharing(bombs.repeated(inner, 1), len(inner), numbered("{}.jar", 10_000)))
    return lambda: jarlab.open(bomb)


@case("JARLAB_MAX_NESTING")
def archives_17_deep():
    data = zipped({})
    for _ in range(17):
        data = zipped({"in.jar": data})
    written("a.zip", data)
    return lambda: jarlab.open("a.zip")


def _deep_annotation():
    odd = Handmade()
    value = (b"[" + u2(1)) * 50_000 + b"s" + u2(odd.text("core"))
    content = u2(1, odd.text("LDeep;"), 1, odd.text("value")) + value
    odd.attributes.append(odd.attribute("RuntimeVisibleAnnotations", content))
    return make_jar("a.jar", {"Odd.class": bytes(odd)})


@case("JARLAB_MAX_ANNOTATION_DEPTH")
def an_annotation_50000_deep_in_the_tables():
    return first_problem(_deep_annotation())


@case("JARLAB_MAX_ANNOTATION_DEPTH")
def an_annotation_50000_deep_in_an_outline():
    bomb = _deep_annotation()

    def action():
        for notice in jarlab.open(bomb).outline("Odd").notices:
            raise LimitExceeded(notice)

    return action


@case("JARLAB_MAX_TABLE_SIZE")
def a_frame_with_12_GB_of_text():
    odd = Handmade()
    load = LDC_W + u2(odd.string("x" * 60_000)) + POP
    for name in numbered("m{}", 20):
        odd.method(name, "()V", odd.code(load * 10_000 + RETURN))
    bomb = make_jar("a.jar", {"Odd.class": bytes(odd)})
    return lambda: jarlab.open(bomb).strings


@case("JARLAB_MAX_TABLE_SIZE")
def a_call_graph_with_300_million_edges():
    classes = {}
    for name in ["Base", *numbered("C{}", 2000)]:
        odd = Handmade(name)
        if name == "Base":
            call = ACONST_NULL + INVOKEVIRTUAL + u2(odd.member(10, name, "run", "()V"))
            for caller in numbered("m{}", 15):
                odd.method(caller, "()V", odd.code(call * 10_000 + RETURN))
        else:
            odd.superclass = odd.cls("Base")
        odd.method("run", "()V", odd.code(RETURN), flags=1)
        classes[f"{name}.class"] = bytes(odd)
    bomb = make_jar("a.jar", classes)
    return lambda: jarlab.open(bomb).arrow("edges")


@case("JARLAB_MAX_TABLE_SIZE", JARLAB_MAX_TABLE_SIZE="128M")
def SQL_that_sorts_without_end():
    ws = jarlab.open(small_jar())
    return lambda: ws.sql("from range(100000000000) order by hash(range)")


@case("JARLAB_MAX_TABLE_SIZE", JARLAB_MAX_TABLE_SIZE="128M")
def SQL_with_a_result_of_800_GB():
    ws = jarlab.open(small_jar())
    return lambda: ws.sql("from range(100000000000)")


@case("over 0.5 s", "TIMEOUT")
def SQL_that_recurses_without_end():
    sql = "with recursive t(n) as (select 1 union all select n from t) select count(*) from t"
    return tool("query", sql=sql, timeout=0.5)


@case("over 0.5 s", "TIMEOUT")
def Python_that_loops_without_end():
    return tool("run_python", code="while True: pass", timeout=0.5)


@case("JARLAB_MAX_TEXT_SIZE")
def a_listing_of_12_GB():
    odd = Handmade()
    load = LDC_W + u2(odd.string("x" * 60_000)) + POP
    for name in numbered("m{}", 20):
        odd.method(name, "()V", odd.code(load * 10_000 + RETURN))
    bomb = make_jar("a.jar", {"Odd.class": bytes(odd)})
    return lambda: jarlab.open(bomb).disassemble("Odd")


@case("JARLAB_MAX_TEXT_SIZE")
def a_listing_of_constants_that_double_60_times():
    odd = Handmade()
    constant = odd.string("leaf")
    for _ in range(60):
        constant = odd.dynamic("pair", "I", [constant, constant])
    odd.method("run", "()V", odd.code(LDC_W + u2(constant) + RETURN))
    bomb = make_jar("a.jar", {"Odd.class": bytes(odd)})
    return lambda: jarlab.open(bomb).disassemble("Odd")


@case("JARLAB_MAX_TEXT_SIZE")
def a_text_file_of_10_GB():
    return tool("read_text_file", path=sparse("a.txt", b"text", 10 << 30))


@case("JARLAB_MAX_ENTRY_SIZE")
def a_mapping_file_of_10_GB():
    return tool("apply_mappings", path=sparse("a.tiny", b"tiny\t2\t0\ta\tb\n", 10 << 30))


@case("JARLAB_MAX_ENTRY_SIZE")
def a_saved_workspace_of_10_GB():
    saved = jarlab.open(small_jar()).save("a.jarlab")
    os.truncate(saved, 10 << 30)
    return lambda: jarlab.load(saved)


@case("200 deep", "BAD_RESOURCE")
def a_manifest_50000_deep():
    text = "<manifest>" + "<a>" * 50_000 + "</a>" * 50_000 + "</manifest>"
    bomb = make_jar("a.aar", {"AndroidManifest.xml": text, "classes.jar": zipped({})})
    return lambda: jarlab.open(bomb).manifest


@case("entit", "BAD_RESOURCE")
def a_manifest_with_a_billion_laughs():
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    text = f'<!DOCTYPE manifest [<!ENTITY e0 "ha">{entities}]><manifest package="&e9;"/>'
    bomb = make_jar("a.aar", {"AndroidManifest.xml": text, "classes.jar": zipped({})})
    return lambda: jarlab.open(bomb).manifest


@case("outside the file", "BAD_ARCHIVE")
def a_DEX_that_counts_four_billion_strings():
    data = bytearray(assemble([simple_class("a.A")]))
    data[56:60] = b"\xff" * 4
    bomb = written("a.dex", data)

    def action():
        raise error_from_json(jarlab.open(bomb).arrow("problems").to_pylist()[0])

    return action


@case("JARLAB_DECOMPILE_TIMEOUT", "DECOMPILE_TIMEOUT")
def a_class_that_takes_too_long_to_decompile():
    ws = jarlab.open(small_jar())
    ws.source("A")
    os.environ["JARLAB_DECOMPILE_TIMEOUT"] = "0.3"
    return lambda: ws.source("java.util.concurrent.ConcurrentHashMap")


@case("JARLAB_APP_LOAD_TIMEOUT", "TIMEOUT")
def an_app_that_takes_too_long_to_load():
    first, second = (written(f"{name}.dex", assemble([simple_class(f"a.{name}")])) for name in "AB")
    jarlab.open(first).source("A")
    os.environ["JARLAB_APP_LOAD_TIMEOUT"] = "0.0001"
    return lambda: jarlab.open(second).source("B")


@case("RE2", "INVALID_PARAMS")
def a_regular_expression_of_a_billion_states():
    return tool("search_code", query="((a{1000}){1000}){1000}", regex=True)


@case("nested too deeply")
def JSON_100000_deep():
    return tool("json_query", code="[" * 100_000 + "]" * 100_000, query="$")


@case("steps")
def a_JSONPath_that_visits_each_node_without_end():
    return tool("json_query", code="[" * 90 + "]" * 90, query="$" + "..*" * 12 + ".absent")


@case("", None)
def a_regular_expression_that_would_backtrack():
    bait, pattern = "a" * 60_000, "(a|aa)+(a*)*b"
    jar = make_jar("a.jar", {"a/A.class": saying(bait), "a.txt": bait})
    with zipfile.ZipFile(jar) as archive:
        archive.extract("a.txt")
    jarlab.open(jar)

    def action():
        jarlab.call("search_code", query=pattern, regex=True)
        jarlab.call("jar_search", query=pattern, regex=True)
        jarlab.call("query", sql=f"from strings where regexp_matches(value, '{pattern}')")
        jarlab.call("json_query", code=json.dumps([bait]), query=f"$[?search(@, '{pattern}')]")

    return action
