import random
import re
import struct
import zipfile

import pytest

import jarlab
from jarlab.formats import mutf8
from jarlab.index.tables import TABLES
from tests.support.downloads import KOTLIN, artifact
from tests.support.handmade import Handmade, u2
from tests.support.interpreted import interpreted_tables, require_compiled
from tests.support.programs import javap, make_jar
from tests.support.zoo import saying, zoo_files


def mutants(originals, count, seed):
    chance = random.Random(seed)
    for _ in range(count):
        data = bytearray(chance.choice(originals))
        for _ in range(chance.choice([1, 1, 2, 8])):
            at = chance.randrange(len(data))
            data[at : at + 1] = chance.choice(
                [b"\0", b"\xff", b"\x7f", chance.randbytes(1), chance.randbytes(1), b""]
            )
        yield bytes(data[: chance.randrange(len(data))] if chance.random() < 0.05 else data)


def real_classes():
    with zipfile.ZipFile(artifact(KOTLIN)) as jar:
        small = [one for one in jar.infolist() if one.filename.endswith(".class") and one.file_size < 9000]
        return [*zoo_files().values(), *map(jar.read, small[::8])]


@pytest.mark.parametrize(("major", "minor"), [(45, 3), (50, 0), (65, 65535), (71, 0), (200, 0)])
def test_any_version_and_unknown_attributes(tmp_path, major, minor):
    made = Handmade(version=major)
    made.attributes.append(made.attribute("FromTheFuture", b"\xff" * 9))
    made.method("m", "()V", made.attribute("Other", b""), made.code(b"\xb1", made.attribute("More", b"x")))
    data = bytes(made)
    (tmp_path / "Odd.class").write_bytes(data[:4] + u2(minor) + data[6:])
    ws = jarlab.open(tmp_path / "Odd.class")
    assert (ws.classes.version.item(), ws.methods.code_size.item(), len(ws.problems)) == (major, 1, 0)


def test_offsets_after_wide_jsr_switches_and_dynamic_constants_equal_javaps(tmp_path):
    made = Handmade()
    call = b"\xb8" + u2(made.member(10, "Odd", "m", "()V"))
    code = b"\xc4\x15\x01\x00" + call + b"\xc4\x84\x01\x00\xfc\x18" + call + b"\xa8\x00\x03" + call
    code += b"\xc9\0\0\0\5" + call + b"\xa9\x01" + call
    for shift in range(4):
        for opcode, operands in ((b"\xaa", (0, 5, 6, 1, 0)), (b"\xab", (0, 1, -7, 0))):
            code += b"\0" * shift + opcode
            code += b"\0" * (-len(code) % 4) + struct.pack(f">{len(operands)}i", *operands) + call
    code += b"\x13" + u2(made.dynamic("d", "I", [made.string("inside")])) + call + b"\xb1"
    made.method("m", "()V", made.code(code))
    ws = jarlab.open(made.write(tmp_path))
    expected = re.findall(r"(\d+): invokestatic", javap("-c", tmp_path / "Odd.class"))
    assert ws.calls.offset.tolist() == list(map(int, expected))
    assert len(expected) == 14
    assert ws.strings.value.tolist() == ["inside"]
    assert ws.numbers.value.tolist() == ["-1000", *["5", "-7"] * 4]


def test_names_that_java_could_not_spell_are_addressable(tmp_path):
    made = Handmade("if/do")
    signatures = [("for", "()I"), ("for", "()J"), ("a b(c)", "()V"), ("\ud800", "()V"), ("x#y:z", "(I)V")]
    for name, descriptor in signatures:
        made.method(name, descriptor, flags=0x0101)
    made.field("for", "I")
    made.field("for", "J")
    ws = jarlab.open(made.write(tmp_path))
    ids = [*ws.methods.id, *ws.fields.id]
    assert (len(set(ids)), ids[3]) == (7, "if.do.\\ud800()V")
    assert [ws.resolve(one) for one in ids] == ids


def test_a_corrupt_class_costs_one_row(tmp_path):
    entries = {
        "Cut.class": saying("cut", "Cut")[:-9],
        "a/A.class": saying("one"),
        "Text.class": b"not a class",
    }
    ws = jarlab.open(make_jar(tmp_path / "a.jar", entries))
    assert (ws.classes.name.tolist(), ws.strings.value.tolist(), len(ws.calls)) == (["a.A"], ["one"], 1)
    assert ws.problems[["entry", "code"]].values.tolist() == [
        ["Cut.class", "BAD_CLASS"],
        ["Text.class", "BAD_CLASS"],
    ]


@pytest.mark.parametrize(
    ("value", "code"), [(b"?", "BAD_CLASS"), (b"[\0\1" * 50_000, "LIMIT_EXCEEDED")], ids=["bad", "deep"]
)
def test_a_class_outlives_its_annotations(tmp_path, value, code):
    made = Handmade()
    annotation = u2(1, made.text("LA;"), 1, made.text("value")) + value
    made.attributes.append(made.attribute("RuntimeInvisibleAnnotations", annotation))
    made.method("m", "()V", made.code(b"\xb1"))
    ws = jarlab.open(made.write(tmp_path))
    assert (ws.methods.id.item(), len(ws.annotations), ws.problems.code.item()) == ("Odd.m()V", 0, code)


def test_constants_that_refer_to_themselves_end(tmp_path):
    made = Handmade()
    made.method(
        "m", "()V", made.code(b"\x13" + u2(made.dynamic("d", "I", lambda own: [own] * 500)) + b"\xb1")
    )
    assert "repeats bootstrap arguments" in jarlab.open(made.write(tmp_path)).problems.message.item()


def test_the_scanner_decodes_any_bytes_as_the_reader_does(tmp_path):
    chance = random.Random(1)
    pieces = [
        b"a",
        b"/",
        b"\xc0\x80",
        b"\xed\xa0\xbd",
        b"\xed\xb8\x80",
        b"\xe2\x82\xac",
        b"\xc1\x81",
        b"\xe2",
        b"\x80",
        b"\xf0",
    ]
    samples = [b"".join(chance.choices(pieces, k=chance.randrange(12))) for _ in range(3000)]
    made = Handmade()
    strings = [made.constant(8, u2(made.constant(1, u2(len(sample)) + sample))) for sample in samples]
    made.method("m", "()V", made.code(b"".join(b"\x13" + u2(string) for string in strings)))
    found = jarlab.open(made.write(tmp_path)).strings.value.tolist()
    assert found == [mutf8.shown(mutf8.decode(sample)) for sample in samples]


@pytest.mark.parametrize("seed", range(3))
def test_mutated_classes_load_or_are_reported(tmp_path, seed):
    require_compiled()
    count = 8000
    entries = {f"{n}.class": data for n, data in enumerate(mutants(real_classes(), count, seed))}
    with jarlab.open(make_jar(tmp_path / "a.jar", entries, zipfile.ZIP_STORED)) as ws:
        for name in [*TABLES, "edges"]:
            ws.arrow(name).validate(full=True)
        assert count / 5 < len(ws.problems) < count
        assert len({*ws.problems.entry, *ws.class_copies.entry}) == count
        assert len(ws.inheritance_graph()) >= len(ws.classes)


def test_a_class_that_is_flagged_as_a_module_is_a_problem(tmp_path):
    made = Handmade()
    rest = u2(made.this, made.superclass, 0, 0, 0, 0)
    (tmp_path / "Odd.class").write_bytes(bytes(made).replace(u2(0x0021) + rest, u2(0x8021) + rest))
    ws = jarlab.open(tmp_path / "Odd.class")
    assert (len(ws.classes), ws.problems.code.item()) == (0, "BAD_CLASS")
    assert "module descriptor" in ws.problems.message.item()


def test_mutated_zips_open_or_are_refused(tmp_path):
    original = make_jar(tmp_path / "a.jar", {"a/A.class": saying("one"), "b.txt": "b" * 50}).read_bytes()
    outcomes = set()
    for data in mutants([original], 1200, seed=4):
        (tmp_path / "a.jar").write_bytes(data)
        try:
            with jarlab.open(tmp_path / "a.jar") as ws:
                outcomes.add((len(ws.arrow("classes")), len(ws.arrow("problems")) > 0))
        except jarlab.JarlabError as error:
            outcomes.add(error.code)
    assert outcomes >= {"BAD_ARCHIVE", (1, False), (1, True), (0, True)}


def test_compiled_and_interpreted_scanners_agree(tmp_path):
    require_compiled()
    classes = real_classes()
    sources = [make_jar(tmp_path / "real.jar", {f"{n}.class": data for n, data in enumerate(classes)})]
    sources.append(
        make_jar(tmp_path / "bad.jar", {f"{n}.class": d for n, d in enumerate(mutants(classes, 600, 5))})
    )
    ws = jarlab.open(sources)
    for name, table in interpreted_tables(sources, list(TABLES), tmp_path).items():
        assert len(table)
        assert table.to_pylist() == ws.arrow(name).to_pylist(), name
