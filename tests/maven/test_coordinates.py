import pytest

import jarlab
from jarlab import maven
from jarlab.errors import EntryNotFound, InvalidParams, NotAllowed
from jarlab.maven import Coordinates
from tests.support.programs import make_jar
from tests.support.shop import make_shop
from tests.support.tools import call


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("com.google.guava:guava:33.0.0-jre", ("com.google.guava", "guava", "33.0.0-jre", "", "")),
        (" g:a_2.13:1.0+b7\n", ("g", "a_2.13", "1.0+b7", "", "")),
        ("g:a:1:sources", ("g", "a", "1", "sources", "")),
        ("g:a:1@aar", ("g", "a", "1", "", "aar")),
        ("g:a:war:1", ("g", "a", "1", "", "war")),
        ("g:a:jar:1:compile", ("g", "a", "1", "", "jar")),
        ("g:a:jar:linux:1:runtime", ("g", "a", "1", "linux", "jar")),
    ],
)
def test_gradles_and_mavens_spellings(text, parts):
    assert maven.is_coordinates(text)
    assert Coordinates.parse(text) == parts
    assert Coordinates.parse(str(Coordinates(*parts))).file_name == Coordinates(*parts).file_name


@pytest.mark.parametrize(
    "path",
    ["app.jar", "classes", "C:\\a\\b.jar", "C:classes", "a.jar:b.jar:c.jar", "x/g:a:1", "a.jar!b.jar", ""],
)
def test_paths_are_not_coordinates(path):
    assert not maven.is_coordinates(path)


def test_a_missing_version_is_named(repository):
    assert maven.is_coordinates("com.acme:shop")
    with pytest.raises(InvalidParams, match="lack a version"):
        maven.fetch("com.acme:shop")


@pytest.mark.parametrize(
    "part",
    ["..", "../x", "/etc", "a\\b", "a..b", ".a", "a.", "-Dx", "a&b", "a%2f", "a?b", "a\0", "a\nb", "a" * 300],
)
def test_no_part_can_become_a_path_or_an_option(part, repository, home):
    for text in (f"{part}:a:1", f"g:{part}:1", f"g:a:{part}", f"g:a:1:{part}", f"g:a:1@{part}"):
        with pytest.raises(InvalidParams):
            maven.fetch(text)
    for arguments in ({"classifier": part}, {"packaging": part}):
        with pytest.raises(InvalidParams):
            maven.fetch("g:a:1", **arguments)
    assert repository.requests == list(home.iterdir()) == []


def test_an_archive_within_an_artifact_opens_saves_and_exports(repository, tmp_path, monkeypatch):
    make_shop(tmp_path / "shop.jar")
    war = make_jar(tmp_path / "site.war", {"WEB-INF/lib/shop.jar": (tmp_path / "shop.jar").read_bytes()})
    repository.put(repository.publish("com.acme:site:1", packaging="war"), war.read_bytes())
    source = "com.acme:site:1!WEB-INF/lib/shop.jar"

    overview = call("jar_overview", jar=source)
    assert overview.startswith("site-1.war!WEB-INF/lib/shop.jar")
    assert "com.acme:site" not in overview
    with jarlab.open(source) as ws:
        ws.rename("shop.Book", "Novel")
        ws.save(tmp_path / "work.jarlab")
        with pytest.raises(jarlab.JarlabError, match="input"):
            ws.export_jar(maven.fetch("com.acme:site:1"))
    with jarlab.load(tmp_path / "work.jarlab") as loaded:
        assert loaded.resolve("Novel") == "shop.Novel"
        assert loaded.name == "site-1.war!WEB-INF/lib/shop.jar"
    with pytest.raises(EntryNotFound, match=r"No entry absent\.jar"):
        jarlab.open("com.acme:site:1!absent.jar")
    monkeypatch.setenv("JARLAB_ALLOW", str(tmp_path))
    with pytest.raises(NotAllowed, match="Maven"):
        call("jar_overview", jar=source)
