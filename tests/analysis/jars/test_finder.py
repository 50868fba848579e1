from pathlib import Path

import pytest

from jarlab.errors import FileNotFound, NotAllowed
from tests.support.caches import empty_home, place
from tests.support.programs import make_jar
from tests.support.tools import call

BUILT = "project/target/shop-3.jar"
OF_A_MODULE = "project/web/build/libs/web.war"
NEWER = ".m2/repository/com/acme/shop/1.10/shop-1.10.jar"
OLDER = ".m2/repository/com/acme/shop/1.9/shop-1.9.jar"
SOURCES = ".m2/repository/com/acme/shop/1.9/shop-1.9-sources.jar"
SIMILAR = ".m2/repository/a/workshop/1/workshop-1.jar"
GRADLE = ".gradle/caches/modules-2/files-2.1/com.acme/shop/2/3f9a/shop-2.jar"
IVY = ".ivy2/cache/com.acme/money/jars/money-1.jar"
COURSIER = "coursier/https/repo.example/maven2/com/acme/money/2/money-2.jar"


@pytest.fixture
def find(tmp_path, monkeypatch):
    home = empty_home(tmp_path, monkeypatch)
    for path in (BUILT, NEWER, OLDER, SOURCES, SIMILAR, GRADLE):
        make_jar(place(home / path), {"com/acme/shop/Cart$Line.class": b""})
    for path in (IVY, COURSIER):
        make_jar(place(home / path), {"com/acme/cash/Euro.class": b""})
    make_jar(place(home / OF_A_MODULE), {"WEB-INF/classes/com/acme/cash/Euro.class": b""})
    place(home / "project/lib/corrupt.jar", b"Euro.class")
    monkeypatch.chdir(home / "project")

    def found(query, **arguments):
        lines = call("jar_find", query=query, **arguments).splitlines()
        paths = [
            Path(line.partition("  (")[0]) for line in lines if not line.startswith(("No jar", "Could not"))
        ]
        return [path.relative_to(home).as_posix() for path in paths]

    return found


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("shop", [BUILT, NEWER, OLDER, SIMILAR, GRADLE]),
        ("com.acme:shop:1.9", [OLDER]),
        ("money-*.jar", [IVY, COURSIER]),
        ("Euro", [OF_A_MODULE, IVY, COURSIER]),
        ("com/acme/cash/Euro.class", [OF_A_MODULE, IVY, COURSIER]),
        ("com.acme.cash", [OF_A_MODULE, IVY, COURSIER]),
        ("com.acme.shop.Cart.Line", [BUILT, SIMILAR, NEWER, OLDER, GRADLE]),
        ("*uro", [OF_A_MODULE, IVY, COURSIER]),
        ("com.*.E?ro", [OF_A_MODULE, IVY, COURSIER]),
        ("org.other.Euro", []),
    ],
)
def test_the_project_comes_before_the_caches_and_new_before_old(query, expected, find):
    assert find(query) == expected


def test_a_hit_gives_coordinates_and_the_class(find):
    assert "money-1.jar  (com.acme:money:1, holds com.acme.cash.Euro)\n" in call("jar_find", query="Euro")


def test_classifiers_on_request(find):
    assert sorted(find("shop-1.9", include_classifiers=True)) == [SOURCES, OLDER]


def test_a_search_path_takes_the_place_of_the_rest(find, tmp_path):
    assert find("shop", search_path=str(tmp_path / ".gradle")) == [GRADLE]
    with pytest.raises(FileNotFound):
        find("shop", search_path="absent")


def test_nothing_outside_the_allowed_folders_is_searched(find, tmp_path, monkeypatch):
    monkeypatch.setenv("JARLAB_ALLOW", str(tmp_path / "project"))
    (tmp_path / "project/libs").symlink_to(tmp_path / ".m2")
    (tmp_path / "project/lib/shop-link.jar").symlink_to(tmp_path / GRADLE)
    assert find("shop") == find("Line") == [BUILT]
    with pytest.raises(NotAllowed):
        find("shop", search_path=str(tmp_path / ".m2"))


@pytest.fixture
def fat(find, tmp_path):
    library = make_jar(tmp_path / "library.jar", {"org/log/Lookup.class": b""}).read_bytes()
    war = make_jar(tmp_path / "web.war", {"WEB-INF/lib/log-2.jar": library, "WEB-INF/lib/cut.jar": b"PK"})
    make_jar(place(tmp_path / "deployed/log-1.jar"), {"org/log/Lookup.class": b""})
    make_jar(tmp_path / "deployed/all.ear", {"web.war": war.read_bytes()})
    return tmp_path / "deployed"


@pytest.mark.parametrize("query", ["Lookup", "org.log.Lookup", "log-"])
def test_bundled_jars_are_searched_and_their_paths_open(query, fat):
    *hits, unread = call("jar_find", query=query, search_path=str(fat)).splitlines()

    paths = sorted(hit.partition("  (")[0] for hit in hits)
    assert paths == [f"{fat / 'all.ear'}!web.war!WEB-INF/lib/log-2.jar", str(fat / "log-1.jar")]
    assert "org/log/Lookup.class" in call("jar_list", jar=paths[0])
    assert unread == f"Could not look through 1 archive: {fat / 'all.ear'}!web.war!WEB-INF/lib/cut.jar"


def test_an_archive_over_a_limit_is_named_and_not_passed_over(fat, monkeypatch):
    monkeypatch.setenv("JARLAB_MAX_NESTING", "1")
    lines = call("jar_find", query="Lookup", search_path=str(fat)).splitlines()
    assert lines[1:] == [f"Could not look through 1 archive: {fat / 'all.ear'}"]


def test_a_jar_that_fits_by_name_says_whether_it_has_the_class(find, tmp_path):
    make_jar(place(tmp_path / "lib/snakeyaml.jar"), {"org/yaml/Yaml.class": b""})
    assert "(holds org.yaml.Yaml)" in call("jar_find", query="Yaml", search_path=str(tmp_path / "lib"))


def test_any_folder_in_a_repositorys_layout_has_coordinates(find, tmp_path):
    folder = tmp_path / "mirror/org/acme/tax/3"
    make_jar(place(folder / "tax-3.jar"), {"Rate.class": b""})
    place(folder / "tax-3.pom", b"<project><parent><groupId>org.acme</groupId></parent></project>")

    for start in (tmp_path / "mirror", tmp_path / "mirror/org/acme"):
        found = call("jar_find", query="org.acme:tax", search_path=str(start))
        assert found == f"{folder / 'tax-3.jar'}  (org.acme:tax:3)\n"
    assert "Coordinates: org.acme:tax:3" in call("jar_overview", jar=str(folder / "tax-3.jar"))


def test_a_release_comes_before_its_previews(find):
    newest_first = [f"project/lib/cart-{version}.jar" for version in ("2.0", "2.0-rc1", "2.0-beta9", "1.10")]
    for path in newest_first:
        make_jar(place(Path.cwd().parent / path), {"Cart.class": b""})
    assert find("cart-") == newest_first
