import pytest

from tests.support.programs import make_jar
from tests.support.tools import call


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Order", ["OrderService$Order", "OrderService", "Reorder", "OrderService$1"]),
        ("orderservice", ["OrderService", "OrderService$Order", "OrderService$1"]),
        ("shop.OrderService.Order", ["OrderService$Order"]),
        ("Lshop/Reorder;", ["Reorder"]),
        ("shop/Reorder.class", ["Reorder"]),
        ("OrderService$1", ["OrderService$1"]),
        ("*Service", ["OrderService"]),
        ("OrdSer", ["OrderService"]),
    ],
)
def test_the_best_match_comes_first(name, expected, shop):
    lines = call("jar_find_class", jar=shop, name=name).splitlines()[1:]
    assert [line.split()[0] for line in lines] == [f"shop.{simple}" for simple in expected]


def test_a_hit_says_what_and_where_it_is(boot):
    assert "money.Euro  (public class, in BOOT-INF/lib/money.jar)" in call(
        "jar_find_class", jar=boot, name="Euro"
    )
    assert "shop.Reorder  (interface)" in call("jar_find_class", jar=boot, name="Reorder")


def test_a_hit_names_the_other_jars_that_hold_it(classes, tmp_path):
    for name in ("a.jar", "b.jar", "c.jar"):
        make_jar(tmp_path / name, {"money/Euro.class": classes["money/Euro.class"]})
    found = call("jar_find_class", jar=str(tmp_path), name="Euro")
    assert "money.Euro  (public class, in a.jar, also in b.jar, c.jar)" in found


def test_a_class_is_known_by_its_bytes(classes, tmp_path):
    jar = make_jar(tmp_path / "a.jar", {"hidden/x.class": classes["money/Euro.class"]})
    assert "\nmoney.Euro " in call("jar_find_class", jar=str(jar), name="euro")


def test_a_typo_offers_the_nearest(shop):
    assert "Did you mean shop.OrderService" in call("jar_find_class", jar=shop, name="OrdreService")
