import functools
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import jarlab
from jarlab import JarlabError
from tests.support.dex import assemble, simple_class
from tests.support.programs import files_of, javac, make_jar
from tests.support.tools import call

ON_PAUSE = ".method protected onPause()V\n.registers 1\nreturn-void\n.end method"


@pytest.fixture(scope="module")
def dex(tmp_path_factory):
    path = tmp_path_factory.mktemp("platform") / "classes.dex"
    calling = "const v0, 0\ninvoke-virtual {v0}, La/Main;->getPackageName()Ljava/lang/String;"
    main = simple_class("a.Main", calling, "android.app.Activity") + ON_PAUSE
    path.write_bytes(assemble([main, simple_class("a.Job", superclass="android.app.Service")]))
    return path


@pytest.fixture(autouse=True)
def no_sdk(monkeypatch):
    monkeypatch.delenv("ANDROID_HOME", raising=False)
    monkeypatch.delenv("ANDROID_SDK_ROOT", raising=False)


@pytest.fixture
def requests(monkeypatch, tmp_path):
    """What is asked of a repository that has nothing, by a machine that has downloaded nothing."""
    asked = []

    class Empty(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Empty) as server:
        threading.Thread(target=functools.partial(server.serve_forever, 0.01), daemon=True).start()
        monkeypatch.setenv("JARLAB_MAVEN_REPOSITORIES", f"http://127.0.0.1:{server.server_port}")
        for variable in ("JARLAB_HOME", "M2_REPO", "GRADLE_USER_HOME"):
            monkeypatch.setenv(variable, str(tmp_path / variable))
        yield asked
        server.shutdown()


def test_supertypes_come_from_the_pinned_artifact(dex):
    with jarlab.open(dex) as ws:
        graph = ws.inheritance_graph()
        assert graph.has_edge("android.app.Activity", "android.view.ContextThemeWrapper")
        assert graph.has_edge("android.content.Context", "java.lang.Object")
        assert "android.content.ContextWrapper.getPackageName()Ljava/lang/String;" in set(ws.edges.callee)
        assert "void onPause()" in ws.outline("android.app.Activity")
        assert "notice" not in call("get_inheritance", class_name="a.Main")


def test_plain_tables_and_typos_download_nothing(dex, requests):
    with jarlab.open(dex) as ws:
        for table in set(ws.sql("show tables").name) & {
            "classes",
            "calls",
            "type_refs",
            "problems",
            "components",
        }:
            ws.arrow(table)
        for typo in ("android.app.Activty", "Actvity", "a.Mian", "android.app.Servce#onBind"):
            with pytest.raises(JarlabError, match="No class"):
                ws.resolve(typo)
        assert ws.resolve("java.lang.String") == "java.lang.String"
        assert "Used but missing: none" in call("jar_dependencies")
        assert "a.Main" in call("jar_class_outline", class_name="Main")
    assert requests == []


def test_a_failed_download_is_tried_once_and_results_say_so(dex, requests):
    with jarlab.open(dex) as ws:
        with pytest.warns(UserWarning, match="Android's own classes are unknown") as warned:
            assert len(ws.edges) == 1
            inheritance = call("get_inheritance", class_name="a.Main", direction="parents")
        assert len(warned) == 1
        assert inheritance["parents"] == [
            {"name": "android.app.Activity", "kind": "extends", "missing": True}
        ]
        assert "ANDROID_HOME" in inheritance["notice"]
    assert sum(path.endswith(".jar") for path in requests) == 1


@pytest.mark.filterwarnings("ignore:Android's own classes")
def test_offline(dex, requests, monkeypatch):
    monkeypatch.setenv("JARLAB_OFFLINE", "1")
    with jarlab.open(dex):
        assert "JARLAB_OFFLINE" in call("get_call_graph", class_name="a.Main")["notice"]
    assert requests == []


def test_the_newest_platform_of_an_sdk_is_used(dex, requests, monkeypatch, tmp_path):
    sources = {"Activity.java": "package android.app; class Base {} public class Activity extends Base {}"}
    classes = files_of(javac(sources, tmp_path / "classes"))
    for level in ("9", "34", "35"):
        (tmp_path / f"sdk/platforms/android-{level}").mkdir(parents=True)
    make_jar(tmp_path / "sdk/platforms/android-9/android.jar", {"old.txt": ""})
    newest = make_jar(tmp_path / "sdk/platforms/android-34/android.jar", classes)
    (tmp_path / "sdk/platforms/android-35/android.jar").write_text("cut off")
    with jarlab.open(dex, libs=[newest]) as ws:
        assert ws.inheritance_graph().has_edge("android.app.Activity", "android.app.Base")
    monkeypatch.setenv("ANDROID_HOME", str(tmp_path / "sdk"))
    with jarlab.open(dex) as ws:
        assert ws.inheritance_graph().has_edge("android.app.Activity", "android.app.Base")
    assert requests == []


def test_calls_link_to_android_and_not_to_the_stub_that_d8_adds(tmp_path):
    stub = (
        ".class public synthetic Landroid/app/LocaleManager;\n.super Ljava/lang/Object;\n"
        ".method static constructor <clinit>()V\n.registers 0\nreturn-void\n.end method"
    )
    calling = "const v0, 0\ninvoke-virtual {v0}, "
    calling += "Landroid/app/LocaleManager;->getSystemLocales()Landroid/os/LocaleList;"
    (tmp_path / "a.dex").write_bytes(assemble([stub, simple_class("a.Main", calling)]))
    with jarlab.open(tmp_path / "a.dex") as ws:
        [(_, callee, edge)] = ws.call_graph().edges(data=True)
        assert edge["via"] == ("direct",) and not ws.call_graph().nodes[callee]["loaded"]
        assert "android.app.LocaleManager" in set(ws.classes.name)
        assert "a.Main" in str(call("get_call_graph", className="LocaleManager", direction="callers"))
