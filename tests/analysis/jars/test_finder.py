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
        paths = [Path(line.partition("  (")[0]) for line in lines if not line.startswith("No jar")]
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
