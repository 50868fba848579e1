import math

import pytest

import jarlab
from tests.support import dex
from tests.support.patching import refusal
from tests.support.tools import call


def access_of(table, name):
    return table[(table.name == name) & (table.owner == "vault.Vault")].access.item()


@pytest.mark.parametrize(
    "given", [0x21, "33", "0x21", "public synchronized", "ACC_PUBLIC | ACC_SYNCHRONIZED"]
)
def test_flags_are_a_number_or_words(ws, given):
    ws.edit_method("Vault.twice", access=given)
    assert access_of(ws.methods, "twice") == "public synchronized"


@pytest.mark.parametrize(
    ("patch", "arguments", "options", "reason"),
    [
        ("edit_method", ["Vault.twice"], {}, "Nothing to change"),
        ("edit_method", ["Vault.twice"], {"access": "pubic"}, "Did you mean public"),
        ("edit_method", ["Vault.twice"], {"access": -1}, "not a set of access flags"),
        ("edit_method", ["Vault.twice"], {"access": "native", "body": "return 1;"}, "cannot have a body"),
        ("edit_method", ["Vault.twice"], {"access": "static"}, "unset variable|local variable"),
        ("edit_method", ["Vault.coins"], {"access": 1}, "is a field, not a method"),
        ("edit_method", ["java.lang.String.trim"], {"access": 1}, "library or to the platform"),
        ("edit_field", ["Vault.LIMIT"], {"value": 1 << 31}, "not a value of type int"),
        ("edit_field", ["Vault.LIMIT"], {"value": 1.5}, "not a value of type int"),
        ("edit_field", ["Vault.LOG"], {"value": "x"}, "cannot have a constant"),
        ("edit_field", ["Vault.HOST"], {"value": "x" * 70_000}, "65535 bytes"),
        ("add_field", ["Vault", "coins", "I"], {}, "exists already"),
        ("add_field", ["Vault", "a.b", "I"], {}, "cannot be a field's name"),
        ("add_field", ["Vault", "a", "int"], {}, "not a field descriptor"),
        ("add_method", ["Vault", "twice", "(I)I"], {}, "exists already"),
        ("add_method", ["Vault", "<init>", "(I)I"], {}, "cannot have the descriptor"),
        ("add_method", ["Vault", "wide", f"({'J' * 128})V"], {}, "255 slots"),
        ("add_method", ["Vault$Kind", "<init>", "()V"], {}, "no java.lang.Enum.<init>"),
        ("return_constant", ["Vault.isOpen", "yes"], {}, "not a value of type boolean"),
        ("return_constant", ["Vault.supplier", 1], {}, "only constant of type"),
        ("replace_string", ["left", "up"], {}, "case label"),
        ("replace_string", ["example", "x"], {}, "part of a longer string"),
    ],
)
def test_bad_input_changes_nothing(ws, patch, arguments, options, reason):
    text = str(refusal(ws, patch, *arguments, **options))
    assert any(part in text for part in reason.split("|")), text


def test_new_methods_return_their_default(ws, jvm):
    for name, result in zip("abcdefg", ["Z", "C", "I", "J", "F", "D", "[I"], strict=True):
        ws.add_method("Vault", name, f"(J){result}")
    ws.add_method("Vault", "nothing", "()V", access="static")
    ws.add_method("Vault", "<init>", "(I)V")
    calls = '"" + a(0) + (int) b(0) + c(0) + d(0) + e(0) + f(0) + g(0) + new Vault<>(1).level'
    ws.edit_method("Vault.probe", body=f"nothing(); return {calls};")
    assert jvm.run(ws) == "false0000.00.0null7"


def test_new_members_can_be_used(ws, jvm):
    ws.add_field("Vault", "PI", "F", access="static final", value=3.5)
    ws.add_field("Vault", "total", "J", access="private")
    ws.add_method("Vault", "add", "(J)J", body="return total += arg0;")
    ws.add_method("Vault", "name", "(I)Ljava/lang/String;", body='String name(int n) { return "n" + n; }')
    ws.edit_method("Vault.probe", body="add(count); return name(1) + add(count) + PI;")
    assert jvm.run(ws) == "n143.5"


def test_code_comes_and_goes_with_native(ws, jvm):
    ws.edit_method("Vault.probe", access="native")
    assert "UnsatisfiedLinkError" in jvm.run(ws)
    ws.edit_method("Vault.probe", body="return 1;")
    assert (jvm.run(ws), access_of(ws.methods, "probe")) == ("1", "")


@pytest.mark.parametrize(
    ("result", "value", "expected"),
    [
        ("Z", True, "true"),
        ("C", "é", "é"),
        ("B", "-0x80", "-128"),
        ("J", -(1 << 63), "-9223372036854775808"),
        ("F", 0.1, "0.1"),
        ("D", math.nan, "NaN"),
        ("Ljava/lang/Long;", 3, "3"),
        ("Ljava/lang/Object;", False, "false"),
        ("Ljava/lang/String;", "", ""),
        ("Ljava/util/List;", None, "null"),
    ],
)
def test_return_constant(ws, jvm, result, value, expected):
    ws.add_method("Vault", "answer", f"(){result}", access="static", body="throw null;")
    ws.return_constant("Vault.answer", value)
    assert jvm.run(ws, "answer") == expected


def test_return_constant_keeps_the_names_and_says_what_it_wrote(ws, jvm):
    assert ws.return_constant("Vault.twice", "0x10").summary.endswith("return 16")
    ws.edit_method("Vault.twice", body="return value + value;")
    ws.add_method(
        "Vault",
        "say",
        "(JI)Ljava/lang/String;",
        access="static",
        body="String say(long a, int b) { throw null; }",
    )
    assert ws.return_constant("Vault.say", 3).summary.endswith("return '3'")
    assert "say(long a, int b)" in str(ws.outline("Vault"))
    assert not jvm.run(ws).startswith("threw")


def test_a_value_says_where_the_old_one_stays(ws, jvm):
    assert ws.edit_field("Vault.LIMIT", value=1).uses == ["vault.Clerk.limit()I"]
    assert [use.partition("(")[0] for use in ws.edit_field("Vault.HOST", value="new").uses] == [
        *("vault.Clerk.address", "vault.Clerk.host")
    ]
    assert "also set by vault.Vault.<clinit>()V" in ws.edit_field("Vault.counter", value=9).notices[0]
    assert "not static" in ws.edit_field("Vault.coins", value=9).notices[0]
    assert not ws.edit_field("Vault.rate", value=2).notices
    assert jvm.run(ws, "constants") == "4711 https://old.example:80/api 5"
    ws.edit_method(
        "Vault.probe", body='return Vault.class.getField("LIMIT").get(null) + HOST + rate + coins;'
    )
    assert jvm.run(ws) == "1new2.03"


def test_removing_reports_uses_through_subtypes_and_interfaces(ws, jvm):
    look = "vault.Clerk.look(Lvault/Clerk$Branch;)Ljava/lang/String;"
    assert ws.remove_member("Vault.isOpen").uses == [look, "vault.Lock.state()Ljava/lang/String;"]
    assert "AbstractMethodError" in jvm.run(ws, "lock")
    assert (
        "vault.Vault.describe()Ljava/lang/String; takes its place"
        in ws.remove_member("Branch.describe").notices[0]
    )
    assert ws.remove_member("Clerk.host").uses == []
    assert look in ws.remove_member("Vault.counter").uses
    assert not {"counter", "host"} & {*ws.fields.name, *ws.methods.name}


def test_new_flags_report_the_uses_that_they_break(ws, jvm):
    assert ws.edit_method("Vault.probe", access="private").uses == []
    assert ws.edit_field("Vault.coins", access="final").uses == [
        "vault.Vault$Drawer.peek()Ljava/lang/Object;"
    ]
    assert "IllegalAccessError" in jvm.run(ws, "inner")
    assert ws.edit_method("Clerk.limit", access="private static").uses == [
        "vault.Vault.constants()Ljava/lang/Object;"
    ]
    assert "IllegalAccessError" in jvm.run(ws, "constants")


@pytest.mark.parametrize("release", [8, 17])
def test_replacing_a_string_covers_constants_and_concatenations(compiled, opened, jvm, release):
    ws = opened(compiled(release))
    assert "longer string in vault.Clerk.address" in ws.replace_string("old.example", "whole").notices[0]
    assert (jvm.run(ws, "host", "vault.Clerk"), ws.fields[ws.fields.name == "HOST"].value.item()) == (
        "whole",
        "whole",
    )
    ws.replace_string("old.example", "part", substring=True)
    ws.replace_string("/api", "/\x01\x02", within="Clerk.address")
    assert jvm.run(ws, "constants") == "4711 https://part:80/\x01\x02 5"
    assert len(ws.history) == 3


def patch(ws, cls, field):
    ws.add_field(cls, "extra", "I", access="static", value=4)
    ws.edit_method(f"{cls}.probe", body=f"Supplier<Object> s = () -> {field} + extra; return s.get();")
    ws.replace_string("ada", "eve")
    ws.return_constant(f"{cls}.isOpen", True)


def test_patches_compose_with_renames_in_either_order(compiled, opened, jvm):
    renames = {"vault.Vault": "vault.Safe", "vault.Vault.owner": "holder"}
    first, second = opened(compiled()), opened(compiled())
    patch(first, "Vault", "owner")
    first.rename(renames)
    second.rename(renames)
    patch(second, "Safe", "holder")
    assert first.disassemble("Safe") == second.disassemble("Safe")
    assert jvm.run(first, cls="vault.Safe") == jvm.run(second, cls="vault.Safe") == "eve4"
    second.revert(1)
    assert jvm.run(second) == "eve4"


def test_the_same_history_gives_the_same_bytes_after_loading_or_replaying(ws, jvm, tmp_path):
    ws.rename("Vault.owner", "holder")
    patch(ws, "Vault", "holder")
    exported = ws.export_jar(tmp_path / "first.jar").read_bytes()
    with jarlab.load(ws.save(tmp_path / "work.jarlab")) as loaded:
        assert loaded.export_jar(tmp_path / "loaded.jar").read_bytes() == exported
    names = {}
    exec(ws.history_script(), names)
    with names["ws"] as replayed:
        assert replayed.export_jar(tmp_path / "replayed.jar").read_bytes() == exported
    ws.undo(4)
    assert jvm.run(ws) == "ada3"


def test_dex_is_refused(tmp_path):
    (tmp_path / "classes.dex").write_bytes(dex.assemble([dex.simple_class("app.Main")]))
    with jarlab.open(tmp_path / "classes.dex") as ws:
        for patch, *arguments in [("remove_member", ws.methods.id[0]), ("add_field", "app.Main", "f", "I")]:
            error = refusal(ws, patch, *arguments)
            assert error.code == "UNSUPPORTED" and "DEX code" in error.message


def test_the_tool_has_every_operation(ws, jvm):
    def edit(operation, **arguments):
        return call("edit_bytecode", className="vault.Vault", operation=operation, **arguments)

    edit("add_field", fieldName="n", descriptor="I", accessFlags=9)
    edit("edit_field", fieldName="n", value=6)
    edit("add_method", methodName="twice", methodDesc="(J)J", accessFlags="static", body="return 2 * arg0;")
    edit("edit_method", methodName="probe", body="return owner + twice((long) n) + twice(n) + isOpen();")
    edit("return_constant", methodName="twice", methodDesc="(I)I", value=1)
    edit("replace_string", oldString="ada", value="eve")
    assert jvm.run(ws) == "eve121false"
    assert len(edit("remove_member", memberName="n", memberType="field")["uses"]) == 1
    assert set(ws.history.author) == {"test"}
    for operation, arguments, reason in [
        ("edit_method", {"methodName": "twice", "accessFlags": 1}, "Give its descriptor"),
        ("add_method", {"methodName": "m"}, "needs methodDesc"),
        ("edit_field", {"fieldName": "coins", "body": "1"}, "no use for body"),
        ("remove_member", {"memberName": "fixed"}, "only inherits"),
        ("remove_member", {"memberName": "coins", "memberType": "method"}, "no method coins"),
    ]:
        with pytest.raises(jarlab.JarlabError, match=reason):
            edit(operation, **arguments)
