import re

import pytest

import jarlab
from jarlab import paging
from jarlab.errors import BadClass, ClassNotFound, InvalidParams, MemberNotFound, SourceChanged
from tests.support import downloads
from tests.support.handmade import Handmade, u2
from tests.support.programs import javap, make_jar
from tests.support.reading import shop_files
from tests.support.tools import body, call, pages

RECEIPT = "Lshop/Till;->receipt(I)Ljava/lang/String;"
NON_ASCII = "Lshop/Till;->receipt()Ljava/lang/String;"


@pytest.fixture
def jar(tmp_path):
    odd = Handmade()
    odd.method("long", "()V", odd.code(b"\x13" + u2(odd.string('é"€' * 9000))))
    odd.method("broken", "()V", odd.code(b"\0\0\xfe"))
    return make_jar(tmp_path / "shop.jar", shop_files("-g") | {"Odd.class": bytes(odd)})


@pytest.fixture
def shop(jar):
    with jarlab.open(jar) as workspace:
        yield workspace


def decode(**arguments):
    return call("decode", **arguments)


def texts(found, mode="smali"):
    return [method[mode] for page in found for method in page["methods"]]


def test_the_outline_tool_shows_the_api_and_opens_no_workspace(jar):
    before = len(jarlab.workspaces())
    text = call("jar_class_outline", jar=str(jar), class_name="Catalog")

    assert "protected Catalog(long seed, double scale, String title)" in text
    assert "hits" not in text
    assert "int hits;" in call("jar_class_outline", jar=str(jar), className="Catalog", visibility="package")
    assert len(jarlab.workspaces()) == before


def test_the_outline_says_when_source_is_attached(tmp_path):
    jar = make_jar(
        tmp_path / "both.jar", shop_files("-g") | {"shop/Catalog.java": "package shop; class Catalog {}"}
    )

    assert "Catalog.java, source attached\n" in call(
        "jar_class_outline", jar=str(jar), class_name="Catalog.Page"
    )
    assert "Till.java, no source attached\n" in call("jar_class_outline", jar=str(jar), class_name="Till")


def test_disassembling_by_name_gives_every_overload(shop):
    def methods(method):
        return re.findall(
            r"^\.method .*", call("jar_disassemble", class_name="Till", method=method), re.MULTILINE
        )

    assert len(methods("receipt")) == 2
    assert methods("receipt(int)") == [".method public receipt(I)Ljava/lang/String;"]
    with pytest.raises(MemberNotFound, match="receipt"):
        methods("reciept")


def test_the_pages_of_a_listing_join_up(shop):
    found = pages("jar_disassemble", class_name="Till", limit=40)

    assert len(found) > 2
    assert "".join(map(body, found)) == shop.disassemble("shop.Till")


def test_a_summary_gives_what_javap_gives(shop, jar):
    found = pages("decode", **{"class": "Lshop/Till;"}, method_limit=2)
    methods = [method for page in found for method in page["methods"]]
    verbose = javap("-v", "-p", "-cp", jar, "shop.Till")

    assert [(page["method_offset"], page["next_method_offset"]) for page in found] == [
        (0, 2),
        (2, 4),
        (4, None),
    ]
    assert {(page["mode"], page["total_methods"], page["dataset_id"]) for page in found} == {
        ("summary", 5, shop.id)
    }
    assert [method["method_idx"] for method in methods] == [0, 1, 2, 3, 4]
    assert [(f"{m['access_flags']:04x}", str(m["registers"])) for m in methods] == re.findall(
        r"flags: \(0x(\w+)\).*\n +Code:\n.*locals=(\d+)", verbose
    )
    assert (methods[2]["descriptor"], methods[2]["code_units"], methods[2]["tries"]) == (RECEIPT, 70, 1)
    assert "smali" not in methods[2]


def test_a_class_without_methods_and_a_method_without_code(shop):
    assert decode(**{"class": "Lshop/Maybe;"})["methods"] == []
    (method,) = decode(method="Lshop/Catalog;->clear(I)V")["methods"]
    assert method["smali"] == ".method public abstract clear(I)V\n.end method\n"
    assert "registers" not in method


@pytest.mark.parametrize(
    ("method", "limits"),
    [
        (RECEIPT, {"max_lines": 7}),
        (RECEIPT, {"max_bytes": 100}),
        (NON_ASCII, {"max_bytes": 4}),
        ("LOdd;->long()V", {}),
        ("LOdd;->long()V", {"maxChars": 1500, "max_lines": 1}),
    ],
)
def test_pages_join_to_the_exact_text(shop, method, limits):
    whole = shop.disassemble(method)
    found = pages("decode", method=method, **limits)

    assert len(found) > 2
    assert "".join(texts(found)) == whole
    before = ""
    for page in found:
        (part,) = page["methods"]
        text, after = part["smali"], before + part["smali"]
        assert paging.size({"result": page}) <= limits.get("maxChars", 8000)
        assert 0 < len(text.encode()) <= limits.get("max_bytes", 80_000)
        assert len(text.splitlines()) <= limits.get("max_lines", 200)
        assert (part["total_bytes"], part["total_lines"]) == (len(whole.encode()), whole.count("\n"))
        assert part["offset"] == len(before.encode())
        assert part["next_offset"] == (None if after == whole else len(after.encode()))
        assert (part["start_line"], part["end_line"]) == (before.count("\n"), after[:-1].count("\n"))
        assert (part["starts_mid_line"], part["ends_mid_line"]) == (before[-1:] not in "\n", text[-1] != "\n")
        before = after


def test_a_client_finishes_each_method_and_then_goes_on():
    name = "com.google.common.base.CharMatcher"
    with jarlab.open(downloads.artifact(downloads.GUAVA)) as guava:
        blocks, method_offset, continued = [], 0, 0
        while method_offset is not None:
            page = decode(**{"class": name}, mode="smali", method_offset=method_offset, max_lines=60)
            method_offset = page["next_method_offset"]
            for method in page["methods"]:
                where = {"file_id": method["file_id"], "method_idx": method["method_idx"]}
                rest = pages("decode", **where, offset=method["next_offset"]) if method["next_offset"] else []
                blocks.append(method["smali"] + "".join(texts(rest)))
                continued += bool(rest)

        listing = guava.disassemble(name)
        assert continued
        assert "\n".join(blocks) == listing[listing.index(".method") :]
        assert "".join(texts(pages("decode", **{"class": name}, mode="smali"))) == "".join(blocks)


def test_context_numbers_the_structural_lines_as_the_full_text_does(shop):
    full = shop.disassemble(RECEIPT).split("\n")
    found = pages("decode", method=RECEIPT, mode="context", max_lines=4)
    numbered = [line.split(": ", 1) for line in "".join(texts(found, "context")).splitlines()]

    assert len(found) > 2
    assert all(full[int(number)] == line for number, line in numbered)
    assert {line.split()[0].rstrip("0123456789:") for _, line in numbered} == {
        ".method",
        ".limit",
        "L",
        ".catch",
    }


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({}, InvalidParams, "exactly one"),
        ({"class": "LOdd;", "method": RECEIPT}, InvalidParams, "exactly one"),
        ({"method_idx": 0}, InvalidParams, "needs file_id"),
        ({"method_idx": 0, "file_id": 999}, InvalidParams, "no file 999"),
        ({"method_idx": 999, "file_id": 0}, MemberNotFound, "no method 999"),
        ({"class": "LOdd;", "file_id": 999}, InvalidParams, "not in file 999"),
        ({"class": "LOdd;", "method_limit": 51}, InvalidParams, "50"),
        ({"class": "LOdd;", "method_offset": 3}, InvalidParams, "there are 2 methods"),
        ({"class": "Lshop/Til;"}, ClassNotFound, "shop.Till"),
        ({"method": "shop.Till"}, InvalidParams, "not a method"),
        ({"method": "Lshop/Till;->gone()V"}, MemberNotFound, "gone"),
        ({"method": "Ljava/lang/Integer;->parseInt(Ljava/lang/String;)I"}, ClassNotFound, "not defined"),
        ({"method": "Lshop/Till;->hashCode()I"}, MemberNotFound, r"inherited.*Object\.hashCode"),
        ({"method": RECEIPT, "offset": 99_999}, InvalidParams, "is past its"),
        ({"method": "LOdd;->broken()V"}, BadClass, r"File \d+, method 1 .*broken.*At offset 2"),
    ],
)
def test_a_bad_request_names_its_cause(shop, arguments, error, cause):
    with pytest.raises(error, match=cause):
        decode(**arguments)


def test_an_offset_inside_a_character_is_refused(shop):
    offset = shop.disassemble(NON_ASCII).index("é") + 1
    with pytest.raises(InvalidParams, match=f"{shop.id}.*inside a character"):
        decode(method=NON_ASCII, offset=offset)


@pytest.mark.parametrize("change", [lambda jar: jar.unlink(), lambda jar: make_jar(jar, {"other": "x"})])
def test_a_file_that_changed_or_vanished_is_reported(shop, jar, change):
    decode(method=RECEIPT)
    change(jar)
    with pytest.raises(SourceChanged, match=r"shop\.jar"):
        decode(method=RECEIPT)
