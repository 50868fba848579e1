"""Broken and hostile DEX: one row in `problems`, and the rest loads."""

import random
import struct

import pytest

import jarlab
from jarlab.errors import BadArchive, Unsupported
from jarlab.index.tables import TABLES
from jarlab.workspace.opening import open_snapshot
from tests.support.dex import assemble, container, simple_class, with_version
from tests.support.dex_samples import SAMPLES
from tests.support.interpreted import interpreted_tables, require_compiled
from tests.support.programs import make_jar

MARK = b"\x13\x00\x77\x77"
"""The bytes of `const/16 v0, 0x7777`."""
ODEX = b"dey\n036\0" + bytes(200)


@pytest.fixture(scope="module")
def pair():
    marked = simple_class("a.Bad", '.line 7\nconst-string v0, "bad"\nconst/16 v0, 0x7777')
    return assemble([marked, simple_class("a.Good", 'const-string v0, "good"')])


def patched(data, position, value):
    return data[:position] + struct.pack("<I", value) + data[position + 4 :]


def u4(data, position):
    return struct.unpack_from("<I", data, position)[0]


def opened(tmp_path, *files):
    names = [f"classes{number + 1 if number else ''}.dex" for number in range(len(files))]
    return jarlab.open(make_jar(tmp_path / "app.apk", dict(zip(names, files, strict=True))))


def only_problem(ws):
    (problem,) = ws.arrow("problems").to_pylist()
    return f"{problem['entry']} {problem['code']} {problem['message']}"


@pytest.mark.parametrize(
    ("damage", "told"),
    [
        (lambda data: b"", "BAD_ARCHIVE .*does not start as a DEX"),
        (lambda data: random.Random(1).randbytes(500), "may be encrypted"),
        (lambda data: data[:60], "cut off"),
        (lambda data: data[:130], "cut off"),
        (lambda data: patched(data, 0x38, 0xFFFFFFFF), "string_ids outside"),
        (lambda data: patched(data, 0x28, 0x78563412), "little-endian"),
        (lambda data: with_version(data, 13), "UNSUPPORTED .*DEX 013"),
        (lambda data: patched(container(data, 1, 1), 0x20, 0), "claims a size of 0"),
        (lambda data: ODEX, "UNSUPPORTED .*odex"),
    ],
)
def test_a_broken_dex_costs_one_row(tmp_path, pair, damage, told):
    ws = opened(tmp_path, damage(pair), pair)
    assert ws.problems.entry.tolist() == ["classes.dex"]
    assert (ws.problems.code + " " + ws.problems.message).str.contains(told).all()
    assert ws.classes.name.tolist() == ["a.Bad", "a.Good"]
    assert ws.methods.file_id.tolist() == [ws.snapshot.locate_dex("a.Good").dex.file_id] * 2


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (ODEX, "an odex file"),
        (b"vdex027\0" + bytes(200), "a vdex file"),
        (b"cdex001\0" + bytes(200), "a cdex file"),
        (b"\x7fELF" + bytes(600) + b"oatdata\0oatlastword\0", r"an odex \(OAT\) file"),
    ],
)
def test_optimized_files_are_refused_by_name(tmp_path, data, name):
    (tmp_path / "a.dex").write_bytes(data)
    with pytest.raises(Unsupported, match=name):
        jarlab.open(tmp_path / "a.dex")


@pytest.mark.parametrize("broken", [0, 1])
def test_the_rest_of_a_container_loads(tmp_path, pair, broken):
    data = container(pair, 1, 1)
    ws = opened(tmp_path, patched(data, broken * u4(data, 0x20) + 0x5C, len(data)))
    assert "method_ids outside" in only_problem(ws)
    assert ws.classes.name.tolist() == ["a.Bad" if broken else "a.Good"]


def test_a_lone_dex_that_is_cut_off_says_so(tmp_path, pair):
    (tmp_path / "a.dex").write_bytes(pair[:150])
    with pytest.raises(BadArchive, match="cut off, after 150 bytes"):
        jarlab.open(tmp_path / "a.dex")


@pytest.mark.parametrize(
    ("opcode", "told"),
    [
        (
            0xE3,
            "UNSUPPORTED a.Bad, in run: Read without its code. It has quickened code (iget-quick",
        ),
        (0x3E, "BAD_CLASS a.Bad, in run: Read without its code. It has the unknown opcode 0x3e at offset 2"),
        (0x18, "offset 2 runs past the end"),
        (0x2B, "offset 2 has no payload"),
    ],
)
def test_bad_code_leaves_the_declarations(tmp_path, pair, opcode, told):
    ws = opened(tmp_path, pair.replace(MARK, bytes([opcode]) + MARK[1:]))
    assert told in only_problem(ws)
    assert ws.methods.id.tolist() == ["a.Bad.run()V", "a.Good.run()V"]
    assert ws.strings.value.tolist() == ["good"]


def test_bad_debug_information_leaves_the_code(tmp_path, pair):
    ws = opened(tmp_path, patched(pair, pair.index(MARK) - 12, 0xFFFFFF00))
    assert "a.Bad, in run: Read without its annotations" in only_problem(ws)
    assert ws.strings.value.tolist() == ["bad", "good"]


def test_a_class_whose_members_cannot_be_read_is_left_out(tmp_path, pair):
    ws = opened(tmp_path, patched(pair, u4(pair, 0x64) + 24, len(pair)))
    assert "BAD_CLASS a.Bad: An offset" in only_problem(ws)
    assert ws.classes.name.tolist() == ["a.Good"]
    assert ws.snapshot.declaration("a.Bad") is None


def uleb(value):
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + uleb(value >> 7)


def with_annotations(data, item, repeats):
    """The first class's methods get one set `repeats` times, which holds one annotation as often."""
    members = len(data) + len(item)
    directory = members + 4 + 4 * repeats
    tail = item + struct.pack("<I", repeats) + struct.pack("<I", len(data)) * repeats
    tail += struct.pack("<4I", 0, 0, repeats, 0) + struct.pack("<2I", 0, members) * repeats
    return patched(data, u4(data, 0x64) + 20, directory) + tail


def test_shared_annotations_cannot_ask_for_billions_of_rows(tmp_path, pair):
    ws = opened(tmp_path, with_annotations(pair, b"\1\0\0", 100_000))
    assert "shares its data" in only_problem(ws)
    assert ws.strings.value.tolist() == ["bad", "good"]
    assert len(opened(tmp_path, with_annotations(pair, b"\1\0\0", 10)).annotations) == 100


def test_annotations_cannot_nest_without_end(tmp_path, pair):
    ws = opened(tmp_path, with_annotations(pair, b"\1\0\1\0" + b"\x1c\1" * 100_000 + b"\x1e", 1))
    assert "JARLAB_MAX_ANNOTATION_DEPTH" in only_problem(ws)


@pytest.mark.parametrize("shared", ["code", "debug"])
def test_classes_that_share_a_huge_item_cannot_ask_for_endless_work(tmp_path, pair, shared):
    """Read in full, 60,000 classes with a megabyte each would take minutes."""
    size, count = 1 << 20, 60_000
    if shared == "code":
        item = struct.pack("<4H2I", 1, 0, 0, 0, 0, size // 2) + b"\x12\0" * (size // 2)
    else:
        item = struct.pack("<4H2I", 1, 0, 0, 0, len(pair) + 18, 1) + b"\x0e\0\1\0" + b"\x07" * size
    members = b"\0\0\1\0\0\x09" + uleb(len(pair))
    first = u4(pair, 0x64)
    class_def = patched(pair[first : first + 32], 24, len(pair) + len(item))
    data = pair + item + members
    data = patched(patched(data, 0x60, count), 0x64, len(data)) + class_def * count
    ws = opened(tmp_path, data, pair)
    assert ws.problems.message.str.contains("were not read").sum() == 1
    assert ws.problems.message.str.contains("shares its data").any()
    assert "good" in ws.strings.value.tolist()


def mutants(seed, count):
    chance = random.Random(seed)
    whole = assemble(SAMPLES)
    for _ in range(count):
        data = bytearray(whole if chance.random() < 0.8 else container(whole, 2, 2))
        for _ in range(chance.choice([1, 1, 3, 20])):
            new = chance.choice(
                [chance.randbytes(1), chance.randbytes(4), b"\xff" * 5, b"\0", b"\xff\xff\xff\x7f"]
            )
            at = chance.randrange(len(data) - 5)
            data[at : at + len(new)] = new
        yield bytes(data[: chance.randrange(len(data))] if chance.random() < 0.05 else data)


def test_mutants_give_tables_and_never_an_exception(tmp_path):
    require_compiled()
    outcomes = set()
    for data in mutants(4, 250):
        snapshot = open_snapshot(make_jar(tmp_path / "app.apk", {"classes.dex": data}))
        promised = set(snapshot.likely_class_names())
        for build in TABLES.values():
            build(snapshot).validate(full=True)
        assert set(snapshot.class_names()) <= promised
        for method in snapshot.facts.symbols(snapshot.facts.tables["methods"]["member"])[:3]:
            snapshot.lines(method)
        # No class vanishes without a word.
        assert promised == set(snapshot.class_names()) or len(snapshot.table("problems"))
        outcomes.add((len(snapshot.class_names()), len(snapshot.table("problems")) > 0))
        snapshot.classpath.close()
    assert outcomes >= {(4, False), (4, True), (3, True), (0, True)}


def test_compiled_equals_interpreted(tmp_path):
    require_compiled()
    files = [assemble(SAMPLES), *mutants(5, 150)]
    # A package for each, since only the first class of a name has rows.
    files = [data.replace(b"Lshop/", b"Ls%03d/" % number) for number, data in enumerate(files)]
    ws = opened(tmp_path, *files)
    assert len(ws.classes) > 400 and len(ws.problems) > 50
    for name, table in interpreted_tables([tmp_path / "app.apk"], list(TABLES), tmp_path).items():
        assert table.to_pylist() == ws.arrow(name).to_pylist(), name
