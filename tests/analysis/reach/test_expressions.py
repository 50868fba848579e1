"""Spring's expressions, held to what a real context runs."""

import os

import pytest

import jarlab
from tests.support.downloads import artifact
from tests.support.programs import java, javac
from tests.support.reach import edges, unreachable

SPRING = [
    *(
        f"org.springframework:spring-{name}:6.1.14"
        for name in ("aop", "beans", "context", "core", "expression", "jcl")
    ),
    *(f"io.micrometer:micrometer-{name}:1.13.6" for name in ("commons", "observation")),
]
CODE = """package app;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.*;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

@Configuration(proxyBeanMethods = false) @ComponentScan
public class Main {
    static String ran(String name) { System.out.println(name); return name; }
    public static void main(String[] words) {
        new AnnotationConfigApplicationContext(Main.class).publishEvent(new Order());
    }
    @Bean Rates tariff() { return new Rates(); }

    @Component("aide") public static class Helper {
        public Part part() { ran("Helper.part"); return new Part(); }
        public String dead() { return ran("Helper.dead"); }
    }
    public static class Part { public String getLabel() { return ran("Part.getLabel"); } }
    public static class Rates { public String of(String text) { return ran("Rates.of"); } }
    public static class Tools { public static String now() { return ran("Tools.now"); } }
    public static class Stranger { public String part() { return ran("Stranger.part"); } }
    public static class Order { public boolean isLarge() { ran("Order.isLarge"); return true; } }

    @Component public static class User {
        @Value("a #{aide.part()?.label}") String label;
        @Value("#{T(app.Main$Tools).now()}") String now;
        @Value("${aide.dead:none}") String plain;
        User(@Value("#{@tariff.of('aide.dead()')}") String rate) { new Stranger(); }
        @EventListener(condition = "#a0.large") void placed(Order order) {}
    }
}"""


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("expressions") / "classes"
    return javac({"app/Main.java": CODE}, folder, class_path=map(artifact, SPRING))


def test_what_spring_evaluates_is_reached_and_no_more(classes):
    class_path = os.pathsep.join(map(str, [classes, *map(artifact, SPRING)]))
    executed = set(java("-cp", class_path, "app.Main").split())

    with jarlab.open(classes) as ws:
        assert {callee for _, callee in edges(ws, "expression")} == executed
        assert unreachable(ws) == {"Helper.dead", "Stranger.part"}


@pytest.mark.parametrize(
    ("symbol", "texts"),
    [
        ("Part.getLabel", ["a #{aide.part()?.label}"]),
        ("Order.isLarge", ["#a0.large"]),
        ("Main$Tools", ["#{T(app.Main$Tools).now()}"]),
        ("Helper.dead", []),
    ],
)
def test_a_rename_names_the_expressions_that_it_breaks(classes, symbol, texts):
    with jarlab.open(classes) as ws:
        assert [mention.text for mention in ws.rename(symbol, "other").mentions] == texts
        ws.undo()
