# ruff: noqa: F811
import random
import re
import zipfile
from itertools import pairwise

import pytest

import jarlab
from jarlab.formats import access
from jarlab.formats.classfile import ClassFile
from jarlab.jvm.runtime import platform_image
from jarlab.sources.attached import Search, excerpts, has_source, java_source, kotlin_source
from jarlab.symbols import Symbol
from tests.maven.conftest import home, repository  # noqa: F401
from tests.support.decompiling import CART_SOURCES, cart_classes, cart_jar  # noqa: F401
from tests.support.downloads import COMMONS_LANG, GUAVA, KOTLIN, SCALA, artifact
from tests.support.programs import files_of, javac, make_jar

CART = CART_SOURCES["shop/Cart.java"].decode()


def marked(mark):
    return {"shop/Cart.java": f"{CART}// {mark}".encode()}


def with_sources(coordinates):
    artifact(coordinates, "sources")
    return jarlab.open(artifact(coordinates))


def test_the_places_are_searched_in_order(cart_classes, tmp_path):
    version = tmp_path / "files-2.1" / "shop" / "cart" / "1.0"
    for folder in ("a" * 40, "b" * 39):
        (version / folder).mkdir(parents=True)
    jar = make_jar(version / ("a" * 40) / "cart-1.0.jar", cart_classes)
    assert not has_source(jarlab.open(jar).snapshot, "shop.Cart")

    make_jar(version / ("b" * 39) / "cart-1.0-sources.jar", marked("gradle"))
    assert has_source(jarlab.open(jar).snapshot, "shop.Cart")
    assert jarlab.open(jar).source("Cart").endswith("gradle")
    make_jar(jar.with_name("cart-1.0-sources.jar"), marked("sibling"))
    assert jarlab.open(jar).source("Cart").endswith("sibling")
    named = make_jar(tmp_path / "named.zip", marked("named"))
    assert jarlab.open(jar).source("Cart", sources_jar=named).endswith("named")
    inside = make_jar(jar.with_name("cart-1.0.war"), cart_classes | marked("inside"))
    code = jarlab.open(inside).source("Cart", sources_jar=named)
    assert code.endswith("inside") and code.origin == "cart-1.0.war!shop/Cart.java"


@pytest.mark.parametrize("name", ["shop.Cart", "Cart.Line", "shop.Cart$1", "shop.Helper"])
def test_a_class_is_found_through_its_source_file(cart_jar, tmp_path, name):
    namesake = {"shop/Cart.java": b"/* package shop; */ package old.shop; class Cart {}"}
    make_jar(tmp_path / "cart-1.0-sources.jar", namesake | {"src/main/java/Cart.java": CART})

    assert jarlab.open(cart_jar).source(name) == CART


@pytest.mark.parametrize("debug", ["-g", "-g:none"])
def test_a_member_comes_alone_with_its_javadoc(tmp_path, debug):
    classes = files_of(
        javac({name: text.decode() for name, text in CART_SOURCES.items()}, tmp_path / "c", debug)
    )
    windows = {name: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") for name, text in CART_SOURCES.items()}
    ws = jarlab.open(make_jar(tmp_path / "cart.jar", classes | windows))

    assert ws.source("Cart.add(Comparable)") == (
        "/** Adds one. */\n@Deprecated\npublic void add(T item) {\n"
        "    items.add(item); // the original comment\n}\n"
    )
    assert ws.source("Cart.Dated.at(java.util.Date)") == "/** The modern one. */\nvoid at(Date date);\n"
    assert ws.source("Cart.Dated.at(java.sql.Date)").startswith("/** The database's one. */")
    assert ws.source("Marked.value") == "/** How strongly. */\nint value() default 1;\n"
    starts = {
        "Cart.add(Comparable, int)": "/** Adds several. */\npublic void add(T item, int times) {",
        "Cart.add(Map.Entry[], Comparable[])": "@SafeVarargs\npublic final void add(",
        "Cart.GREETING": "/** Comes before everything else: 😀 é. */\nstatic final",
        "shop.Cart$Line.<init>": "Line(long amount) {",
        "shop.Cart$1Note.<init>": "Note(int number) {",
        "shop.Cart$Size.<init>": "Size(int weight) {}",
        "shop.Cart$Size$1.price": "@Override\nint price() {",
        "shop.Cart$Pair.<init>": "Pair {",
    }
    for symbol, start in starts.items():
        assert ws.source(symbol).startswith(start) and "!shop/" in ws.source(symbol).origin
    # Without line numbers nothing tells the two apart in the source, so the text is decompiled.
    second = ws.source("shop.Cart$2.run")
    assert "second runs" in second and "first" not in second
    assert second.origin.startswith("cart.jar!" if debug == "-g" else "Vineflower")


def test_what_the_compiler_made_is_shown_by_what_it_was_made_from(cart_classes, tmp_path):
    ws = jarlab.open(make_jar(tmp_path / "cart.jar", cart_classes | CART_SOURCES))

    body = ws.source("shop.Cart.lambda$lazy$0")
    assert body.startswith("public Supplier<String> lazy(") and "lambda" in body.notices[0]
    assert re.findall("LOG = new|loaded|items", ws.source("shop.Cart.<clinit>")) == ["LOG = new", "loaded"]
    implicit = ws.source("shop.Cart$Size.values")
    assert "values()" in implicit and any("No declaration" in notice for notice in implicit.notices)


def test_a_versioned_class_never_gets_the_base_source(cart_classes, tmp_path):
    versioned = {"META-INF/versions/11/shop/Cart.class": cart_classes["shop/Cart.class"]}
    entries = cart_classes | versioned | {"META-INF/MANIFEST.MF": b"Multi-Release: true\n"} | marked("base")
    without = make_jar(tmp_path / "without.jar", entries)
    own = make_jar(
        tmp_path / "own.jar", entries | {"META-INF/versions/11/shop/Cart.java": f"{CART}// eleven"}
    )

    assert jarlab.open(without).source("shop.Cart").origin.startswith("Vineflower")
    assert jarlab.open(own).source("shop.Cart").endswith("eleven")
    assert jarlab.open(own, release=8).source("shop.Cart").endswith("base")


def test_the_jdks_classes_use_its_src_zip(cart_jar, tmp_path, monkeypatch):
    jdk = tmp_path / "jdk"
    (jdk / "lib").mkdir(parents=True)
    (jdk / "release").write_text('JAVA_VERSION="17"')
    (jdk / "lib" / "modules").symlink_to(platform_image())
    text = "package java.lang; interface Runnable { /** Runs. */ void run(); }"
    make_jar(jdk / "lib" / "src.zip", {"java.base/java/lang/Runnable.java": text})
    monkeypatch.setenv("JARLAB_JAVA", str(jdk))

    assert jarlab.open(cart_jar).source("java.lang.Runnable.run") == "/** Runs. */ void run();\n"


def test_a_broken_sources_jar_is_a_notice_and_a_missing_named_one_an_error(cart_jar, tmp_path):
    (tmp_path / "cart-1.0-sources.jar").write_text("<html>404</html>")
    ws = jarlab.open(cart_jar)

    code = ws.source("shop.Cart")
    assert code.origin.startswith("Vineflower") and "HTML page" in code.notices[0]
    with pytest.raises(jarlab.JarlabError, match="There is no file"):
        ws.source("shop.Cart", sources_jar=tmp_path / "absent.jar")


@pytest.mark.parametrize(("coordinates", "step"), [(COMMONS_LANG, 1), (GUAVA, 7), (KOTLIN, 4)])
def test_real_methods_get_the_text_that_their_line_numbers_point_at(coordinates, step):
    snapshot = with_sources(coordinates).snapshot
    found = missed = 0
    for name in sorted(snapshot.class_names())[::step]:
        parsed = ClassFile(snapshot.class_bytes(name))
        file = Search(snapshot).find(name, parsed)
        for method in parsed.methods if file else ():
            lines = [line for _, line in method.body.lines] if method.body else []
            made_up = method.access & (access.SYNTHETIC | access.BRIDGE) or method.name.startswith("<")
            if made_up or not lines or method.name in ("values", "valueOf"):
                continue
            code = excerpts.member(file, parsed, Symbol(name, method.name, method.descriptor))
            found, missed = found + (code is not None), missed + (code is None)
            if code is not None:
                first = int(code.origin.rpartition(":")[2])
                # Kotlin numbers inlined code from past the file's end.
                own = [line for line in lines if 1 < line <= file.text.count("\n")]
                assert not own or first <= own[-1] < first + code.count("\n"), (name, method.name)
    assert found > 1000
    assert missed < found * 0.02 if coordinates == KOTLIN else missed == 0


def test_kotlin_and_scala_files_are_found():
    kotlin = with_sources(KOTLIN)
    lazy = kotlin.source("kotlin.LazyKt__LazyJVMKt.lazy(Function0)")
    assert lazy.language == "kotlin" and lazy.origin.split("!")[1].startswith(
        "jvmMain/kotlin/util/LazyJVM.kt"
    )
    assert lazy.startswith("/**") and lazy.endswith("= SynchronizedLazyImpl(initializer)\n")
    assert kotlin.source("kotlin.time.Clock.now").endswith("*/\npublic fun now(): Instant\n")
    assert kotlin.source("kotlin.Pair.getFirst") == "public val first: A\n"
    assert "public actual class Regex" in kotlin.source("kotlin.text.Regex")

    scala = with_sources(SCALA).source("scala.Some")
    assert scala.language == "scala" and "final case class Some" in scala


def test_kotlin_strings_and_comments_hide_no_declaration_and_make_none():
    text = '''@file:JvmName("File")
package a
/* fun no() /* nested */ fun neither() */
/** Doc. */
@JvmName("other") @Deprecated("x")
internal fun <T> List<T>.one(a: Int = 1, vararg b: String?) = "${ "}" } fun x() {" + """ " { """ + '{'
fun `two words`() = object : Runnable {
    override fun run() {}
}
'''
    found = {each.names: text[each.start : each.end] for each in kotlin_source.declarations(text)}

    assert list(found) == [("one", "other"), ("two words",), ("run",)]
    assert found["one", "other"].startswith("/** Doc. */") and found["one", "other"].endswith("'{'")
    assert found["two words",].endswith("{}\n}")


def test_sources_are_fetched_on_demand_for_coordinates_only(cart_jar, repository, tmp_path):
    path = repository.publish("shop:cart:1.0")
    repository.put(path, cart_jar.read_bytes())
    sources = path.replace(".jar", "-sources.jar")
    repository.put(sources, make_jar(tmp_path / "served.zip", CART_SOURCES).read_bytes())
    ws = jarlab.open("shop:cart:1.0")

    assert not has_source(ws.snapshot, "shop.Cart") and sources not in repository.requests
    assert ws.source("Cart") == CART and "int help" in ws.source("Helper.help")
    assert repository.requests.count(sources) == 1 and has_source(ws.snapshot, "shop.Cart")


def test_sources_of_a_declared_dependency_are_fetched_too(cart_jar, repository, tmp_path):
    path = repository.publish("shop:cart:1.0")
    repository.put(path, cart_jar.read_bytes())
    served = make_jar(tmp_path / "served.zip", CART_SOURCES)
    repository.put(path.replace(".jar", "-sources.jar"), served.read_bytes())
    declared = "<groupId>shop</groupId><artifactId>cart</artifactId><version>1.0</version>"
    repository.publish("shop:app:2", f"<dependencies><dependency>{declared}</dependency></dependencies>")

    assert jarlab.open("shop:app:2", libs="maven").source("shop.Cart") == CART


def test_sources_that_cannot_be_fetched_are_asked_for_once(cart_jar, repository):
    repository.put(repository.publish("shop:cart:1.0"), cart_jar.read_bytes())
    snapshot = jarlab.open("shop:cart:1.0").snapshot
    asked = []
    for name in ("shop.Cart", "shop.Helper"):
        search = Search(snapshot, download=True)
        assert search.find(name, ClassFile(snapshot.class_bytes(name))) is None
        assert "sources of shop:cart:1.0" in search.notices[0]
        asked.append(len(repository.requests))

    assert asked[0] == asked[1]


@pytest.mark.parametrize(("module", "coordinates"), [(java_source, COMMONS_LANG), (kotlin_source, KOTLIN)])
def test_damaged_and_contrived_sources_never_raise(module, coordinates):
    suffix = ".java" if module is java_source else ".kt"
    with zipfile.ZipFile(artifact(coordinates, "sources")) as jar:
        small = [each for each in jar.infolist() if each.filename.endswith(suffix) and each.file_size < 6000]
        texts = [jar.read(each).decode() for each in small]
    generator = random.Random(5)
    signs = [*'{}()<>@"`;.:é', "/*", " fun ", " class ", " object ", " val ", " constructor", '"""', "${"]
    damaged = ["{" * 5000, '"${' * 5000, "class A { void f(" + "a." * 5000 + "B b) {} }"]
    for text in generator.choices(texts, k=400):
        cuts = sorted(generator.sample(range(len(text)), 6))
        parts = (text[start:end] + generator.choice(signs) for start, end in pairwise([0, *cuts]))
        damaged.append("".join(parts))

    found = [(text, each) for text in damaged for each in module.declarations(text)]
    assert found and all(0 <= each.start < each.end <= len(text) for text, each in found)
