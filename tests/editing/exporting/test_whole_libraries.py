"""Real libraries renamed from end to end, with the JVM and ProGuard as judges."""

import pytest

import jarlab
from tests.support.downloads import COMMONS_LANG, GUAVA, artifact
from tests.support.programs import java, javac
from tests.support.remapping import (
    ASM_ALL,
    FAILURE_ACCESS,
    FIXTURES,
    classes_in,
    joined,
    oracle,
    proguard,
    rename_everything,
)

NAMING_COLUMNS = {
    "classes": ["name", "kind", "superclass", "interfaces"],
    "methods": ["id"],
    "fields": ["id"],
    "calls": ["caller", "callee", "kind"],
    "field_refs": ["method", "field", "write"],
    "annotations": ["target", "type", "values"],
}


def rows(ws, table):
    """In an order of their own, since ProGuard sorts members and interfaces."""
    found = ws.arrow(table).select(NAMING_COLUMNS[table]).to_pylist()
    return sorted(str([sorted(v) if isinstance(v, list) else v for v in row.values()]) for row in found)


def test_guava_and_commons_lang_verify_and_run_with_every_name_changed(tmp_path):
    libraries, helper = [artifact(GUAVA), artifact(COMMONS_LANG)], artifact(FAILURE_ACCESS)
    program = javac(FIXTURES / "client", tmp_path / "client", class_path=libraries)
    with jarlab.open([program, *libraries], libs=[helper]) as ws:
        before = {table: set(ws.arrow(table)["id"].to_pylist()) for table in ("methods", "fields")}
        result = rename_everything(ws)
        with pytest.warns(UserWarning, match="merged"):
            out = ws.export_jar(tmp_path / "renamed.jar")
        with jarlab.open(out) as reopened:
            assert all(rows(reopened, table) == rows(ws, table) for table in NAMING_COLUMNS)
    members = {symbol for ids in before.values() for symbol in ids if ".<" not in symbol}
    classes = classes_in(out)

    assert members <= {*result.renamed, *result.skipped}
    assert len(result.renamed) > 3 * len(result.skipped)
    assert all(name.startswith("x/") for name in classes)
    assert oracle("Verify", out, helper, libraries=ASM_ALL) == f"verified {len(classes)}\n"
    assert java("-cp", joined(out, helper), "x.demo.ReportX") == java(
        "-cp", joined(program, *libraries, helper), "demo.Report"
    )


def test_a_reversed_proguard_mapping_gives_back_every_name(tmp_path):
    original = artifact(COMMONS_LANG)
    rules = (
        "-dontshrink",
        "-dontoptimize",
        "-keepattributes *",
        "-repackageclasses o",
        "-overloadaggressively",
    )
    enums = "-keepclassmembers enum * { ** values(); ** valueOf(java.lang.String); }"
    obfuscated, mapping = proguard(original, tmp_path, *rules, enums, "-keep class **.JavaVersion")
    with jarlab.open(original) as expected, jarlab.open(obfuscated) as ws:
        assert len(set(ws.classes.name) & set(expected.classes.name)) < 30
        result = ws.apply_mappings(mapping, reverse=True)

        assert (result.skipped, result.notices) == ({}, [])
        for table in NAMING_COLUMNS:
            assert rows(ws, table) == rows(expected, table), table
        out = ws.export_jar(tmp_path / "readable.jar")
    assert oracle("Verify", out, libraries=ASM_ALL) == f"verified {len(classes_in(original))}\n"
