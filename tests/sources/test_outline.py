import re

import pytest

import jarlab
from jarlab.errors import BadClass, ClassNotFound, InvalidParams
from jarlab.formats.classfile import ClassFile
from jarlab.formats.classfile.declare import declare
from jarlab.formats.declarations import ClassDeclaration
from jarlab.sources.outline.printer import Options, print_outline
from tests.support import downloads
from tests.support.handmade import Handmade, u2
from tests.support.programs import java, javac, javap, make_jar
from tests.support.reading import java_base, shop_files


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with jarlab.open(
        make_jar(tmp_path_factory.mktemp("outline") / "shop.jar", shop_files("-g"))
    ) as workspace:
        yield workspace


def lines(text):
    return [line.strip() for line in text.split("\n")]


def printed(declaration, comments=None, **options):
    def nested(nesting):
        return ClassDeclaration(nesting.name, nesting.access)

    return print_outline(declaration, Options(**options), False, nested, comments)


def outline_of(data, comments=None, **options):
    return printed(declare(ClassFile(bytes(data))), comments, **options)


def test_a_class_reads_as_its_source_declared_it(shop):
    assert lines(shop.outline("Catalog", visibility="protected")) == [
        "// shop.Catalog: class, Java 17, Catalog.java, no source attached",
        '@Tag(value = "catalog", sizes = {1, 2}, level = Level.HIGH, type = String[].class, '
        'inner = @Deprecated(since = "9"))',
        "public abstract class Catalog<K extends Comparable<? super K> & Serializable, V> "
        "implements Iterable<V> {",
        "// Fields (8)",
        "public static final int LIMIT = 10;",
        "public static final long BIG = 9007199254740993L;",
        "public static final float RATIO = 0.1f;",
        "public static final double NOTHING = Double.NaN;",
        r"public static final char QUOTE = '\'';",
        "public static final boolean OPEN = true;",
        r'public static final String GREETING = "hé \"you\"\n\u001b[2J\ud800\\";',
        "protected volatile Map.Entry<K, List<? extends V>>[] entries;",
        "",
        "// Constructors (1)",
        "protected Catalog(long seed, double scale, String title) throws IOException;",
        "",
        "// Methods (4)",
        "@SafeVarargs public static <T, E extends Exception> List<T> of(int first, T... rest) "
        "throws E, IOException;",
        'public synchronized java.util.Date between(java.sql.Date from, @Tag("to") int to);',
        "@Maybe public String find(List<@Maybe K> keys, @Maybe String @Maybe [] names);",
        "public abstract void clear(int);",
        "",
        "// Nested classes (3)",
        "public class Page<T> { ... }",
        'public record Point<T>(@Tag("x") int x, List<T> labels) implements Catalog.Shape { ... }',
        "public sealed interface Shape permits Catalog.Point, Catalog.Blob { ... }",
        "}",
        '// 5 members hidden: 1 package-private, 3 private (see visibility="private"); '
        "1 synthetic (see include_synthetic)",
        "",
    ]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Catalog", ["private Catalog<K, V>.Page<String> page;", "private native int address();"]),
        ("Catalog.Shape", ["public double area();", "public default String describe(String prefix);"]),
        ("Level", ["public enum Level {", "LOW,", "@Deprecated HIGH;", "static {}"]),
        ("Tag", ["public @interface Tag {", "public Class<?> type() default void.class;"]),
        ("Tag", ["public int[] sizes() default {};", "public Deprecated inner() default @Deprecated;"]),
        ("shop.package-info", ["@Deprecated", "package shop;"]),
        ("module-info", ["module acme.shop {", "requires transitive java.sql;", "uses java.sql.Driver;"]),
        (
            "module-info",
            ["opens shop to java.sql, java.logging;", "provides java.lang.Runnable with shop.Till;"],
        ),
        ("java.util.Map.Entry", ["public interface Entry<K, V> {"]),
    ],
)
def test_each_kind_of_class(shop, name, expected):
    assert set(expected) <= set(lines(shop.outline(name)))


@pytest.mark.parametrize("option", ["-g", "-parameters"])
@pytest.mark.parametrize(
    ("name", "constructor"),
    [
        ("Level", 'private Level(@Tag("rank") long rank, List<String> aliases);'),
        ("Catalog$Page", 'public Page(@Tag("rows") List<T> rows, int number);'),
        ("Catalog$1Local", "Local(int step);"),
        ("Catalog$Point", 'public Point(@Tag("x") int x, List<T> labels);'),
    ],
)
def test_a_constructor_has_the_parameters_that_its_source_wrote(option, name, constructor):
    assert constructor in lines(outline_of(shop_files(option)[f"shop/{name}.class"]))


def test_synthetic_members_and_parameters_show_on_request(shop):
    text = lines(shop.outline("Catalog.Page", include_synthetic=True, fully_qualified_types=True))

    assert "/* synthetic */ final shop.Catalog this$0;" in text
    assert 'public Page(shop.Catalog this$0, @shop.Tag("rows") java.util.List<T> rows, int number);' in text


def comparable(declaration):
    """javap orders modifiers by their bits, and joins nested classes with a dollar."""
    modifiers = (
        "public|protected|private|abstract|default|static|final|transient|volatile|synchronized|native"
    )
    head = re.match(rf"(?:(?:{modifiers}) )*", declaration)[0]
    return frozenset(head.split()), declaration.removeprefix(head).replace("$", ".")


def test_members_of_java_base_equal_javap():
    classes = dict(list(java_base().items())[::5])
    expected = re.split(r"^}\n", javap("-p", *classes), flags=re.MULTILINE)[:-1]
    compared = 0
    for (name, data), block in zip(classes.items(), expected, strict=True):
        cls = declare(ClassFile(data))
        bare = {"annotations": (), "type_annotations": ()}
        fields = [field._replace(value=None, **bare) for field in cls.fields if cls.kind != "enum"]
        methods = [
            m._replace(parameters=[p._replace(name=None, **bare) for p in m.parameters], default=None, **bare)
            for m in cls.methods
            if not m.name.startswith("<")
        ]
        text = printed(
            cls._replace(fields=fields, methods=methods), include_synthetic=True, fully_qualified_types=True
        )
        ours = [line for line in lines(re.sub(r"/\* [a-z ]+ \*/ ", "", text)) if line.endswith(";")]
        theirs = block.replace("abstract ", "") if cls.kind in ("interface", "annotation") else block
        if cls.kind != "package":
            assert set(map(comparable, ours)) <= set(map(comparable, lines(theirs))), name
            assert len(ours) == len(fields) + len(methods)
            compared += len(ours)
    assert compared > 10_000


def test_constants_compile_back_to_the_same_values(tmp_path):
    values = {
        "float": ["Float.MIN_VALUE", "Float.MAX_VALUE", "1e10f", "1 / 3f", "-0f", "-1 / 0f"],
        "double": ["Double.MIN_VALUE", "Double.MAX_VALUE", "1e23", "0.1 + 0.2"],
        "long": ["Long.MIN_VALUE"],
        "byte": ["-128"],
        "char": ["0", "10", "92", "0xd800"],
        "String": [r'"\\u0041 \0 \r \u202e \ud83d\ude00 \udb40\udc01"'],
    }
    typed = [(kind, value) for kind, examples in values.items() for value in examples]
    fields = "".join(f"static final {kind} f{n} = {value};\n" for n, (kind, value) in enumerate(typed))
    first = javac({"First.java": f"class First {{ {fields} }}"}, tmp_path / "first")
    outlined = [line for line in lines(outline_of((first / "First.class").read_bytes())) if " = " in line]
    same = " && ".join(f"((Object) f{n}).equals(First.f{n})" for n in range(len(typed)))
    main = f"public static void main(String[] a) {{ System.out.print({same}); }}"
    again = javac(
        {"Again.java": f"class Again {{ {''.join(outlined)} {main} }}"},
        tmp_path / "again",
        class_path=[first],
    )

    assert java("-cp", again, "Again") == "true"


def test_spans_lead_to_symbols(shop):
    text = shop.outline("Catalog")
    spans = {(text[span.start : span.end], span.symbol, span.declaration) for span in text.spans}

    assert spans >= {
        ("Catalog", "shop.Catalog", True),
        ("Catalog", "shop.Catalog.<init>(JDLjava/lang/String;)V", True),
        ("hits", "shop.Catalog.hits:I", True),
        ("Map.Entry", "java.util.Map$Entry", False),
        ("HIGH", "shop.Level.HIGH:Lshop/Level;", False),
    }
    assert list(text.spans) == sorted(text.spans)


def test_a_comment_cannot_become_code(tmp_path):
    odd = Handmade()
    odd.field("count", "I")
    comments = {"Odd": "plain", "Odd.count:I": "*/ one\rtwo \\u000a three \x1b[2J C:\\users"}

    text = outline_of(odd, comments)

    assert lines(text)[1:3] == ["// plain", "public class Odd {"]
    assert "  // */ one\n  // two " in text
    assert "\x1b" not in text
    assert "public int count;" in javap(javac({"Odd.java": text}, tmp_path / "out") / "Odd.class")


def test_odd_names_cannot_pass_for_other_members():
    odd = Handmade()
    odd.method("a() {}\n  public void b", "()V")
    odd.field("\u3164", "I")

    assert {r"public static void `a() {}\n  public void b`();", r"public int `\u3164`;"} <= set(
        lines(outline_of(odd))
    )


def test_bogus_optional_attributes_are_set_aside():
    odd = Handmade()
    odd.attributes += [odd.signature("<<<"), odd.attribute("InnerClasses", u2(9, 1))]
    odd.attributes.append(odd.attribute("SourceFile", u2(9999)))
    odd.field("count", "I", odd.signature("Ljava/lang/String;"))
    odd.method(
        "run", "(I)V", odd.signature("(JJ)TT;"), odd.code(b"\xb1", odd.attribute("LocalVariableTable", u2(7)))
    )

    text = outline_of(odd)

    assert {"public class Odd {", "public int count;", "public static void run(int);"} <= set(lines(text))
    for attribute in ("Signature", "InnerClasses", "SourceFile", "LocalVariableTable"):
        assert [notice for notice in text.notices if attribute in notice and notice in text]


def test_a_member_with_an_impossible_type_costs_only_itself():
    odd = Handmade()
    odd.field("cut", "Ljava/lang")
    odd.method("crowded", f"({'I' * 256})V")
    odd.method("fine-impl", "()V")

    text = outline_of(odd)

    assert [line for line in lines(text) if line.endswith(";")] == ["public static void fine-impl();"]
    assert [notice.split("'")[1] for notice in text.notices] == ["cut", "crowded"]


def test_a_nested_class_that_is_missing_or_broken_is_still_named(tmp_path):
    files = shop_files("-g")
    entries = {
        "shop/Catalog.class": files["shop/Catalog.class"],
        "shop/Catalog$Page.class": b"\xca\xfe\xba\xbe",
    }
    with jarlab.open(make_jar(tmp_path / "part.jar", entries)) as workspace:
        text = lines(workspace.outline("shop.Catalog"))

    assert {"public class Page { ... }", "public interface Shape { ... }"} <= set(text)


def test_a_compilers_binary_data_is_left_out_unless_asked_for():
    with jarlab.open(downloads.artifact(downloads.KOTLIN)) as kotlin:
        assert "@Metadata(...)" in lines(kotlin.outline("kotlin.Pair"))
        assert 'd2 = {"Lkotlin/Pair;"' in kotlin.outline("kotlin.Pair", include_synthetic=True)


def test_bad_input_names_its_cause(shop, tmp_path):
    with pytest.raises(ClassNotFound, match=r"shop\.Catalog"):
        shop.outline("shop.Catalgo")
    with pytest.raises(InvalidParams, match="public, protected, package, private"):
        shop.outline("Catalog", visibility="all")
    cut = {"shop/Till.class": shop_files("-g")["shop/Till.class"][:-9]}
    with (
        jarlab.open(make_jar(tmp_path / "cut.jar", cut)) as broken,
        pytest.raises(BadClass, match=r"shop.Till"),
    ):
        broken.outline("shop.Till")
