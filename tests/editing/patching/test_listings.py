import os
import random
import re

import pytest

import jarlab
from jarlab.editing.patching.errors import PatchRefused
from jarlab.editing.patching.listing import read_listing
from jarlab.editing.patching.methods import edit_method
from jarlab.editing.patching.target import Target
from jarlab.formats.classfile import ClassFile
from jarlab.sources.listing.printer import list_member
from jarlab.symbols import Symbol
from tests.support.downloads import GUAVA, KOTLIN, artifact
from tests.support.patching import refusal
from tests.support.programs import java, jdk_home
from tests.support.remapping import FAILURE_ACCESS, classes_in, joined

PROBE = "Vault.probe"
METHODS = int(os.environ.get("ROUND_TRIP_METHODS", "400"))


def instructions(parsed, method):
    """Without what depends on the place of a constant in the pool, or on the width of an operand."""
    text = re.sub(r"(?m)^  \.limit.*\n|^ *\d+: (wide )?", "", list_member(parsed, method))
    labels = {}
    text = re.sub(r"\bL\d+\b", lambda label: f"L{labels.setdefault(label[0], len(labels))}", text)
    return re.sub(r"(?m)^(.load|.store)_", r"\1 ", text).replace("ldc_w", "ldc")


def reassembled(ws):
    """Classes in which every method was assembled from its own listing, by name."""
    names = ws.snapshot.class_names()
    classes, count = {}, 0
    for name in random.Random(1).sample(names, len(names)):
        target = Target(ws.snapshot, name)
        original = target.parsed
        for method in filter(lambda method: method.body, original.methods):
            listing = read_listing(list_member(original, method))
            assert (listing.signature, listing.access) == ((method.name, method.descriptor), method.access)
            request = {"name": method.name, "descriptor": method.descriptor, "access": listing.access}
            target.parsed = ClassFile(target.rewrite("method", request | {"listing": listing.to_json()})[0])
            new = target.parsed.method(method.name, method.descriptor)
            assert instructions(target.parsed, new) == instructions(original, method)
            count += 1
        classes[name] = target.parsed.data
        if count >= METHODS:
            break
    return classes


@pytest.mark.parametrize("library", [GUAVA, KOTLIN])
def test_unedited_listings_give_the_same_code_and_verify(jvm, library):
    jar, libs = artifact(library), artifact(FAILURE_ACCESS)
    with jarlab.open(jar, libs=[libs]) as ws:
        classes = reassembled(ws)
    entries = (
        classes_in(jar) | classes_in(libs) | {name.replace(".", "/"): data for name, data in classes.items()}
    )
    rebuilt = jvm.jar({f"{name}.class": data for name, data in entries.items()})
    assert jvm.ask("link", rebuilt, *classes) == f"linked {len(classes)}"


def test_the_jdks_own_listings_verify_too(jvm, tmp_path):
    with jarlab.open(jdk_home() / "jmods" / "java.base.jmod") as ws:
        classes = reassembled(ws)
    rebuilt = jvm.jar({name.replace(".", "/") + ".class": data for name, data in classes.items()})
    (tmp_path / "Link.java").write_text(
        "class Link { public static void main(String[] names) throws Exception { for (String name : names)"
        " Class.forName(name, false, null).getDeclaredMethods(); System.out.print(names.length); } }"
    )
    options = ("-Xshare:off", "-XX:+UnlockDiagnosticVMOptions", "-XX:+BytecodeVerificationLocal")
    assert java(*options, f"--patch-module=java.base={rebuilt}", tmp_path / "Link.java", *classes) == str(
        len(classes)
    )


def mutated(listing, dice):
    lines = listing.split("\n")
    first, second = dice.sample([at for at, line in enumerate(lines) if re.match(r" *\d+: [^{]*$", line)], 2)
    lines[first], lines[second] = dice.choice(
        [
            ("", lines[second]),
            (lines[second], lines[first]),
            (lines[second], lines[second]),
            (f"{lines[first]}\n{lines[second]}", lines[second]),
        ]
    )
    return "\n".join(lines)


def test_whatever_is_accepted_of_random_edits_verifies(jvm):
    jar, libs, dice = artifact(GUAVA), artifact(FAILURE_ACCESS), random.Random(2)
    accepted = 0
    with jarlab.open(jar, libs=[libs]) as ws:
        methods = list(ws.methods[ws.methods.code_size.between(20, 200)].itertuples())
        for method in dice.choices(methods, k=METHODS):
            body = mutated(ws.disassemble(method.id), dice)
            try:
                patched = edit_method(
                    ws.snapshot, Symbol(method.owner, method.name, method.descriptor), None, body
                )
            except PatchRefused:
                continue
            front = jvm.jar({method.owner.replace(".", "/") + ".class": patched.data})
            assert jvm.ask("link", joined(front, jar, libs), method.owner) == "linked 1", body
            accepted += 1
    assert METHODS // 40 < accepted < METHODS // 2


def test_an_edited_listing_runs_and_the_other_methods_keep_their_bytes(ws, jvm):
    before = ClassFile(ws.snapshot.class_bytes("vault.Vault"))
    ws.edit_method("Vault.isOpen", body=ws.disassemble("Vault.isOpen").replace("iconst_0", "iconst_1"))
    after = ClassFile(ws.snapshot.class_bytes("vault.Vault"))
    assert jvm.run(ws, "lock") == "open"
    pairs = zip(before.methods, after.methods, strict=True)
    assert [a.name for a, b in pairs if before.data[a.start : a.end] != after.data[b.start : b.end]] == [
        "isOpen"
    ]


def test_a_listing_by_hand(ws, jvm):
    body = r"""
        lload_1
        l2i
        tableswitch { case 5: other  case 2: two  default: other }  // gaps are fine
    other: aconst_null
        areturn
    two:
        ldc "a//b \"q\" \u00e9"
        invokestatic java.util.List.of(Ljava/lang/Object;)Ljava/util/List;
        areturn
    """
    ws.edit_method(PROBE, body=body)
    assert jvm.run(ws) == '[a//b "q" é]'


def test_a_jump_may_name_an_offset_and_dead_code_is_reported(ws, jvm):
    listing = ws.disassemble("Lock.state")
    offset = re.search(r'(\d+): ldc "open"', listing)[1]
    result = ws.edit_method("Lock.state", body=listing.replace("      0: ", f"goto L{offset}\n      0: "))
    assert "cannot be reached" in result.notices[0]
    assert jvm.run(ws, "lock") == "open"


def test_the_header_of_a_listing_sets_the_flags(ws):
    ws.edit_method(
        "Vault.twice", body=ws.disassemble("Vault.twice").replace("private", "public synchronized")
    )
    assert ws.methods[ws.methods.name == "twice"].access.item() == "public synchronized"
    assert "descriptor" in refusal(ws, "edit_method", PROBE, body=ws.disassemble("Vault.twice")).message


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("iconst_7", "no instruction iconst_7"),
        ("bipush 200", "from -128 to 127"),
        ("goto nowhere", "no label nowhere"),
        ("start: nop", "twice"),
        ('ldc "open', "Expected a constant"),
        (r'ldc "\q"', "not an escape"),
        ("ldc 4294967296", "does not fit"),
        ("getfield vault.Vault.coins", "Expected a field"),
        ("invokevirtual vault.Vault.twice(int)", "not a descriptor"),
        ("invokevirtual vault.Vault.<init>()V", "cannot call"),
        ("new a..B", "not a class's name"),
        ("pop pop", "not expected"),
        (".field x:I", "no place here"),
        ("lookupswitch { case 1: start }", "needs a default"),
    ],
)
def test_a_malformed_line_is_named(ws, line, reason):
    error = refusal(ws, "edit_method", PROBE, body=f"start: nop\n{line}\naconst_null\nareturn")
    assert error.message.startswith("Line 2, ") and reason in error.message


def test_a_join_that_needs_a_missing_class_says_so(compiled, opened, jvm):
    entries = compiled()
    library = jvm.jar({name: entries.pop(name) for name in ["vault/parts/Base$Left.class"]})
    joining = opened(compiled())
    joining.edit_method(
        PROBE,
        body=("Base b; if (count > 1) b = new Base.Left(); else b = new Base.Right(); return b.describe();"),
    )
    entries["vault/Vault.class"] = joining.snapshot.class_bytes("vault.Vault")
    ws = opened(entries)
    listing = ws.disassemble(PROBE)
    assert "lack of vault.parts.Base$Left" in refusal(ws, "edit_method", PROBE, body=listing).suggestion
    ws = opened(entries, libs=[library])
    ws.edit_method(PROBE, body=listing.replace("lconst_1", "lconst_0"))
    assert jvm.run(ws, libs=[library]) == "base"
