import os

import pytest

import jarlab
from jarlab.errors import Ambiguous, InvalidParams, MemberNotFound, SourceChanged, Unsupported
from tests.support.decompiling import RETURNS, handmade
from tests.support.dex import assemble, simple_class
from tests.support.downloads import APPIUM_SETTINGS, apk
from tests.support.programs import make_jar
from tests.support.smali import every_opcode_dex, open_dex, shop_dex
from tests.support.tools import call, pages

TOTAL = "Lshop/Cart;->total(I)I"


def decode(ws, **arguments):
    return call("decode", dataset_id=ws.id, **arguments)


def test_the_three_selectors_give_the_same_method(tmp_path):
    ws = open_dex(tmp_path, assemble(simple_class("First")), shop_dex())
    summary = decode(ws, **{"class": "Lshop/Cart;"})
    row = next(row for row in summary["methods"] if row["descriptor"] == TOTAL)
    by_reference = decode(ws, method=TOTAL)

    assert (summary["mode"], summary["total_methods"], "smali" in row) == ("summary", 7, False)
    assert [each["method_idx"] for each in summary["methods"]] == sorted(
        each["method_idx"] for each in summary["methods"]
    )
    assert (row["file_id"], row["code_units"], row["registers"], row["tries"]) == (1, 13, 3, 1)
    assert (
        by_reference == decode(ws, file_id=1, method_idx=row["method_idx"]) == decode(ws, method="Cart#total")
    )
    assert by_reference["methods"][0]["declaration"] == ".method public total(I)I"
    assert by_reference["methods"][0]["smali"] == ws.disassemble(TOTAL)


def test_context_numbers_the_structural_lines_as_in_the_text(tmp_path):
    ws = open_dex(tmp_path, shop_dex())
    lines = ws.disassemble(TOTAL).split("\n")
    context = [
        line.split(": ", 1)
        for line in decode(ws, method=TOTAL, mode="context")["methods"][0]["context"].splitlines()
    ]

    assert all(lines[int(number)] == line for number, line in context)
    assert [line.split()[0] for _, line in context] == [
        *(".method", ".registers", ":cond_4", ":try_start_4", ":try_end_9", ".catch", ":catch_a")
    ]


@pytest.mark.parametrize("limit", [{"max_bytes": 301}, {"max_lines": 37}, {}])
def test_the_pages_join_to_the_exact_text(tmp_path, limit):
    ws = open_dex(tmp_path, every_opcode_dex().replace(b"other", "éé_".encode()))
    rows = [
        page["methods"][0] for page in pages("decode", dataset_id=ws.id, method="LAll;->every(J)V", **limit)
    ]
    text = ws.disassemble("All#every")

    assert len(rows) > 1 and "".join(row["smali"] for row in rows) == text and "éé_" in text
    assert [row["next_offset"] for row in rows] == [*(row["offset"] for row in rows[1:]), None]
    assert rows[0]["total_bytes"] == len(text.encode())


def test_the_methods_table_addresses_the_methods_of_a_real_app():
    ws = jarlab.open(apk(APPIUM_SETTINGS))
    for row in ws.methods.groupby("file_id").sample(3, random_state=1).itertuples():
        found = decode(ws, file_id=int(row.file_id), method_idx=int(row.method_idx), mode="summary")[
            "methods"
        ][0]

        assert found["descriptor"] == f"L{row.owner.replace('.', '/')};->{row.name}{row.descriptor}"
        assert "code_units" not in found or found["code_units"] == row.code_size


def test_a_descriptor_in_several_files_needs_a_file_id(tmp_path):
    extra = ".method public static native extra()V\n.end method\n"
    first, second = (simple_class("Twin", f'const-string v0, "{word}"') for word in ("one", "two"))
    ws = open_dex(tmp_path, assemble(first), assemble(second + extra), shop_dex())
    for selector in ({"class": "LTwin;"}, {"method": "LTwin;->run()V"}, {"method": "Twin#run"}):
        with pytest.raises(Ambiguous, match=r"0 \(classes.dex\), 1 \(classes2.dex\)"):
            decode(ws, **selector)
    with pytest.raises(InvalidParams, match="file 0 and 1, not in file 2"):
        decode(ws, method="LTwin;->run()V", file_id=2)

    assert '"two"' in decode(ws, method="LTwin;->run()V", file_id=1)["methods"][0]["smali"]
    assert decode(ws, method="LTwin;->extra()V")["methods"][0]["file_id"] == 1
    assert '"one"' in ws.disassemble("Twin")


def test_a_method_that_is_missing_or_only_referred_to_is_an_error(tmp_path):
    ws = open_dex(tmp_path, shop_dex())
    for selector, cause in (
        ({"file_id": 0, "method_idx": 0}, "PrintStream.println.* not defined"),
        ({"file_id": 0, "method_idx": 999}, "has no method 999"),
        ({"method": "Lshop/Cart;->price()I"}, "inherited"),
        ({"method": "Lshop/Cart;->absent()I"}, "absent"),
    ):
        with pytest.raises(MemberNotFound, match=cause):
            decode(ws, **selector)
    with pytest.raises(InvalidParams, match="no file 7"):
        decode(ws, file_id=7, method_idx=0)


def test_a_class_without_methods_gives_an_empty_list(tmp_path):
    ws = open_dex(tmp_path, assemble(".class LEmpty;\n.super Ljava/lang/Object;\n"))

    assert decode(ws, **{"class": "LEmpty;"})["methods"] == []


def test_a_failure_names_the_dataset_file_method_and_code_unit(tmp_path):
    dex = assemble(simple_class("Odd", "nop\nconst/16 v0, 0x1234"))
    ws = open_dex(tmp_path, dex.replace(bytes.fromhex("13003412"), bytes.fromhex("e3000800")))
    with pytest.raises(
        Unsupported, match=rf"{ws.id}: File 0, method 0 \(LOdd;->run.*code unit 1: iget-quick"
    ):
        decode(ws, method="LOdd;->run()V")


def test_a_file_that_changed_is_not_decoded(tmp_path):
    ws = open_dex(tmp_path, shop_dex())
    decode(ws, method=TOTAL)
    os.utime(tmp_path / "app.apk", (1, 1))
    with pytest.raises(SourceChanged):
        decode(ws, method=TOTAL)


def test_dex_and_class_files_in_one_workspace_have_ids_of_their_own(tmp_path):
    (tmp_path / "shop.dex").write_bytes(shop_dex())
    jar = make_jar(tmp_path / "odd.jar", {"Odd.class": bytes(handmade("Odd", m=RETURNS))})
    ws = jarlab.open([jar, tmp_path / "shop.dex"])
    for reference in (TOTAL, "LOdd;->m(I)V"):
        (row,) = decode(ws, method=reference)["methods"]

        assert decode(ws, file_id=row["file_id"], method_idx=row["method_idx"])["methods"] == [row]
