"""Damage to any part that is not code gives a `BadResource`, or text that is still well-formed."""

import os
import random
from contextlib import suppress
from xml.parsers import expat

import pytest

from jarlab.formats.android.arsc import read_arsc
from jarlab.formats.android.jni import jni_exports
from jarlab.formats.android.model import BadResource
from jarlab.formats.android.proto import read_proto_table
from jarlab.formats.android.resources import Resources
from jarlab.formats.android.signing import jar_signers
from jarlab.formats.android.xml import read_xml, xml_text
from tests.support.android import as_module, entries_of, native_library
from tests.support.downloads import API_DEMOS, apk
from tests.support.programs import make_jar

ROUNDS = int(os.environ.get("MUTATIONS", "300"))


def mutants(data, rounds=ROUNDS):
    chance = random.Random(len(data))
    for _ in range(rounds):
        changed = bytearray(data)
        for _ in range(chance.choice([1, 1, 3, 10])):
            at = chance.randrange(len(data))
            patch = chance.choice(
                [b"\0", b"\xff\xff\xff\xff", b"\x80", chance.randbytes(1), chance.randbytes(2)]
            )
            changed[at : at + len(patch)] = patch
        yield bytes(changed[: chance.randrange(len(data))] if chance.random() < 0.05 else changed)


def survivors(data, read):
    count = 0
    for mutant in mutants(data):
        with suppress(BadResource):
            read(mutant)
            count += 1
    return count


@pytest.fixture(scope="module")
def forms(shop_apk, shop_source, tmp_path_factory):
    module = as_module(shop_apk, tmp_path_factory.mktemp("forms"))
    return entries_of(shop_apk) | module | {"source": shop_source["AndroidManifest.xml"].encode()}


@pytest.mark.parametrize("entry", ["AndroidManifest.xml", "base/manifest/AndroidManifest.xml", "source"])
def test_xml(forms, entry):
    def read(data):
        expat.ParserCreate(namespace_separator="\1").Parse(xml_text(read_xml(data), Resources()), True)

    assert 0 < survivors(forms[entry], read) < ROUNDS


@pytest.mark.parametrize(
    ("entry", "reader"), [("resources.arsc", read_arsc), ("base/resources.pb", read_proto_table)]
)
def test_tables(forms, entry, reader, capfd):
    def read(data):
        found = reader(data).resources
        "".join(map(Resources(found).content, found)).encode()

    assert 0 < survivors(forms[entry], read) < ROUNDS
    assert capfd.readouterr() == ("", "")


def test_signatures():
    assert 0 < survivors(entries_of(apk(API_DEMOS))["META-INF/CERT.RSA"], jar_signers) < ROUNDS


def test_libraries(tmp_path):
    assert 0 < survivors(native_library(tmp_path, "void Java_a_b() {}"), jni_exports) < ROUNDS


def test_the_tables_of_a_damaged_app_always_build(opened, shop_apk, tmp_path):
    entries, problems = entries_of(shop_apk), 0
    damaged = (mutants(entries[name], ROUNDS // 6) for name in ("AndroidManifest.xml", "resources.arsc"))
    for number, (manifest, table) in enumerate(zip(*damaged, strict=True)):
        path = make_jar(
            tmp_path / f"{number}.apk", {"AndroidManifest.xml": manifest, "resources.arsc": table}
        )
        with opened(path) as ws:
            for name in ("components", "permissions", "resources", "resource_refs"):
                ws.arrow(name).validate(full=True)
            problems += len(ws.arrow("problems"))
    assert problems
