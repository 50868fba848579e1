"""Each kind of archive is exported with new names, and then run."""

import os
import re
import sys
import zipfile

import pytest

import jarlab
from jarlab.errors import InvalidParams, NotAllowed, Unsupported, WriteFailed
from tests.support.downloads import APPIUM_SETTINGS, apk, artifact
from tests.support.programs import files_of, java, javac, javap, jdk_tool, make_jar, run
from tests.support.remapping import FIXTURES
from tests.support.tools import call

pytestmark = pytest.mark.filterwarnings("ignore:Copied resources")

MANIFEST = "META-INF/MANIFEST.MF"
SERVICE = "META-INF/services/app.api.Greeter"
LONG_MAIN = "größe." * 12 + "Start"
RENAMES = {
    "app.Main": "org.shop.Start",
    "app.api.Greeter": "org.spi.Welcomer",
    "app.api.Greeter.greet": "welcome",
    "app.api.Edition": "org.info.Release",
    "app.api.Edition.label": "title",
    "app.impl.Polite": "org.spi.Kind",
}


def manifest(**attributes):
    lines = (f"{name.replace('_', '-')}: {value}\r\n" for name, value in attributes.items())
    return f"Manifest-Version: 1.0\r\n{''.join(lines)}\r\n".encode()


def contents(jar):
    with zipfile.ZipFile(jar) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def exported(source, folder, renames=RENAMES):
    with jarlab.open(source) as ws:
        if renames:
            ws.rename(renames)
        return ws.export_jar(folder / "out.jar")


@pytest.fixture(scope="module")
def module_files(tmp_path_factory):
    classes = javac(FIXTURES / "app", tmp_path_factory.mktemp("app") / "classes")
    (classes / "app/impl/word.txt").write_text("Hello")
    return classes


@pytest.fixture(scope="module")
def app(module_files):
    files = {name: data for name, data in files_of(module_files).items() if name != "module-info.class"}
    services = {SERVICE: b"# app.impl.Polite is the default\r\n  app.impl.Polite # yes\r\n"}
    return {MANIFEST: manifest(Main_Class="app.Main"), **services, **files}


def test_a_plain_jar_runs_and_its_services_and_resources_follow(app, tmp_path):
    with pytest.warns(UserWarning, match="org/spi/word.txt"):
        out = exported(make_jar(tmp_path / "app.jar", app), tmp_path, RENAMES | {"app.Main": LONG_MAIN})
    entries = contents(out)

    assert java("-jar", out) == "Hello base"
    assert entries["META-INF/services/org.spi.Welcomer"] == app[SERVICE].replace(
        b"  app.impl.Polite", b"  org.spi.Kind"
    )
    assert max(map(len, entries[MANIFEST].splitlines())) <= 72
    assert [name for name in entries if name.startswith("app/")] == ["app/impl/word.txt"]


def test_untouched_entries_keep_their_bytes_order_and_attributes(app, tmp_path):
    with zipfile.ZipFile(tmp_path / "app.jar", "w") as jar:
        jar.comment = b"built on Friday"
        for position, (name, data) in enumerate(
            {"META-INF/": b"", **app, "app/": b"", "z.sh": b"x" * 999}.items()
        ):
            info = zipfile.ZipInfo(name, (2020, 1, position + 1, 1, 2, 4))
            info.external_attr, info.comment, info.extra = 0o755 << 16, b"note", b"\xfe\xca\0\0"
            jar.writestr(info, data, zipfile.ZIP_DEFLATED * (position % 2), compresslevel=1)
    out = exported(tmp_path / "app.jar", tmp_path, {"app.api.Edition": "org.info.Release"})

    def described(path):
        fields = (
            "filename",
            "CRC",
            "compress_size",
            "compress_type",
            "date_time",
            "external_attr",
            "extra",
            "comment",
        )
        with zipfile.ZipFile(path) as archive:
            assert archive.testzip() is None and archive.comment == b"built on Friday"
            return [tuple(getattr(info, field) for field in fields) for info in archive.infolist()]

    before, after = described(tmp_path / "app.jar"), described(out)
    changed = ("app/Main.class", "app/api/Edition.class", "org/", "org/info/", "org/info/Release.class")
    assert [row for row in after if row[0] not in changed] == [row for row in before if row[0] not in changed]
    assert [row[0] for row in after if row[0].startswith("org/")] == list(changed[2:])


def test_the_same_history_gives_the_same_bytes(app, tmp_path):
    jar = make_jar(tmp_path / "app.jar", app)
    with jarlab.open(jar) as ws:
        assert ws.export_jar(tmp_path / "same.jar").read_bytes() == jar.read_bytes()
        ws.rename(RENAMES)
        ws.save(tmp_path / "work.jarlab")
        first = ws.export_jar(tmp_path / "first.jar")
    code = "import jarlab, sys; jarlab.load(sys.argv[1]).export_jar(sys.argv[2])"
    run(sys.executable, "-c", code, tmp_path / "work.jarlab", tmp_path / "second.jar")

    assert first.read_bytes() == (tmp_path / "second.jar").read_bytes()


def test_every_release_of_a_class_is_renamed(app, tmp_path):
    source = (FIXTURES / "app/app/api/Edition.java").read_text().replace("base", "newer")
    newer = files_of(javac({"Edition.java": source}, tmp_path / "newer"))
    entries = app | {f"META-INF/versions/11/{name}": data for name, data in newer.items()}
    entries[MANIFEST] = manifest(Main_Class="app.Main", Multi_Release="true")
    out = exported(make_jar(tmp_path / "app.jar", entries), tmp_path)

    assert java("-jar", out) == "Hello newer"
    assert java("-Djdk.util.jar.version=10", "-jar", out) == "Hello base"


def test_a_module_runs_after_its_packages_split_and_merge(module_files, tmp_path):
    jar = tmp_path / "app.jar"
    run(jdk_tool("jar"), "-c", "-f", jar, "-e", "app.Main", "-C", module_files, ".")
    out = exported(jar, tmp_path)
    described = java("-p", out, "--describe-module", "app").splitlines()

    assert java("-p", out, "-m", "app") == "Hello base"
    assert {"exports org.spi", "exports org.info", "contains org.shop"} <= set(described)
    assert "provides org.spi.Welcomer with org.spi.Kind" in described


@pytest.mark.parametrize(("root", "launcher"), [("BOOT-INF", "JarLauncher"), ("WEB-INF", "WarLauncher")])
def test_spring_boot_runs_by_its_launch_script(root, launcher, app, tmp_path):
    loader = contents(artifact("org.springframework.boot:spring-boot-loader:3.4.1"))
    library = make_jar(tmp_path / "lib.jar", {name: data for name, data in app.items() if "Main" not in name})
    other = make_jar(tmp_path / "other.jar", {"notes.txt": b"unrelated"}).read_bytes()
    entries = {
        MANIFEST: manifest(
            Main_Class=f"org.springframework.boot.loader.launch.{launcher}", Start_Class="app.Main"
        ),
        **{name: data for name, data in loader.items() if name != MANIFEST},
        **dict.fromkeys((f"{root}/", f"{root}/classes/", f"{root}/classes/app/", f"{root}/lib/"), b""),
        f"{root}/classes/app/Main.class": app["app/Main.class"],
        f"{root}/classes/META-INF/spring.factories": b"app.api.Greeter=\\\n  app.impl.Polite,x.Y\n",
        f"{root}/classes/META-INF/spring/x.AutoConfiguration.imports": b"app.impl.Polite\n",
        f"{root}/lib/lib.jar": library.read_bytes(),
        f"{root}/lib/other.jar": other,
        f"{root}/classpath.idx": f'- "{root}/lib/lib.jar"\n- "{root}/lib/other.jar"\n'.encode(),
        "WEB-INF/web.xml": b"<url-pattern>app.Main</url-pattern><servlet-class>\n app.Main </servlet-class>",
    }
    script = b'#!/bin/sh\nexec java -XX:TieredStopAtLevel=1 -jar "$0"\n'
    (tmp_path / "boot.jar").write_bytes(
        script + make_jar(tmp_path / "zip", entries, zipfile.ZIP_STORED).read_bytes()
    )
    out = exported(tmp_path / "boot.jar", tmp_path)
    after = contents(out)

    assert (run(out) if os.name == "posix" else java("-jar", out)) == "Hello base"
    assert out.read_bytes().startswith(script)
    assert zipfile.ZipFile(out).getinfo(f"{root}/lib/lib.jar").compress_type == zipfile.ZIP_STORED
    assert (after[f"{root}/lib/other.jar"], after[f"{root}/classes/org/shop/"]) == (other, b"")
    assert after[f"{root}/classes/META-INF/spring.factories"] == b"org.spi.Welcomer=\\\n  org.spi.Kind,x.Y\n"
    assert after[f"{root}/classes/META-INF/spring/x.AutoConfiguration.imports"] == b"org.spi.Kind\n"
    assert after["WEB-INF/web.xml"] == entries["WEB-INF/web.xml"].replace(b" app.Main ", b" org.shop.Start ")
    assert "welcome" in javap(
        "-cp", exported(f"{out}!{root}/lib/lib.jar", tmp_path / "inner", {}), "org.spi.Kind"
    )


def test_a_signature_goes_only_when_something_changed(app, tmp_path):
    jar, store = make_jar(tmp_path / "app.jar", app), ("-keystore", tmp_path / "keys", "-storepass", "secret")
    run(jdk_tool("keytool"), "-genkeypair", "-keyalg", "EC", "-alias", "me", "-dname", "CN=Test", *store)
    run(jdk_tool("jarsigner"), *store, jar, "me")
    with jarlab.open(jar) as ws:
        ws.comment("app.Main", "Starts it.")
        assert ws.export_jar(tmp_path / "same.jar").read_bytes() == jar.read_bytes()
        ws.rename("app.api.Edition.label", "title")
        result = call("export_jar", outputPath=str(tmp_path / "out.jar"))

    assert "Removed META-INF/ME.SF, META-INF/ME.EC" in result["notices"][0] and result["changedClasses"] == 2
    assert java("-jar", tmp_path / "out.jar") == "Hello base"
    assert contents(tmp_path / "out.jar")[MANIFEST].split() == app[MANIFEST].split()


def test_more_entries_than_a_plain_zip_counts(app, tmp_path):
    entries = {f"d/{number}": b"" for number in range(66_000)} | app
    out = exported(make_jar(tmp_path / "app.jar", entries, zipfile.ZIP_STORED), tmp_path)

    assert b"PK\6\6" in out.read_bytes()[-100:]
    assert java("-jar", out) == "Hello base"


def test_a_directory_a_class_file_and_a_list(app, module_files, tmp_path):
    out = exported(module_files, tmp_path)
    assert java("-p", out, "-m", "app/org.shop.Start") == "Hello base"

    out = exported(module_files / "app/api/Edition.class", tmp_path, {"app.api.Edition": "Release"})
    assert list(contents(out)) == ["app/", "app/api/", "app/api/Release.class"]

    first = {name: data for name, data in app.items() if "impl" not in name} | {SERVICE: b"# none"}
    jars = [make_jar(tmp_path / "a.jar", first), make_jar(tmp_path / "b.jar", app | {MANIFEST: manifest()})]
    with pytest.warns(UserWarning, match="2 inputs were merged.*Left out 3"):
        assert java("-jar", exported(jars, tmp_path)) == "Hello base"


SPRING_LISTS = """import org.springframework.core.io.support.*;
import org.springframework.context.index.*;
public class Lists {
    public static void main(String[] jars) throws Exception {
        for (String joined : jars) {
            var urls = new java.util.ArrayList<java.net.URL>();
            for (String jar : joined.split(",")) urls.add(java.nio.file.Path.of(jar).toUri().toURL());
            var loader = new java.net.URLClassLoader(urls.toArray(new java.net.URL[0]), null);
            System.out.println(SpringFactoriesLoader.loadFactoryNames(Runnable.class, loader) + " "
                + PropertiesLoaderUtils.loadAllProperties("META-INF/spring.handlers", loader) + " "
                + new java.util.TreeSet<>(
                    CandidateComponentsIndexLoader.loadIndex(loader).getCandidateTypes("", "Component")));
        }
    }
}"""


def test_spring_reads_of_merged_inputs_what_it_read_of_them_apart(tmp_path):
    lists = {
        "a.jar": (
            b"java.lang.Runnable=a.Lost\njava.lang.Runnable=a.One,\\\r\n  a.Gr\\u00fcn",
            b"a=a.Handler",
            b"a.Bean=Component",
        ),
        "b.jar": (b"# b\njava.lang.Runnable : b.Two\n", b"b=b.Handler\n", b"a.Bean=Entity\nb.Bean=Component"),
    }
    names = [f"META-INF/spring.{kind}" for kind in ("factories", "handlers", "components")]
    jars = [make_jar(tmp_path / name, dict(zip(names, texts, strict=True))) for name, texts in lists.items()]
    with pytest.warns(UserWarning, match="2 inputs were merged"):
        out = exported(jars, tmp_path, None)
    (tmp_path / "Lists.java").write_text(SPRING_LISTS)
    spring = [
        str(artifact(f"org.springframework:spring-{name}:6.1.14")) for name in ("core", "jcl", "context")
    ]
    arguments = "-cp", os.pathsep.join(spring), "Lists.java", "a.jar,b.jar", out.name
    apart, together = java(*arguments, cwd=tmp_path).splitlines()

    assert "a.One" in apart and "b.Two" in apart and "b.Handler" in apart and "[a.Bean, b.Bean]" in apart
    assert together == apart


def test_a_merged_jar_is_multi_release_whatever_its_manifest_starts_with(app, tmp_path):
    entries = app | {MANIFEST: b"Main-Class: app.\r\n Main\r\n\r\n"}
    first = make_jar(tmp_path / "a.jar", entries)
    versioned = {MANIFEST: manifest(Multi_Release="true"), "META-INF/versions/11/notes.txt": b""}
    with pytest.warns(UserWarning, match="2 inputs were merged"):
        out = exported([first, make_jar(tmp_path / "b.jar", versioned)], tmp_path, None)

    assert b"\r\nMulti-Release: true\r\n" in contents(out)[MANIFEST]
    assert java("-jar", out) == java("-jar", first)


def test_what_cannot_be_read_is_copied_and_reported(app, tmp_path):
    with pytest.warns(UserWarning, match="unreadable: app/Decoy.class"):
        out = exported(
            make_jar(tmp_path / "app.jar", app | {"app/Decoy.class": b"\xca\xfe\xba\xbe?"}), tmp_path
        )

    assert contents(out)["app/Decoy.class"] == b"\xca\xfe\xba\xbe?"
    assert java("-jar", out) == "Hello base"


def test_an_input_is_not_overwritten_unasked(app, tmp_path):
    jar = make_jar(tmp_path / "app.jar", app)
    outer = make_jar(tmp_path / "outer.zip", {"app.jar": jar.read_bytes()})
    os.link(jar, tmp_path / "alias.jar")
    before = files_of(tmp_path)
    with jarlab.open(f"{outer}!app.jar", libs=[jar]) as ws:
        for path in (outer, jar, tmp_path / "alias.jar"):
            with pytest.raises(NotAllowed, match="is an input"):
                ws.export_jar(path)
        with pytest.raises(InvalidParams, match="is a directory"):
            ws.export_jar(tmp_path)
        with pytest.raises(WriteFailed):
            ws.export_jar(jar / "out.jar")
        assert files_of(tmp_path) == before
        ws.rename(RENAMES)
        with pytest.warns(UserWarning, match="was replaced"):
            ws.export_jar(outer, overwrite=True)

    assert java("-jar", outer) == "Hello base"


def test_a_failure_leaves_the_old_output(app, tmp_path):
    jar = make_jar(tmp_path / "app.jar", app | {"META-INF/services/org.spi.Welcomer": b""})
    old = make_jar(tmp_path / "out.jar", {"old.txt": b"old"}).read_bytes()
    with pytest.raises(Unsupported, match=r"would become META-INF/services/org\.spi\.Welcomer"):
        exported(jar, tmp_path)

    assert files_of(tmp_path) == {"app.jar": jar.read_bytes(), "out.jar": old}


def test_dex_is_refused(tmp_path):
    with pytest.raises(Unsupported, match="holds DEX code"):
        exported(apk(APPIUM_SETTINGS), tmp_path, {})


LOOKUPS = """package p; public class Main {
    static Class<?> a(String name) throws Exception { return Class.forName(name); }
    public static void main(String[] words) throws Exception {
        System.out.print(Class.forName("p.A") + " " + a("[[Lp.B;") + " "
            + Main.class.getClassLoader().loadClass("p.A$C") + " "
            + Class.forName(words.length == 0 ? "p.B" : "p.A", false, Main.class.getClassLoader()) + " ");
        Other.run();
        Shared.run();
        Crowded.run();
    }
}
class A { class C {} }
class B {}
class Other {
    static Class<?> forName(String name) throws Exception {
        return name.length() == 3 ? int.class : Class.forName(name);
    }
    Class<?> loadClass(String name) { return name.length() == 3 ? long.class : null; }
    static void run() throws Exception {
        System.out.print(forName("p.B") + " " + new Other().loadClass("p.B"));
    }
}
class Shared {
    static final String NAME = "p.A";
    static void run() throws Exception {
        System.out.print(" " + Class.forName(NAME) + " " + Shared.class.getDeclaredField("NAME").get(null));
    }
}
class Crowded {
    static void run() throws Exception { System.out.print(" " + Class.forName("p.B") + " ".concat("p.B")); }
    static String[] filling() { return new String[] {FILLING}; }
}""".replace("FILLING", ", ".join(f'"{number}"' for number in range(200)))


def test_a_literal_follows_where_it_looks_up_a_class_and_nowhere_else(tmp_path):
    with jarlab.open(javac({"p/Main.java": LOOKUPS}, tmp_path / "classes")) as ws:
        result = ws.rename({"p.A": "Apple", "p.B": "Berry"})
        with pytest.warns(UserWarning, match="Changed literals") as told:
            jar = ws.export_jar(tmp_path / "out.jar")
    assert java("-cp", jar, "p.Main") == (
        "class p.Apple class [[Lp.Berry; class p.Apple$C class p.Berry "
        "int long class p.Apple p.A class p.Berry p.B"
    )
    whole = {("p.A", "Main"), ("[[Lp.B;", "Main"), ("p.A$C", "Main"), ("p.B", "Main"), ("p.A", "Shared")}
    literals = re.compile(r'"(\S+)" in p\.(\w+)')
    assert set(literals.findall(*result.notices)) == whole
    assert set(literals.findall(str(told[0].message))) == whole | {("p.B", "Crowded")}
    assert set(result.mentions) == {
        ("p.B", "p.Other.run()V"),
        ("p.A", "p.Shared.NAME:Ljava/lang/String;"),
        ("p.B", "p.Crowded.run()V"),
    }


# An interface has no constructor, so texts fill all of its pool that `ldc` reaches.
FULL = """package p; class B {}
interface Full {
    static String[] texts() { return new String[] {"p.B", FILLING}; }
    static void main(String[] words) {
        try { System.out.print(Class.forName("p.B")); } catch (Exception e) { System.out.print(texts()[0]); }
    }
}""".replace("FILLING", ", ".join(f'"{number}"' for number in range(200)))


def test_a_lookup_that_cannot_follow_is_named_and_its_class_still_runs(tmp_path):
    classes = javac({"p/Full.java": FULL}, tmp_path / "classes")
    with pytest.warns(UserWarning, match='no room to part the two: "p.B" in p.Full'):
        jar = exported(classes, tmp_path, {"p.B": "Berry"})

    assert (java("-cp", classes, "p.Full"), java("-cp", jar, "p.Full")) == ("class p.B", "p.B")
