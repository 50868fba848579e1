import re

import pytest

import jarlab
from tests.support.downloads import JACKSON, KOTLIN, artifact
from tests.support.programs import JAVA_SOURCES, files_of, make_jar
from tests.support.tools import call


def overview(jar):
    return call("jar_overview", jar=str(jar))


def test_jackson_databind_fits_in_2600_characters():
    text = overview(artifact(JACKSON))
    assert len(text) < 2600
    for fact in (
        JACKSON,
        "Java: 8 ",
        "Module: com.fasterxml.jackson.databind",
        "classes: ObjectMapper,",
        ".deser.std",
    ):
        assert fact in text


def test_many_packages_are_folded_and_still_add_up():
    text = overview(artifact(KOTLIN))
    listed = re.findall(r"^  (\S+) ([\d,]+)$", text, re.MULTILINE)
    assert len(listed) <= 25 < int(re.search(r"Packages: (\d+)", text)[1])
    total = re.search(r"Classes: ([\d,]+)", text)[1]
    assert f"{sum(int(count.replace(',', '')) for _, count in listed):,}" == total
    assert "Languages: Kotlin" in text


def test_a_small_jar(shop):
    assert set(overview(shop).splitlines()) >= {
        "Coordinates: com.acme:shop:7",
        "Title: Café",
        "Main class: shop.OrderService",
        "Java: 11 (class file version 55)",
        "Classes: 4 (2 class, 1 enum, 1 interface), 2 public",
        "  shop 4",
        "Services: java.lang.Runnable",
        "Configuration: application.yml",
    }


def test_sources_beside_the_jar(shop_entries, tmp_path):
    jar = make_jar(tmp_path / "shop.jar", shop_entries)
    assert "Sources: not attached" in overview(jar)
    make_jar(tmp_path / "shop-sources.jar", files_of(JAVA_SOURCES / "jars"))
    assert "Sources: attached" in overview(jar)


def test_bundled_libraries_are_kept_apart(boot):
    text = overview(boot)
    assert "Start class: shop.OrderService\n" in text
    assert "Bundled: 2 archives with 1 class: money.jar, spare.jar\n" in text
    assert "Classes: 4 " in text


def test_without_a_path_the_current_workspace_answers(shop, boot):
    with jarlab.open([shop, boot]) as workspace:
        text = call("jar_overview")
    assert "shop.jar:\n  Coordinates: com.acme:shop:7" in text
    assert workspace.id in text


def test_a_hostile_jar_gets_a_short_and_plain_answer(tmp_path):
    entries = {f"{'x' * 500}{number}.{'y' * 500}": "" for number in range(300)}
    entries |= {
        "META-INF/MANIFEST.MF": f"Main-Class: \x1b[2J{'z' * 9000}\n",
        "module-info.class": b"\xca\xfe",
    }
    text = overview(make_jar(tmp_path / "a.jar", entries))
    assert len(text) < 2600
    assert text.replace("\n", "").isprintable()
    assert "Problems: module-info.class (BAD_CLASS)" in text


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("jar_overview", {}),
        ("jar_list", {}),
        ("jar_dependencies", {}),
        ("jar_find_class", {"name": "Euro"}),
        ("jar_search", {"query": "x"}),
    ],
)
def test_every_kind_of_source_gets_an_answer(tool, arguments, classes, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/Euro.class").write_bytes(classes["money/Euro.class"])
    inner = make_jar(tmp_path / "inner.jar", classes).read_bytes()
    aar = make_jar(tmp_path / "a.aar", {"classes.jar": inner, "AndroidManifest.xml": "<manifest/>"})
    for source in (make_jar(tmp_path / "empty.jar", {}), tmp_path / "out", tmp_path / "out/Euro.class", aar):
        answer = call(tool, jar=str(source), **arguments)
        assert source.name in answer or "(in classes.jar)" in answer
