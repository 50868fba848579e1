# ruff: noqa: F811
import random
import re
import threading
import unicodedata

import psutil
import pytest

import jarlab
from jarlab import progress
from jarlab.errors import Cancelled, WriteFailed
from jarlab.jvm.pool import POOL
from jarlab.sources.filenames import FileNames
from tests.support.decompiling import (  # noqa: F401
    NOBODY_READS,
    ONLY_CFR_READS,
    RETURNS,
    cart_classes,
    cart_jar,
    handmade,
)
from tests.support.handmade import counted, u2
from tests.support.programs import files_of, java, javac, make_jar

PROGRAM = """package app;
import java.util.*;
public class Main {
    enum Colour { RED, GREEN }
    class Counter { int next() { return ++count; } }
    private int count;
    public static void main(String[] arguments) {
        Counter counter = new Main().new Counter();
        List<String> words = new ArrayList<>(List.of("pear", "fig"));
        words.sort(new Comparator<String>() {
            public int compare(String a, String b) { return a.length() - b.length(); }
        });
        words.forEach(word -> System.out.println(word + counter.next()));
        switch (Colour.GREEN) { case GREEN: System.out.println(Other.read(new Main())); }
    }
}
class Other { static int read(Main main) { return main.new Counter().next(); } }
"""


def jar_of(tmp_path, classes):
    return make_jar(tmp_path / "made.jar", {f"{at}.class": bytes(made) for at, made in enumerate(classes)})


def test_the_export_compiles_and_does_what_the_program_did(tmp_path):
    classes = javac({"app/Main.java": PROGRAM}, tmp_path / "classes", "-g")
    export = jarlab.open(classes).export_source(tmp_path / "out")

    assert sorted(files_of(tmp_path / "out")) == ["app/Main.java", "app/Other.java"]
    assert list(export.files) == ["app.Main", "app.Other"] and export.failures == []
    assert java("-cp", javac(export.directory, tmp_path / "again"), "app.Main") == java(
        "-cp", classes, "app.Main"
    )


def test_one_class_is_exported_with_its_nest(cart_jar, tmp_path):
    ws = jarlab.open(cart_jar)
    export = ws.export_source(tmp_path / "out", "Cart.Line", engine="cfr")

    assert list(files_of(tmp_path / "out")) == ["shop/Cart.java"]
    assert ws.source("shop.Cart", engine="cfr").strip() in export.files["shop.Cart"].read_text(
        encoding="utf-8"
    )


def test_failures_are_listed_and_the_rest_is_written(tmp_path):
    classes = [
        handmade("Fine", m=RETURNS),
        handmade("Mended", m=ONLY_CFR_READS),
        handmade("Lost", m=NOBODY_READS),
    ]
    entries = {
        f"{name}.class": bytes(made) for name, made in zip(["Fine", "Mended", "Lost"], classes, strict=True)
    }
    jar = make_jar(tmp_path / "made.jar", entries | {"Cut.class": entries["Fine.class"][:30]})
    export = jarlab.open(jar).export_source(tmp_path / "out")

    assert [(each.symbol, each.code) for each in export.failures] == [
        ("Cut.class", "BAD_CLASS"),
        ("Lost.m(I)V", "ENGINE_FAILED"),
    ]
    assert list(export.files) == ["Fine", "Lost", "Mended"]
    assert "pop2" in export.files["Lost"].read_text() and "CFR" in export.files["Mended"].read_text()


def test_a_nested_class_that_its_outer_class_does_not_show_gets_a_file(tmp_path):
    classes = [handmade("Outer"), handmade("hidden", payload=RETURNS)]
    for made in classes:
        row = u2(made.cls("hidden"), made.cls("Outer"), made.text("Misnamed"), 8)
        made.attributes.append(made.attribute("InnerClasses", counted([row])))
    ws = jarlab.open(jar_of(tmp_path, classes))

    assert "payload" in ws.export_source(tmp_path / "out").files["hidden"].read_text()
    assert "hidden" in ws.source("Outer").notices[0] and "payload" in ws.source("hidden")


def test_no_name_leads_out_of_the_directory_or_onto_another_file(tmp_path):
    names = [
        "../x",
        "../../up/y",
        f"{tmp_path}/abs",
        "C:\\win",
        "a/aux",
        "a/A",
        "a/a",
        "A/a",
        "n" * 400,
        "a/b\0",
    ]
    jar = jar_of(tmp_path, [handmade(name, **{f"m{at}": RETURNS}) for at, name in enumerate(names)])
    export = jarlab.open(jar).export_source(tmp_path / "deep" / "er" / "out")

    written = files_of(export.directory)
    assert export.failures == [] and len({name.lower() for name in written}) == len(names)
    assert len(files_of(tmp_path)) == len(names) + 1
    assert all(any(f"m{at}(".encode() in text for text in written.values()) for at in range(len(names)))


def test_file_names_are_legal_and_distinct_on_every_platform():
    pieces = [
        "a",
        "A",
        ".",
        "..",
        "/",
        "\\",
        " ",
        ":",
        "con",
        "COM1",
        "é",
        "e\u0301",
        "ß",
        "SS",
        "~2",
        "%",
        "\n",
    ]
    pieces += ["\ud800", "java", "x" * 200, "ı", "i"]
    generator, names = random.Random(3), FileNames()
    classes = dict.fromkeys(
        "".join(generator.choices(pieces, k=generator.randint(1, 5))) for _ in range(4000)
    )
    paths = [names.path(name) for name in classes]

    for fold in (str.upper, lambda text: unicodedata.normalize("NFD", text).casefold()):
        assert len({fold(str(path)) for path in paths}) == len(classes)
    for part in {part for path in paths for part in path.parts}:
        assert len(part.encode()) <= 255 and not part.endswith((".", " "))
        assert not re.search(r'[<>:"/\\|?*\0-\x1f]|^(con|com1) *(\.|$)', part, re.IGNORECASE)


def test_only_an_earlier_exports_files_are_replaced(cart_jar, tmp_path):
    ws, out = jarlab.open(cart_jar), tmp_path / "out"
    ws.export_source(out)
    (out / "shop" / "Helper.java").write_text("mine")

    export = ws.export_source(out)
    assert [failure.symbol for failure in export.failures] == ["shop.Helper"] and "shop.Cart" in export.files
    assert (out / "shop" / "Helper.java").read_text() == "mine"
    assert ws.export_source(out, overwrite=True).failures == []
    assert "return 99" in (out / "shop" / "Helper.java").read_text()


def test_a_link_does_not_lead_out_and_a_file_is_no_directory(cart_jar, tmp_path):
    for name in ("out", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "out" / "shop").symlink_to(tmp_path / "elsewhere", target_is_directory=True)
    ws = jarlab.open(cart_jar)

    assert {failure.code for failure in ws.export_source(tmp_path / "out").failures} == {"NOT_ALLOWED"}
    assert files_of(tmp_path / "elsewhere") == {}
    with pytest.raises(WriteFailed, match="Could not make the directory"):
        ws.export_source(cart_jar)


def test_a_hung_worker_costs_one_class_which_the_other_engine_reads(tmp_path, monkeypatch):
    ws = jarlab.open(jar_of(tmp_path, [handmade(f"C{at}", m=RETURNS) for at in range(4)]))
    ws.export_source(tmp_path / "warm")
    POOL.stop_idle(keep=1)
    psutil.Process(*POOL.idle_pids()).suspend()
    monkeypatch.setenv("JARLAB_DECOMPILE_TIMEOUT", "5")
    export = ws.export_source(tmp_path / "out")

    assert export.failures == []
    assert ["by CFR" in path.read_text() for path in export.files.values()] == [True, False, False, False]


def test_progress_is_reported_and_a_cancel_stops_the_export(tmp_path, monkeypatch):
    ws = jarlab.open(jar_of(tmp_path, [handmade(f"C{at}", m=RETURNS) for at in range(300)]))
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    cancel, reports = threading.Event(), []

    def report(title, done, total):
        assert title != "Finding nested classes" or total == 300
        if title == "Exporting source":
            reports.append((done, total))
            cancel.set()

    with progress.watched(report, cancel), pytest.raises(Cancelled):
        ws.export_source(tmp_path / "out")
    assert reports == [(1, 300)] and len(files_of(tmp_path / "out")) < 300
