import re
import struct

import pytest

import jarlab
from jarlab.errors import BadClass, Unsupported
from jarlab.formats.dex.opcodes import OPCODES
from jarlab.sources.listing import disassemble
from jarlab.symbols import Symbol
from tests.support.dex import assemble, baksmali, container, simple_class, with_version
from tests.support.downloads import API_DEMOS, APPIUM_SETTINGS, apk
from tests.support.programs import make_jar
from tests.support.smali import SHOP, essence, every_opcode_dex, open_dex, shop_dex
from tests.support.tools import call

MARKER = bytes.fromhex("1300 3412")  # const/16 v0, 0x1234


def with_code(replacement, more=""):
    """A class `Odd` whose `run` has those two code units at offset 1, and a sound `other`."""
    other = ".method public static other()V\n.registers 0\nreturn-void\n.end method\n"
    dex = assemble(simple_class("Odd", f"nop\nconst/16 v0, 0x1234\n{more}") + other)
    return dex.replace(MARKER, bytes.fromhex(replacement))


@pytest.mark.parametrize(("package", "classes"), [(API_DEMOS, 5068), (APPIUM_SETTINGS, 5846)])
def test_every_class_of_a_real_app_equals_baksmalis(package, classes):
    snapshot = jarlab.open(apk(package)).snapshot
    files = list(baksmali(apk(package)).rglob("*.smali"))
    for path in files:
        expected = essence(path.read_text("utf-8"))
        name = expected[0].split()[-1][1:-1].replace("/", ".")
        assert essence(disassemble(snapshot, Symbol(name))) == expected
    assert len(files) == classes


def test_every_opcode_and_payload_equals_baksmalis(tmp_path):
    app = make_jar(tmp_path / "all.apk", {"classes.dex": every_opcode_dex()})
    code = jarlab.open(app).disassemble("All")

    assert essence(code) == essence(next(baksmali(app).rglob("All.smali")).read_text("utf-8"))
    assert len({line.split()[0] for line in essence(code) if line[0].isalpha()}) == len(OPCODES) == 224


def test_the_listing_assembles_to_the_same_listing(tmp_path):
    code = open_dex(tmp_path, every_opcode_dex()).disassemble("All")
    (tmp_path / "again").mkdir()

    assert open_dex(tmp_path / "again", assemble(str(code))).disassemble("All") == code


def test_spans_name_what_is_declared_and_used(tmp_path):
    code = open_dex(tmp_path, shop_dex()).disassemble("shop.Cart#total")

    assert (code.language, code.origin) == ("smali", "bytecode")
    assert [(code[span.start : span.end], span.symbol, span.declaration) for span in code.spans] == [
        ("total", "shop.Cart.total(I)I", True),
        ("Lshop/Cart;", "shop.Cart", False),
        ("price", "shop.Cart.price()I", False),
        ("Ljava/lang/ArithmeticException;", "java.lang.ArithmeticException", False),
    ]
    assert 'class="highlight"' in code._repr_html_()


def test_a_method_without_code_has_two_lines_and_a_field_one(tmp_path):
    ws = open_dex(tmp_path, shop_dex())

    assert ws.disassemble("shop.Priced#total") == ".method public abstract total(I)I\n.end method\n"
    assert ws.disassemble("shop.Cart#LIMIT") == ".field public static final LIMIT:I = 0x11\n"


@pytest.mark.parametrize("version", [35, 37, 38, 39, 40])
def test_each_version_is_read(tmp_path, version):
    ws = open_dex(tmp_path, with_version(shop_dex(), version))

    assert "div-int/2addr v0, p1" in ws.disassemble("shop.Cart")
    assert f"DEX 0{version}" in ws.outline("shop.Cart")


def test_each_dex_of_a_container_is_read(tmp_path):
    ws = open_dex(
        tmp_path, container(assemble(simple_class(name, f'const-string v0, "{name}"') for name in "AB"), 1, 1)
    )

    assert len(ws.snapshot.dex_files) == 2
    assert all(f'const-string v0, "{name}"' in ws.disassemble(name) for name in "AB")


def test_names_with_spaces_are_quoted_and_control_characters_escaped(tmp_path):
    dex = assemble(simple_class("p.AxB", "sget v0, Lp/AxB;->aybyc:I"))
    ws = open_dex(tmp_path, with_version(dex, 40).replace(b"AxB", b"A B").replace(b"aybyc", b"a\nb\x1bc"))

    assert r"    sget v0, Lp/`A B`;->a\nb\u001bc:I" in ws.disassemble("p.A B").split("\n")


@pytest.mark.parametrize(
    ("code", "name"), [("e300 0800", "iget-quick"), ("7300 0000", "return-void-no-barrier")]
)
def test_quickened_code_is_refused_by_name(tmp_path, code, name):
    with pytest.raises(Unsupported, match=f"Odd.run.*code unit 1: {name} is quickened"):
        open_dex(tmp_path, with_code(code)).disassemble("Odd")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("3e00 0000", "no opcode 0x3e"),
        ("2900 0100", "leads to 2, where no instruction starts"),
        ("2900 0080", "leads to -32767"),
        ("1a00 ffff", "no string 65,535"),
        ("1800 0000", "takes 5 code units, and the code ends at 4"),
        ("7160 0000", "lists 6 registers"),
        ("0003 0300", "have 3 bytes each"),
    ],
)
def test_malformed_code_costs_only_its_method(tmp_path, code, cause):
    ws = open_dex(tmp_path, with_code(code))
    with pytest.raises(BadClass, match=f"Odd.run.*code unit 1: .*{cause}"):
        ws.disassemble("Odd#run")

    listing = ws.disassemble("Odd")
    assert cause in listing.notices[0] and "nop" not in listing
    assert "other()V\n    .registers 0\n    return-void\n" in listing


def test_switches_that_share_a_payload_each_get_their_own_cases(tmp_path):
    payload = ":data\n.packed-switch 0x0\n:case\n.end packed-switch"
    dex = assemble(
        simple_class(
            "Odd",
            f"packed-switch v0, :data\nconst v0, 0x12345678\n:case\nnop\nnop\nnop\nreturn-void\n{payload}",
        )
    )
    second = bytes.fromhex("2b00") + struct.pack("<i", 7)
    code = open_dex(tmp_path, dex.replace(bytes.fromhex("1400 7856 3412"), second)).disassemble("Odd#run")

    assert re.findall(r"v0, (:\w+)", code) == [":pswitch_data_a", ":pswitch_data_a_3"]
    assert re.findall(r"(:\w+)\n    .packed-switch 0x0\n +(:\w+)", code) == [
        (":pswitch_data_a", ":pswitch_6"),
        (":pswitch_data_a_3", ":pswitch_9"),
    ]


def test_an_outline_has_what_the_system_annotations_hold(tmp_path):
    ws = open_dex(tmp_path, shop_dex("Cart-Line"), assemble(SHOP["Cart-Line"]))
    lines = [line.strip() for line in ws.outline("shop.Cart").split("\n")]

    assert lines[0] == "// shop.Cart: class, DEX 039, Cart.java, no source attached"
    assert lines[2] == "public class Cart<T extends Comparable<T>> extends Priced implements Runnable {"
    assert re.fullmatch(
        r'@Tag\(level = Thread.State.NEW, names = \{"a", "b"\}, type = Cart.Line.class\)', lines[1]
    )
    assert {
        "public static final int LATE;",
        "public static final int LIMIT = 17;",
        'public static final String NAME = "cart";',
        "public static final long NONE = 0L;",
        "private List<Cart.Line> lines;",
        "public synchronized T find(long since, Map.Entry<T, ?> entry, @Deprecated String... words) "
        "throws IOException;",
        "protected final class Line { ... }",
    } <= set(lines)
    assert "  Line(int amount);" in ws.outline("shop.Cart$Line")
    assert 'String[] names() default {"plain"};' in ws.outline("shop.Tag")


def test_the_jar_tools_read_an_app():
    app, name = str(apk(APPIUM_SETTINGS)), "io.appium.settings.LocationService"

    assert "public int onStartCommand(Intent intent, int flags, int startId);" in call(
        "jar_class_outline", jar=app, class_name="LocationService"
    )
    assert call("jar_disassemble", jar=app, class_name=name, method="onDestroy").startswith(
        ".method public onDestroy()V\n    .registers"
    )
    assert f"{name}  (public class)" in call("jar_find_class", jar=app, name="LocationService")
    assert f"{name}.onDestroy" in call("jar_search", jar=app, query="Shutting down MockLocationService")
    assert "classes9.dex" in call("jar_list", jar=app, pattern="*.dex")
    assert "DEX" in call("jar_read_entry", jar=app, entry="classes.dex")
    assert "5,846" in call("jar_overview", jar=app)
    assert "Used but missing" in call("jar_dependencies", jar=app)


def test_jar_find_finds_an_app_by_a_class_in_it(tmp_path):
    app = make_jar(tmp_path / "app.apk", {"classes.dex": b"dex\n035\0cut off", "classes2.dex": shop_dex()})

    assert f"{app}  (holds shop.Cart$Line)" in call("jar_find", query="Cart.Line", search_path=str(tmp_path))
    assert "app.apk" not in call("jar_find", query="Absent", search_path=str(tmp_path))
