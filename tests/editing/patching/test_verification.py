"""The JVM judges both sides: it fails on what is refused, and runs what is accepted."""

import itertools

import pytest

from jarlab.editing.patching import flags
from jarlab.editing.patching.errors import PatchRefused
from jarlab.editing.patching.listing import read_listing
from jarlab.editing.patching.target import Target
from jarlab.formats import access
from jarlab.jvm import worker
from jarlab.jvm.patcher import PATCHER
from tests.support.patching import FIXTURES, refusal, with_version

UNVERIFIED = PATCHER._replace(
    glue=("Unverified", *(str(PATCHER.folder / name) for name in PATCHER.glue)), folder=FIXTURES / "tools"
)
PROBE = ("probe", "(JLjava/lang/String;)Ljava/lang/Object;")
INIT = ("<init>", "(Ljava/lang/String;)V")
BASE = "vault.parts.Base"
NEW_BASE = f"new {BASE}| dup| invokespecial {BASE}.<init>()V"
SUPER = f"aload_0| invokespecial {BASE}.<init>()V"

# Instructions stand between bars, and the one at fault has a star.
FAULTS = [
    (PROBE, "iconst_1| *areturn", "VerifyError"),
    (PROBE, "*pop| aconst_null| areturn", "VerifyError"),
    (PROBE, "*aload_2| areturn", "VerifyError"),
    (PROBE, "*aload 9| areturn", "VerifyError"),
    (PROBE, "nop| *return", "VerifyError"),
    (PROBE, ".line 1| aload_3| *pop", "VerifyError"),
    (PROBE, "aload_3| *athrow", "VerifyError"),
    (PROBE, "aload_3| *getfield vault.Vault.owner:Ljava/lang/String;| areturn", "VerifyError"),
    (PROBE, "aload_3| iconst_0| aload_3| *aastore| aload_3| areturn", "VerifyError"),
    (PROBE, "iconst_1| newarray int| iconst_0| *aaload| areturn", "VerifyError"),
    (PROBE, "new java.lang.Object| *areturn", "VerifyError"),
    (PROBE, f"new {BASE}| dup| *invokespecial java.lang.Object.<init>()V| areturn", "VerifyError"),
    (PROBE, f"{NEW_BASE}| dup| *invokespecial {BASE}.<init>()V| areturn", "VerifyError"),
    (PROBE, f"{NEW_BASE}| *invokevirtual {BASE}.secret()Ljava/lang/String;| areturn", "VerifyError"),
    (PROBE, f"{NEW_BASE}| *invokespecial {BASE}.describe()Ljava/lang/String;| areturn", "VerifyError"),
    (PROBE, "aload_3| *invokespecial java.lang.String.trim()Ljava/lang/String;| areturn", "VerifyError"),
    (PROBE, "aload_3| ifnull end| *aload_3| end: aload_3| areturn", "VerifyError"),
    (PROBE, "a: aload_3| b: areturn| *.catch java.lang.String from a to b using b", "VerifyError"),
    (PROBE, "a: aload_3| b: areturn| *.catchall from b to a using b", "ClassFormatError"),
    (PROBE, "*jsr sub| aload_3| areturn| sub: astore 4| ret 4", "VerifyError"),
    (PROBE, "*getstatic vault.Vault.NONE:Ljava/lang/String;| areturn", "NoSuchFieldError"),
    (PROBE, "*invokestatic vault.Vault.run()Ljava/lang/String;| areturn", "NoSuchMethodError"),
    (PROBE, "*ldc class vault.Nothing| areturn", "NoClassDefFoundError"),
    (PROBE, "*new vault.Lock| aload_3| areturn", "InstantiationError"),
    (PROBE, "*getstatic vault.Vault.owner:Ljava/lang/String;| areturn", "IncompatibleClassChangeError"),
    (
        PROBE,
        "aload_0| *invokevirtual vault.Lock.state()Ljava/lang/String;| areturn",
        "IncompatibleClassChange",
    ),
    (PROBE, f"aload_0| *getfield {BASE}.hidden:I| aload_3| areturn", "IllegalAccessError"),
    (PROBE, "aload_3| *getfield java.lang.String.hash:I| aload_3| areturn", "IllegalAccessError"),
    (
        PROBE,
        "aload_0| aload_3| *putfield vault.Vault.owner:Ljava/lang/String;| aload_3| areturn",
        "IllegalAccess",
    ),
    (INIT, "nop| *return", "VerifyError"),
    (INIT, f"aload_0| *invokevirtual vault.Vault.isOpen()Z| {SUPER}| return", "VerifyError"),
    (INIT, "aload_0| *invokespecial java.lang.Object.<init>()V| return", "VerifyError"),
    (INIT, f"aload_0| iconst_1| *putfield {BASE}.level:I| {SUPER}| return", "VerifyError"),
    (INIT, f"{SUPER}| aload_1| *areturn", "VerifyError"),
]


@pytest.mark.parametrize(("method", "code", "failure"), FAULTS)
def test_refused_code_would_have_failed(ws, compiled, jvm, method, code, failure):
    line, body = code[: code.index("*")].count("|") + 1, code.replace("*", "").replace("|", "\n")
    error = refusal(ws, "edit_method", "vault.Vault." + "".join(method), body=body)
    assert error.message.startswith(f"Line {line}, "), error

    entries = compiled()
    request = {
        "class": entries["vault/Vault.class"],
        "scope": "vault",
        "name": method[0],
        "descriptor": method[1],
    }
    request["listing"] = read_listing(body).to_json()
    forced = worker.call(UNVERIFIED, "method", request, classes=ws.snapshot.find_class_bytes)
    assert jvm.run(entries | {"vault/Vault.class": forced}).startswith(f"threw java.lang.{failure}")


@pytest.mark.parametrize(
    ("method", "code", "expected"),
    [
        (INIT, f"aload_0| aload_1| putfield vault.Vault.owner:Ljava/lang/String;| {SUPER}| return", "ada0"),
        (
            PROBE,
            "new java.lang.String| dup| aload_3| ifnull a| "
            "a: invokespecial java.lang.String.<init>()V| areturn",
            "",
        ),
        (PROBE, "iconst_0| newarray int| invokevirtual [I.clone()Ljava/lang/Object;| aload_3| areturn", "x"),
        (PROBE, "a: aload_3| areturn| .line 4| b:| .var 3 s:Ljava/lang/String; from b to b", "x"),
    ],
)
def test_odd_but_legal_code_runs(ws, jvm, method, code, expected):
    ws.edit_method("vault.Vault." + "".join(method), body=code.replace("|", "\n"))
    assert jvm.run(ws) == expected


@pytest.mark.parametrize("version", [49, 50])
def test_subroutines_work_in_old_classes(compiled, opened, jvm, version):
    ws = opened(with_version(compiled(8), "vault/Vault.class", version))
    ws.edit_method("Vault.probe", body="jsr sub\naload_3\nareturn\nsub: astore 4\nret 4")
    assert jvm.run(ws) == "x"


def every_set(kind):
    bits = [bit for bit in access.WORDS[kind].values() if bit != access.SYNTHETIC]
    return map(sum, itertools.product(*((0, bit) for bit in bits)))


def is_accepted(check, *arguments):
    try:
        check(*arguments)
    except PatchRefused:
        return False
    return True


def with_flags(parsed, member, bits):
    return (parsed.data[: member.start] + bits.to_bytes(2) + parsed.data[member.start + 2 :]).hex()


@pytest.mark.parametrize("release", [8, 17])
@pytest.mark.parametrize("owner", ["vault.Lock", "vault.parts.Base"])
def test_flags_are_legal_exactly_where_the_jvm_takes_them(compiled, opened, jvm, owner, release):
    ws = opened(compiled(release, debug=False))
    ws.add_field(owner, "field", "I")
    ws.add_method(owner, "bare", "()V", access="public abstract")
    ws.add_method(owner, "full", "()V")
    parsed = Target(ws.snapshot, owner).parsed
    for bits in every_set("field"):
        loads = jvm.ask("define", with_flags(parsed, parsed.field("field", "I"), bits)) == owner
        assert is_accepted(flags.check_field, bits, parsed) == loads, access.words(bits, "field")
    for bits in every_set("method"):
        names = ["bare"] if bits & flags.WITHOUT_CODE else ["full", "<init>"]
        for method in filter(None, (parsed.method(name, "()V") for name in names)):
            loads = jvm.ask("define", with_flags(parsed, method, bits)) == owner
            assert is_accepted(flags.check_method, bits, method.name, parsed) == loads, access.words(
                bits, "method"
            )


def test_overriding_a_final_method_is_refused_from_either_side(ws, compiled, jvm):
    assert "Base.fixed()I is final" in refusal(ws, "add_method", "Vault", "fixed", "()I").message
    assert (
        "overridden by vault.Clerk$Branch"
        in refusal(ws, "edit_method", "Vault.describe", access="public final").message
    )
    forced, _ = Target(ws.snapshot, "vault.Vault").rewrite(
        "method", {"name": "describe", "descriptor": "()Ljava/lang/String;", "access": 0x11}
    )
    assert "overrides final method" in jvm.ask(
        "link", jvm.jar(compiled() | {"vault/Vault.class": forced}), "vault.Clerk$Branch"
    )
