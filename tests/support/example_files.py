"""The files that the manual's examples name."""

import json
import shutil

import jarlab
from tests.support import android
from tests.support.constants import dexed
from tests.support.downloads import artifact
from tests.support.libraries import CLI, GSON, classes_of
from tests.support.programs import JAVA_SOURCES, files_of, javac, make_jar
from tests.support.projects import pom, project
from tests.support.searching import ACME, edited_acme

_SOURCES = JAVA_SOURCES / "manual"
_SPRING = "org.springframework:spring-web:6.1.14"
_MANIFEST = {"META-INF/MANIFEST.MF": "Manifest-Version: 1.0\nMain-Class: com.acme.Main\n"}
_ADVISORY = {
    "id": "TEST-1",
    "affected": [
        {"package": {"ecosystem": "Maven", "name": "com.google.code.gson:gson"}, "versions": ["2.10.1"]}
    ],
}
_TEXTS = {
    "mapping.txt": "com.acme.Session -> a.b.c:\n    1:3:boolean checkToken(java.lang.String):41:43 -> a\n",
    "yarn.tiny": "tiny\t2\t0\tofficial\tintermediary\tnamed\nc\tx\ta/b/c\tnet/minecraft/Creeper\n",
    "package.json": '{"name": "shop", "version": "1.4.0"}',
    "shop/pom.xml": pom("shop"),
    "shop/src/main/java/Login.java": (_SOURCES / "app/com/acme/Login.java").read_text(),
}


def make_files(folder, scratch):
    project(folder, _TEXTS)
    for name in ("lib", "mods", "osv", "target", "third-party"):
        (folder / name).mkdir()
    _programs(folder, scratch)
    _releases(folder)
    _libraries(folder)
    return folder


def _under(prefix, files):
    return {name: data for name, data in files.items() if name.startswith(prefix)}


def _programs(folder, scratch):
    """An application, as a jar and as an app; its library, and a later one that breaks it."""
    sources = files_of(_SOURCES / "app") | files_of(_SOURCES / "library") | files_of(ACME)
    options = {"class_path": [artifact(_SPRING)]}
    built = files_of(javac(project(scratch / "a", sources), scratch / "g", "-g", "--release", 17, **options))
    sources = files_of(_SOURCES / "obfuscated") | files_of(_SOURCES / "library")
    sources["com/acme/shop/Shop.java"] = sources["com/acme/shop/Shop.java"].replace(b"close", b"shut")
    later = files_of(javac(project(scratch / "b", sources), scratch / "plain", "-g:lines", "--release", 8))

    library = _under("com/acme/shop/", built)
    own = {name: data for name, data in _under("com/acme/", built).items() if name not in library}
    app = _MANIFEST | own | _under("a/", later)
    make_jar(folder / "app.jar", app)
    make_jar(folder / "old.jar", library)
    make_jar(folder / "target/shop.jar", library)
    make_jar(folder / "new.jar", _under("com/acme/shop/Shop", later))
    make_jar(folder / "game.jar", _under("a/", later))
    make_jar(folder / "client-1.0.jar", _under("net/", built))
    make_jar(folder / "mods/lamps-1.2.jar", library | {"fabric.mod.json": '{"id": "lamps", "version": "1"}'})
    edited_acme(folder / "src/main/java", ("int retries) {", "int retries) {\n        assert retries >= 0;"))
    boot = {f"BOOT-INF/classes/{name}": data for name, data in own.items()}
    boot["BOOT-INF/classes/application.yml"] = "url: jdbc:h2:mem:shop\n"
    make_jar(folder / "boot.jar", _MANIFEST | boot | {"BOOT-INF/lib/dep.jar": artifact(CLI).read_bytes()})

    # dx reads no class file newer than Java 8's, and these two use nothing newer.
    old = {name: own[name] for name in ("com/acme/Cart.class", "com/acme/LocationService.class")}
    old = {name: data[:6] + b"\0\x34" + data[8:] for name, data in old.items()}
    dex = dexed(make_jar(scratch / "dx.jar", old), scratch / "classes.dex")
    strings = '<resources><string name="prompt">Your password</string></resources>'
    service = android.manifest('<service android:name=".LocationService" android:exported="true"/>')
    apk = android.link(scratch / "apk", service, {"res/values/strings.xml": strings})
    make_jar(folder / "app.apk", android.entries_of(apk) | {"classes.dex": dex.read_bytes()})


def _releases(folder):
    """Two builds that are obfuscated differently, and work that was saved on them."""
    shutil.copy(folder / "app.jar", folder / "app-1.4.jar")
    with jarlab.open(folder / "app-1.4.jar") as ws:
        ws.rename({"a.b.c": "q", "a.b.c#d": "f"})
        ws.export_jar(folder / "app-1.5.jar")
        ws.undo()
        ws.rename("a.b.c", "Session")
        ws.save(folder / "app-1.4.jarlab")
    with jarlab.open(folder / "app-1.5.jar") as ws:
        ws.save(folder / "app-1.5.jarlab")


def _libraries(folder):
    """The folder is also a home, with the caches of Maven and Gradle."""
    shutil.copy(artifact(CLI), folder / "lib/dep.jar")
    shutil.copy(artifact(CLI), folder / "third-party")
    with jarlab.open(make_jar(folder / "plain.jar", classes_of(GSON))) as ws:
        ws.rename({"com.google.gson.Gson": "c"})
        ws.export_jar(folder / "vendor.jar")
        ws.undo()
    make_jar(folder / "osv/all.zip", {"TEST-1.json": json.dumps(_ADVISORY)})
    cached = {
        ".m2/repository/com/google/code/gson/gson/2.10.1/gson-2.10.1.jar": artifact(GSON),
        ".m2/repository/com/acme/app/1/app-1.jar": folder / "app.jar",
        ".gradle/caches/modules-2/files-2.1/com.acme/shop/1.4/0/shop-1.4.jar": folder / "old.jar",
    }
    project(folder, {name: path.read_bytes() for name, path in cached.items()})
