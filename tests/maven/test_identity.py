import pytest

from jarlab import maven
from jarlab.index.classpath import ClassPath
from tests.support.programs import make_jar


def identify(
    path, artifacts, classes, template="#Made by Maven\r\ngroupId={}\r\nartifactId = {}\r\nversion={}"
):
    parts = [artifact.split(":") for artifact in artifacts]
    entries = {f"META-INF/maven/{g}/{a}/pom.properties": template.format(g, a, v) for g, a, v in parts}
    make_jar(path, entries | {f"{name}.class": b"" for name in classes})
    return maven.coordinates_of(path, ClassPath(path).archives[0].container)


@pytest.mark.parametrize(
    ("name", "artifacts", "expected"),
    [
        ("renamed.jar", ["com.acme:shop:1"], "com.acme:shop:1"),
        ("shop-api-1-all.jar", ["x:shop:1", "x:shop-api:1", "com.google:gson:2"], "x:shop-api:1"),
        ("app.jar", ["com.acme:shop:1", "com.google:gson:2"], "com.acme:shop:1"),
        ("built-by-gradle.jar", ["com.google:gson:2"], None),
        ("shop.jar", ["com.acme:shop:../../x"], None),
        ("shop.jar", [], None),
    ],
)
def test_a_jar_is_told_from_what_was_shaded_into_it(name, artifacts, expected, home):
    found = identify(home / name, artifacts, ["com/acme/A", "com/acme/B", "com/google/gson/Gson"])
    assert (found and str(found)) == expected


def test_a_place_in_a_cache_counts_for_more(home):
    folder = home / ".m2/repository/org/fork/shop/2"
    folder.mkdir(parents=True)
    assert str(identify(folder / "shop-2-all.jar", ["com.acme:shop:1"], [])) == "org.fork:shop:2:all"
    assert str(identify(folder / "shop.jar", ["com.acme:shop:1"], [])) == "com.acme:shop:1"
