import re

import pytest

import jarlab
from tests.support.caches import empty_home, place
from tests.support.downloads import JACKSON, artifact
from tests.support.programs import jdk_tool, make_jar, run
from tests.support.projects import dependencies, pom
from tests.support.tools import call

POM = "META-INF/maven/com.acme/shop/pom.xml"


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("JARLAB_OFFLINE", "1")
    return empty_home(tmp_path, monkeypatch)


def report(jar):
    return call("jar_dependencies", jar=str(jar))


def test_declared_and_missing(shop, home):
    assert report(shop).splitlines()[1:] == [
        "Declared in the POM: 2",
        "  com.acme:money:7.1 (compile)",
        "  com.acme:tax (compile, optional, version set by another POM)",
        "  and for its tests only: junit",
        "Bundled: none",
        "JDK modules used: java.base, java.logging",
        "Used but missing: 1 class, which the class path must supply",
        "  money: Euro (used by shop.OrderService)",
    ]


def test_a_parent_at_hand_supplies_versions(shop, home, monkeypatch):
    tax = "<groupId>com.acme</groupId><artifactId>tax</artifactId><version>3</version><scope>runtime</scope>"
    listed = f"<dependencies><dependency>{tax}</dependency></dependencies>"
    managed = f"<dependencyManagement>{listed}</dependencyManagement>"
    place(home / ".m2/repository/com/acme/parent/7/parent-7.pom", f"<project>{managed}</project>".encode())
    assert "  com.acme:tax:3 (runtime, optional)\n" in report(shop)
    monkeypatch.setenv("JARLAB_ALLOW", shop.removesuffix("shop.jar"))
    assert "tax:3" not in report(shop)


def test_so_does_a_bom_that_the_parent_imports(shop, home):
    for name, managed in [
        ("parent", "com.acme:bom:7 <type>pom</type><scope>import</scope>"),
        ("bom", "com.acme:tax:4"),
    ]:
        text = pom(name, f"<dependencyManagement>{dependencies(managed)}</dependencyManagement>")
        place(home / f".m2/repository/com/acme/{name}/7/{name}-7.pom", text.encode())
    assert "  com.acme:tax:4 (compile, optional)\n" in report(shop)


def test_what_is_bundled_or_in_libs_is_not_missing(boot, shop, home):
    text = report(boot)
    assert "Bundled: 2\n  BOOT-INF/lib/money.jar\n  tools/spare.jar (not on the class path)\n" in text
    assert "Used but missing: none" in text
    with jarlab.open(shop, libs=f"{boot}!tools/spare.jar"):
        assert "Used but missing: none" in call("jar_dependencies")


def test_missing_packages_and_modules_are_those_of_jdeps(tmp_path):
    with jarlab.open(artifact(JACKSON)) as workspace:
        names = [name for name in workspace.entries.name if name.startswith("com/")]
        jar = make_jar(tmp_path / "plain.jar", {name: workspace.read(name) for name in names})
    uses = re.findall(
        r"^ +\S+ +-> (\S+) +(.+)$", run(jdk_tool("jdeps"), "-verbose:package", jar), re.MULTILINE
    )
    text = report(jar)
    missing = re.findall(r"^  (\S+): ", text.partition("Used but missing")[2], re.MULTILINE)
    assert missing == sorted({package for package, where in uses if where == "not found"}) != []
    modules = sorted({where for _, where in uses if where.startswith("java.")})
    assert f"JDK modules used: {', '.join(modules)}\n" in text


def test_a_broken_or_explosive_pom_spoils_nothing_else(shop_entries, home):
    text = report(make_jar(home / "broken.jar", shop_entries | {POM: "<project><oops>"}))
    assert "not a readable POM" in text
    assert "money: Euro" in text
    doubling = "".join(f"<p{n}>${{p{n + 1}}}${{p{n + 1}}}</p{n}>" for n in range(60))
    pom = (
        shop_entries[POM]
        .replace("${money.version}", "${p0}")
        .replace("<properties>", f"<properties>{doubling}")
    )
    assert len(report(make_jar(home / "explosive.jar", shop_entries | {POM: pom}))) < 1500
