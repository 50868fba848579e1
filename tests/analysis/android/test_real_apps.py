"""Both real apps against `aapt2 dump`, and against their own protobuf form."""

import json
import re
from xml.etree import ElementTree

import pytest

import jarlab
from jarlab.formats.android.framework import attribute_ids
from jarlab.sources.resources import entry_text
from tests.support.android import aapt2, all_but_archive, as_module, rows
from tests.support.downloads import API_DEMOS, APPIUM_SETTINGS, apk
from tests.support.programs import make_jar

VARIANT = re.compile(r"^ {6}\(([^)\n]*)\) (.*?)(?=^ {6}\(|^ {2}type |\Z)", re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module", params=[API_DEMOS, APPIUM_SETTINGS])
def app(request):
    with jarlab.open(apk(request.param)) as ws:
        yield apk(request.param), ws


def test_resources_equal_aapt(app):
    path, ws = app
    dumped = {}
    for block in aapt2("dump", "resources", path).split("\n    resource ")[1:]:
        number, name = block.split()[:2]
        for config, value in VARIANT.findall(block):
            dumped[number, *name.split("/"), config] = value.removesuffix("\n").replace("\n      ", "\n")
    ours = {row[:4]: row[4] for row in rows(ws, "resources", "hex_id", "type", "name", "config", "value")}
    assert ours.keys() == dumped.keys() and len(ours) > 1000
    assert [(key, ours[key], value) for key, value in dumped.items() if not agrees(ours[key], value)] == []


def agrees(ours, theirs):
    if theirs.startswith(('"', "(styled string)")):
        # aapt2 indents the lines of a string that are not empty.
        return f'"{ours}"' in theirs
    if counted := re.match(r"\((?:array|style|plurals)\) size=(\d+)", theirs):
        return len([item for item in json.loads(ours) if item != "parent"]) == int(counted[1])
    if formats := re.match(r"\(attr\) type=(\S+)", theirs):
        return formats[1] == "any" or set(json.loads(ours)["format"].split("|")) == set(formats[1].split("|"))
    if number := re.fullmatch(r"(-?[\d.]+)(px|dp|sp|%|%p|)", theirs):
        # aapt2 prints a fraction unscaled, and takes the 24 bits of a negative size for unsigned.
        printed = float(number[1]) - (1 << 24 if float(number[1]) >= 1 << 23 and number[2] else 0)
        scale = 100 if "%" in number[2] else 1
        return float(ours.removesuffix(number[2])) == pytest.approx(printed * scale, abs=1e-3)
    if re.fullmatch(r"[@?]0x01\w+", theirs):
        return ours == theirs or ours.startswith(f"{theirs[0]}android:")
    if theirs.startswith("0x"):
        return int(ours, 0) == int(theirs, 0)
    return theirs in (ours, f"(id){ours}") or theirs.startswith(f"(file) {ours}")


def test_the_manifest_equals_aapt(app):
    path, ws = app
    ids = {
        f"@{kind}/{name}": f"@{number}"
        for number, kind, name in rows(ws, "resources", "hex_id", "type", "name")
    }
    ours = []
    for element in ElementTree.fromstring(ws.manifest).iter():
        ours.append((element.tag, None))
        ours += [(name.rpartition("}")[2], ids.get(value, value)) for name, value in element.attrib.items()]
    dump = aapt2("dump", "xmltree", "--file", "AndroidManifest.xml", path)
    theirs = re.findall(
        r'^ *(?:E: (\S+)|A: (?:\S+:)?(\w+)(?:\((\w+)\))?=(?:"(.*)" \(Raw|(\S+)))', dump, re.MULTILINE
    )
    assert len(ours) == len(theirs) > 100
    for (name, value), (tag, attribute, number, text, typed) in zip(ours, theirs, strict=True):
        assert name == (tag or attribute)
        assert not number or attribute_ids()[name] == int(number, 16)
        assert tag or (agrees(value, typed) if typed else value == text), (name, value, text, typed)


def test_permissions_and_the_launcher_equal_aapt(app):
    path, ws = app
    badging = aapt2("dump", "permissions", path)
    requested = ws.permissions[ws.permissions.kind == "requested"]
    assert set(requested.name) == set(re.findall(r"uses-permission\S*: name='([^']+)'", badging))
    launchers = ws.components[ws.components.intent_filters.str.contains("category.LAUNCHER")]
    assert set(re.findall(r"launchable-activity: name='([^']+)'", aapt2("dump", "badging", path))) == set(
        launchers.name
    )
    assert ws.problems.empty


def test_the_bundle_form_reads_the_same(app, opened, tmp_path):
    path, ws = app
    entries = {
        name: data for name, data in as_module(path, tmp_path).items() if name.endswith((".xml", ".pb"))
    }
    bundle = opened(make_jar(tmp_path / "app.aab", entries))
    for table in ("components", "permissions", "resources"):
        assert all_but_archive(bundle, table) == all_but_archive(ws, table)

    def text(workspace, name):
        return entry_text(workspace.snapshot, workspace.snapshot.classpath.entry(name)).content

    layouts = [name for name in entries if name.startswith("base/res/") and "/raw/" not in name]
    assert len(layouts) > 20
    for name in layouts:
        assert ElementTree.canonicalize(text(bundle, name)) == ElementTree.canonicalize(text(ws, name[5:])), (
            name
        )
