import codecs
import random

import pytest

from jarlab.errors import FileNotFound, InvalidParams, Unsupported
from jarlab.formats.mappings import (
    FORMATS,
    BadMappings,
    line_tables,
    losses,
    parse_mappings,
    read_mappings,
    select,
    write_mappings,
)
from tests.support.downloads import ASM
from tests.support.programs import make_jar
from tests.support.remapping import oracle

SHOP = """\
tiny|2|0|official|named
c|p/a|p/Cart
|c|Holds items.\\n\\nSee #total\\tand a \\\\ too.
|f|[Lp/a$b;|a|items
||c|Never null.
|f|J|b|größe
|m|(JLp/a$b;)Lp/a;|a|add
||c|Adds one.
||p|1|x|count
|||c|How many.
||p|3|y|item
||v|4|7|2||sum
|m|()V|a|clear
c|p/a$b|p/Cart$Item
|m|([[I)Z|c|fits
c|c|Main
|f|Lp/a;|a|cart
""".replace("|", "\t")
THREE = """\
tiny|2|0|official|intermediary|named
c|a|net/class_1|net/Block
|f|Lb;|b|field_2|
|m|(La;Lb;)V|a|method_1|place
||p|1|||where
c|b|net/class_2|net/Item
""".replace("|", "\t")
R8 = """\
# compiler: R8
# {"id":"com.android.tools.r8.mapping","version":"2.2"}
com.acme.Main -> a.a:
# {"id":"sourceFile","fileName":"Main.kt"}
    com.acme.Mode mode -> a
      # {"id":"com.android.tools.r8.residualsignature","signature":"I"}
    1:3:void com.acme.Util.check(int):20:22 -> a
    1:3:void run(java.lang.String[],int):7 -> a
      # {"id":"com.android.tools.r8.residualsignature","signature":"(I)V"}
    4:4:void run(java.lang.String[],int):9:9 -> a
    5:5:com.acme.Main copy():12 -> a
    void idle() -> b
"""
MAPPING_IO_NAMES = dict(
    zip(
        FORMATS,
        ["TINY", "TINY_2", "PROGUARD", "SRG", "TSRG", "TSRG_2", "ENIGMA", "JOBF", "RECAF_SIMPLE"],
        strict=True,
    )
)


def names(mappings):
    """The new names of classes, fields and methods. Not every format states a field's type."""
    found = {}
    for owner in select(mappings).classes:
        found[owner.names[0]] = owner.names[1]
        found |= {(owner.names[0], field.names[0]): field.names[1] for field in owner.fields}
        found |= {(owner.names[0], m.names[0], m.descriptor): m.names[1] for m in owner.methods}
    return found


def test_mapping_io_reads_ours_and_we_read_its(tmp_path):
    shop, arguments = tmp_path / "shop", []
    shop.write_text(SHOP, encoding="utf-8")
    for name, theirs in MAPPING_IO_NAMES.items():
        (tmp_path / name).write_text(write_mappings(parse_mappings(SHOP), name), encoding="utf-8")
        arguments += [shop, "TINY_2_FILE", tmp_path / f"{name}.theirs", f"{theirs}_FILE"]
        # Its SRG writer leaves out a field whose type it does not know.
        again = "TSRG" if name == "SRG" else theirs
        arguments += [tmp_path / name, f"{theirs}_FILE", tmp_path / f"{name}.again", f"{again}_FILE"]
    oracle("MappingIo", *arguments, libraries=["net.fabricmc:mapping-io:0.7.1", ASM])

    for name in FORMATS:
        theirs = read_mappings(tmp_path / f"{name}.theirs")
        assert (theirs.format, names(theirs)) == (name, names(parse_mappings(SHOP)))
        assert read_mappings(tmp_path / f"{name}.again").classes == read_mappings(tmp_path / name).classes
        assert theirs.classes[0].comment == read_mappings(tmp_path / name).classes[0].comment
        assert [one.slot for one in theirs.classes[0].methods[0].parameters] in ([], [1, 3])


@pytest.mark.parametrize("name", FORMATS)
def test_a_round_trip_loses_only_what_is_declared_lost(name):
    shop = parse_mappings(SHOP)
    text = write_mappings(shop, name)
    again = parse_mappings(text)
    lost = losses(shop, name)
    method = again.classes[0].methods[0]

    assert (again.format, names(again)) == (name, names(shop))
    assert write_mappings(again, name) == text
    assert again.classes[0].comment == ("" if "4 comments" in lost else shop.classes[0].comment)
    assert [(one.slot, one.names[1]) for one in method.parameters] == (
        [] if "2 parameter names" in lost else [(1, "count"), (3, "item")]
    )
    assert bool(method.locals) != ("1 local name" in lost)


@pytest.mark.parametrize("name", FORMATS)
def test_classes_may_move_anywhere(name):
    chance = random.Random(1)
    olds = ["a", "a$b", "a$b$c", "p/a", "p/a$1", "p/q/a", "p/x$y"]
    for _ in range(100):
        news = [
            chance.choice(["", "p/", "r/s/"]) + chance.choice(["A", "A$B", "a$"]) + str(n) for n in range(7)
        ]
        news[1] = chance.choice([news[1], news[0] + "$B", "a$b"])
        moves = parse_mappings("".join(f"{old} {new}\n" for old, new in zip(olds, news, strict=True)))

        assert names(parse_mappings(write_mappings(moves, name))) == names(moves)


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: ("\n# notes\n" + text.replace("\n", "\n\n")).rstrip("\n").encode("cp1252"),
    ],
)
def test_files_as_people_save_them(name, save, tmp_path):
    text = write_mappings(parse_mappings(SHOP), name)
    (tmp_path / "map.txt").write_bytes(save(text))

    assert read_mappings(tmp_path / "map.txt").classes == parse_mappings(text).classes


def test_namespaces_are_chosen_and_descriptors_follow():
    three = parse_mappings(THREE)

    assert write_mappings(three, "tiny_v2") == THREE
    assert (
        names(select(three, "intermediary"))["net/class_1", "method_1", "(Lnet/class_1;Lnet/class_2;)V"]
        == "place"
    )
    assert names(select(three, reverse=True))["net/Block", "place", "(Lnet/Block;Lnet/Item;)V"] == "a"
    assert names(select(three, target="intermediary"))["a", "b"] == "field_2"
    assert names(three)["a", "b"] == "b"
    assert losses(three, "SRG") == ["1 namespace", "1 parameter name"]
    with pytest.raises(InvalidParams, match="official, intermediary, named"):
        select(three, "yarn")


def test_r8_inline_frames_are_no_methods_and_survive_a_round_trip():
    r8 = parse_mappings(R8)
    back = select(r8, reverse=True)

    assert write_mappings(r8, "ProGuard") == R8
    assert [(m.names, m.descriptor) for m in back.classes[0].methods] == [
        (("a", "run"), "(I)V"),
        (("a", "copy"), "()La/a;"),
        (("b", "idle"), "()V"),
    ]
    assert back.classes[0].fields[0].descriptor == "I"
    assert list(line_tables(back)) == ["a/a"] and not line_tables(select(r8))
    assert names(parse_mappings(write_mappings(back, "ProGuard"))) == names(back)


def test_overloads_on_one_line_are_not_taken_for_inlining():
    both = parse_mappings("A -> a:\n    5:5:void f(int) -> a\n    5:5:void g() -> a\n")

    assert [method.names[0] for method in both.classes[0].methods] == ["f", "g"]


def test_tsrg2_counts_parameters_by_position():
    text = "tsrg2 obf srg\na A\n\tf (JI)V run\n\t\tstatic\n\t\t1 o count\n\tg (DI)V go\n\t\t1 o size\n"

    assert [m.parameters[0].slot for m in parse_mappings(text).classes[0].methods] == [2, 3]
    assert write_mappings(parse_mappings(text), "TSRG2") == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PK: . net/mc\nFD: a/b a/count\n", {"a": "net/mc/a", ("a", "b"): "count"}),
        ("FD: a/b I A/count I\n", {"a": "A", ("a", "b"): "count"}),
        ("a A\na b count\na c ()V run\n", {"a": "A", ("a", "b"): "count", ("a", "c", "()V"): "run"}),
        (
            "p a = com\nc a.b.c = Cart\nc a.b.c$d = Item\n",
            {"a/b/c": "com/b/Cart", "a/b/c$d": "com/b/Cart$Item"},
        ),
        (
            "CLASS a x/A ACC:PUBLIC\n    CLASS a$b B\n    CLASS 1 # why\n",
            {"a": "x/A", "a$b": "x/A$B", "a$1": "x/A$1"},
        ),
        ("a.\u2003 count\n", {"a": "a", ("a", "\u2003"): "count"}),
    ],
)
def test_dialects(text, expected):
    assert names(parse_mappings(text)) == expected


def test_enigma_folders_and_yarn_jars(tmp_path):
    (tmp_path / "maps" / "x").mkdir(parents=True)
    (tmp_path / "maps" / "x" / "A.mapping").write_text("CLASS a x/A\n")
    (tmp_path / "maps" / "B.mapping").write_text("CLASS b B\n")

    assert names(read_mappings(tmp_path / "maps")) == {"a": "x/A", "b": "B"}
    assert read_mappings(make_jar(tmp_path / "y.jar", {"mappings/mappings.tiny": THREE})) == parse_mappings(
        THREE
    )
    (tmp_path / "maps" / "B.mapping").write_text("CLASS b B\n\tFIELD a\n")
    with pytest.raises(BadMappings, match=r"B\.mapping, line 2"):
        read_mappings(tmp_path / "maps")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A -> a:\n\n    int count a\n", "line 3: it has no ->"),
        ("    int count -> a\n", "line 1: it stands under no class"),
        ("A -> a:\nA -> b:\n", "line 2: an earlier line maps A to a"),
        ("tiny\t2\t0\ta\tb\nc\ta\tA\n\tm\t(X)V\ta\tb\n", "line 3: '(X)V' is not a method's descriptor"),
        ("tiny\t2\t0\ta\tb\nc a A\n", "line 2: Tiny's columns are separated by tabs"),
        ("tiny\t3\t0\ta\tb\n", "line 1: version 3"),
        ("v1\ta\tb\nCLASS\ta\tA\tB\n", "line 2: it has more names"),
        ("CL: a A\nMD: a/a ()V A/run\n", "line 2"),
        ("tsrg2 a b\na A\n\ta ()V b\n\t\tx o p\n", "line 4: 'x' is not a number"),
        ("CLASS a A\n\tARG 1 x\n", "line 2"),
        ("c a = A\nm a.b = run\n", "line 2"),
        ("a A\na.b()V x.y\n", "line 2: 'x.y' is not a member's name"),
        ("<html><body>Not found here, sorry about that</body></html>", "Is this a mapping file?"),
        ("# nothing\n", "only comments"),
    ],
)
def test_a_malformed_line_is_named(text, cause):
    with pytest.raises(BadMappings) as error:
        parse_mappings(text)

    assert cause in str(error.value)


def test_damage_raises_nothing_but_bad_mappings():
    chance, refused = random.Random(2), 0
    texts = [R8, THREE, *(write_mappings(parse_mappings(SHOP), name) for name in FORMATS)]
    for _ in range(4000):
        text = chance.choice(texts)
        for _ in range(2):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(["", *" \t\n#:(.$/1\f\u2003"]) + text[at + chance.randrange(9) :]
        try:
            select(parse_mappings(text), reverse=True)
        except BadMappings:
            refused += 1

    assert 0 < refused < 4000


def test_other_refusals(tmp_path):
    spaced = parse_mappings("tiny\t2\t0\ta\tb\n\tescaped-names\nc\ta\\n b\tA\n")
    (tmp_path / "image").write_bytes(b"\x89PNG" + bytes(40))

    assert names(parse_mappings(write_mappings(spaced, "TinyV2"))) == {"a\n b": "A"}
    with pytest.raises(Unsupported, match="SRG cannot spell"):
        write_mappings(spaced, "SRG")
    with pytest.raises(InvalidParams, match="TinyV1, TinyV2"):
        write_mappings(spaced, "yaml")
    with pytest.raises(BadMappings, match="a PNG image"):
        read_mappings(tmp_path / "image")
    with pytest.raises(FileNotFound):
        read_mappings(tmp_path / "missing")
