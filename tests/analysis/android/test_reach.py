import pytest

import jarlab
from tests.support.android import NAMESPACE, entries_of, link, manifest
from tests.support.dex import assemble
from tests.support.downloads import API_DEMOS, APPIUM_SETTINGS, apk
from tests.support.programs import make_jar

ACTIVITY, VIEW = "Landroid/app/Activity;", "Landroid/view/View;"
INFLATED = "(Landroid/content/Context;Landroid/util/AttributeSet;)V"
ON_CREATE = "onCreate(Landroid/os/Bundle;)V"
COMPONENTS = """
    <activity android:name=".Home" android:exported="true"/>
    <activity android:name=".Second" android:permission="com.acme.OWN"/>
    <receiver android:name=".Boot" android:enabled="false"/>
    <meta-data android:name="com.acme.Plugin" android:value="plugin"/>"""
LAYOUTS = {
    "res/layout/a_home.xml": f"""<LinearLayout {NAMESPACE}><include layout="@layout/b_part"/>
        <Button android:onClick="send"/><fragment android:name="com.acme.Pane"/></LinearLayout>""",
    "res/layout/b_part.xml": "<com.acme.Gauge/>",
    "res/layout/c_unused.xml": f'<com.acme.Unused {NAMESPACE} android:onClick="unused"/>',
}
HOME = """
    const v0, 0x7f010000
    invoke-virtual {p0, v0}, Lcom/acme/Home;->setContentView(I)V
    new-instance v0, Lcom/acme/Click;
    invoke-direct {v0}, Lcom/acme/Click;-><init>()V
    new-instance v1, Lcom/acme/Bridge;
    invoke-direct {v1}, Lcom/acme/Bridge;-><init>()V
    const/4 v0, 0
    invoke-virtual {v0, v1, v0},
        Landroid/webkit/WebView;->addJavascriptInterface(Ljava/lang/Object;Ljava/lang/String;)V"""
SEND = """
    new-instance v0, Landroid/content/Intent;
    const-class v1, Lcom/acme/Second;
    invoke-direct {v0, p0, v1}, Landroid/content/Intent;-><init>(Landroid/content/Context;Ljava/lang/Class;)V
    const-string v1, "com.acme.Boot"
    invoke-virtual {v0, p0, v1}, Landroid/content/Intent;->setClassName(
        Landroid/content/Context;Ljava/lang/String;)Landroid/content/Intent;"""
EXPOSED = ".annotation runtime Landroid/webkit/JavascriptInterface;\n.end annotation"


def smali(name, superclass, methods, more=""):
    bodies = (
        f".method public {one}\n.locals 2\n{body}\nreturn-void\n.end method" for one, body in methods.items()
    )
    return "\n".join([f".class public Lcom/acme/{name};", f".super {superclass}", more, *bodies])


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder, made, plain = tmp_path_factory.mktemp("app"), {"constructor <init>()V": ""}, "Ljava/lang/Object;"
    clicks = {f"send({VIEW})V": SEND, f"unused({VIEW})V": ""}
    classes = [
        smali("Base", ACTIVITY, {"onResume()V": ""}),
        smali("Home", "Lcom/acme/Base;", made | clicks | {ON_CREATE: HOME, "onLowMemory()V": ""}),
        smali("Second", ACTIVITY, made | {ON_CREATE: ""}),
        smali("Undeclared", ACTIVITY, made | {ON_CREATE: ""}),
        smali("Boot", "Landroid/content/BroadcastReceiver;", made),
        smali("Application", "Landroid/app/Application;", made | {"onCreate()V": ""}),
        smali("Pane", "Landroid/app/Fragment;", made | {"onStart()V": ""}),
        *(smali(name, VIEW, {f"constructor <init>{INFLATED}": ""}) for name in ("Gauge", "Unused")),
        smali(
            "Click",
            plain,
            made | {f"onClick({VIEW})V": ""},
            ".implements Landroid/view/View$OnClickListener;",
        ),
        smali("Bridge", plain, made | {"exposed()V": EXPOSED, "hidden()V": ""}),
        smali("Plugin", plain, made),
    ]
    built = link(folder, manifest(COMPONENTS, application='android:name=".Application"'), LAYOUTS)
    return make_jar(folder / "whole.apk", entries_of(built) | {"classes.dex": assemble(classes)})


def short(ids):
    return {one.removeprefix("com.acme.").partition("(")[0] for one in ids}


def test_components_are_entry_points_with_their_reasons(app):
    entries = jarlab.open(app).entry_points

    assert {kind: short(group.method) for kind, group in entries.groupby("kind")} == {
        "activity": {"Home.<init>", "Home.onCreate", "Base.onResume", "Second.<init>", "Second.onCreate"},
        "receiver": {"Boot.<init>"},
        "application": {"Application.<init>", "Application.onCreate"},
        "manifest": {"Plugin.<init>"},
    }
    reasons = " ".join(entries.reason)
    assert all(words in reasons for words in ("(exported)", "behind com.acme.OWN", "disabled"))


def test_each_kind_of_edge_has_its_word(app):
    edges = jarlab.open(app).edges
    targets = {via: short(group.callee) for via, group in edges.groupby("via")}

    assert targets["layout"] == {"Gauge.<init>", "Pane.<init>", "Home.send"}
    assert targets["intent"] == {"Second.<init>", "Second.onCreate", "Boot.<init>"}
    assert targets["listener"] == {"Click.onClick"}
    assert targets["javascript"] == {"Bridge.exposed"}
    assert "Pane.onStart" in targets["lifecycle"]


@pytest.mark.parametrize("renamed", [False, True])
def test_only_what_nothing_names_is_unreachable(app, renamed):
    workspace = jarlab.open(app)
    for name in ("Gauge", "Second") if renamed else ():
        workspace.rename(f"com.acme.{name}", f"com.acme.New{name}")

    assert short(set(workspace.methods.id) - workspace.reachable()) == {
        *("Undeclared.<init>", "Undeclared.onCreate", "Unused.<init>", "Home.unused", "Bridge.hidden"),
    }


def test_a_real_apps_components_views_and_handlers_are_reachable():
    workspace = jarlab.open(apk(API_DEMOS))
    reachable, methods = workspace.reachable(), workspace.methods
    created = methods[methods.owner.isin(workspace.components.name) & (methods.name == "onCreate")]

    assert len(created) > 300
    assert set(created.id) <= reachable
    # Nothing but a layout names these.
    assert f"io.appium.android.apis.view.LabelView.<init>{INFLATED}" in reachable
    assert "io.appium.android.apis.app.ActionBarUsage.onSort(Landroid/view/MenuItem;)V" in reachable
    assert len(reachable & set(methods.id)) < 0.75 * len(methods)


def test_a_real_apps_receivers_are_entry_points():
    workspace = jarlab.open(apk(APPIUM_SETTINGS))
    entries = workspace.entry_points

    assert any(
        one.startswith("io.appium.settings.receivers.ClipboardReceiver.onReceive(") for one in entries.method
    )
    assert {"activity", "service", "receiver"} <= set(entries.kind)


def test_the_makers_main_methods_and_an_instrumentations_tests_are_entry_points(tmp_path):
    main, plain = {"static main([Ljava/lang/String;)V": ""}, "Ljava/lang/Object;"
    test = ".annotation runtime Lorg/junit/Test;\n.end annotation"
    code = assemble(
        [
            smali("Tool", plain, main),
            smali("Version", plain, main).replace("com/acme", "com/library"),
            smali("Checks", plain, {"starts()V": test, "helps()V": ""}),
        ]
    )
    runner = '<instrumentation android:name="org.run.Runner" android:targetPackage="com.acme"/>'
    for outside, tests in (("", set()), (runner, {"Checks.starts"})):
        built = entries_of(link(tmp_path, manifest(outside=outside)))
        ws = jarlab.open(make_jar(tmp_path / f"{len(tests)}.apk", built | {"classes.dex": code}))
        assert short(ws.entry_points.method) == {"Tool.main", *tests}
