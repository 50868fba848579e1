"""The rows of two real apps equal what baksmali and androguard read in them."""

import json
import re
import zipfile
from collections import Counter, defaultdict

import pytest

import jarlab
from jarlab.formats import descriptors, mutf8
from tests.support.dex import baksmali
from tests.support.downloads import API_DEMOS, APPIUM_SETTINGS, apk

CALL_KINDS = {"super": "special", "direct": "special"}
TYPE_USES = {"const-class": "literal", "check-cast": "cast", "instance-of": "instanceof"}
TYPE_USES |= {"new-instance": "new", "new-array": "array", "filled-new-array": "array"}
NOT_ACCESS = {"constructor", "interface", "annotation"}


@pytest.fixture(scope="module", params=[API_DEMOS, APPIUM_SETTINGS])
def app(request):
    with jarlab.open(apk(request.param)) as ws:
        yield ws, apk(request.param)


def rows(ws, table, columns, where="true"):
    from jarlab.analysis.sql import run_sql

    found = run_sql(ws.snapshot, f"select {columns} from {table} where {where}")
    return Counter(zip(*(column.to_pylist() for column in found.columns), strict=True))


def member_id(reference):
    owner, _, member = reference.partition("->")
    return f"{descriptors.class_name(owner)}.{member}"


def unquoted(literal):
    text = json.loads(re.sub(r"\\(.)", lambda found: "'" if found[1] == "'" else found[0], literal))
    return mutf8.shown(text)


def integer(literal):
    return str(int(literal.rstrip("Lts"), 16))


def access(words):
    return frozenset(word.removeprefix("declared-") for word in words if word not in NOT_ACCESS)


class Smali:
    """Rows, from baksmali's text."""

    def __init__(self, folder):
        self.rows = defaultdict(Counter)
        for entry in sorted(folder.iterdir(), key=lambda entry: (len(entry.name), entry.name)):
            for path in entry.rglob("*.smali"):
                self.read_class(path.read_text(encoding="utf-8"), entry.name)

    def add(self, table, *row):
        self.rows[table][row] += 1

    def read_class(self, text, entry):
        self.owner = descriptors.class_name(re.search(r"^\.class .*?(\S+)$", text, re.M)[1])
        self.add("copies", self.owner, entry)
        superclass = descriptors.class_name(re.search(r"^\.super (.*)", text, re.M)[1])
        source = re.search(r"^\.source (.*)", text, re.M)
        interfaces = " ".join(map(descriptors.class_name, re.findall(r"^\.implements (.*)", text, re.M)))
        self.add("classes", self.owner, superclass, interfaces, source and unquoted(source[1]))
        for visibility, kind in re.findall(r"^ *\.annotation (build|runtime) (.*)", text, re.M):
            self.add("annotations", self.owner, descriptors.java_type(kind), visibility == "runtime")
        for head, value in re.findall(r"^\.field (.*?)(?: = (.*))?$", text, re.M):
            *words, field = head.split()
            self.add("fields", f"{self.owner}.{field}", access(words))
            if value.startswith('"'):
                self.add("values", f"{self.owner}.{field}", unquoted(value))
            elif re.fullmatch(r"-?0x\w+", value) and integer(value) != "0":
                self.add("values", f"{self.owner}.{field}", integer(value))
        for head, body in re.findall(r"^\.method (.*?)\n(.*?)^\.end method", text, re.M | re.S):
            *words, method = head.split()
            self.add("methods", f"{self.owner}.{method}", access(words))
            self.read_method(f"{self.owner}.{method}", body)

    def read_method(self, method, body):
        offset = line = None
        for thrown in re.findall(r"Ldalvik/annotation/Throws;(.*?)\.end", body, re.S):
            for name in re.findall(r"L\S+;", thrown):
                self.add("declared types", method, descriptors.class_name(name), "throws")
        for text in map(str.strip, body.split("\n")):
            if text.startswith("#@"):
                offset = int(text[2:], 16)
            elif text.startswith(".line "):
                line = int(text[6:])
            elif text.startswith(".catch "):
                self.add("declared types", method, descriptors.class_name(text.split()[1]), "catch")
            elif text[:1].islower() and " = " not in text.partition('"')[0]:
                self.read_instruction(text, body, (method, offset, line))

    def read_instruction(self, text, body, place):
        opcode = text.split()[0]
        stem, last = opcode.partition("/")[0], text.partition("  #")[0].split()[-1]
        if stem.startswith("invoke-"):
            self.add("calls", *place, member_id(last), CALL_KINDS.get(stem[7:], stem[7:]))
        elif stem[:4] in ("iget", "iput", "sget", "sput"):
            self.add("field_refs", *place, member_id(last), stem[1:4] == "put")
        elif stem == "const-string":
            self.add("strings", *place, unquoted(text[text.index('"') :]))
        elif stem in TYPE_USES:
            if last.endswith(";"):
                self.add("types", *place, descriptors.class_name(last.lstrip("[")), TYPE_USES[stem])
        elif stem.startswith("const") or "/lit" in opcode or opcode == "rsub-int":
            self.add("numbers", *place, integer(last), "bits64" if "wide" in stem else "bits32")
        elif stem in ("packed-switch", "sparse-switch", "fill-array-data"):
            head, *items = re.search(rf"^ *{last}\n *(\..*?)\n *\.end", body, re.M | re.S)[1].split("\n")
            self.read_payload(head.split(), [item.split()[0] for item in items], body, place)

    def read_payload(self, head, items, body, place):
        if head[0] == ".packed-switch":
            following = re.search(rf"#@{place[1] + 3:x}\n((?: *[:.].*\n)*)", body)[1].split()
            keys = enumerate(items, int(head[1], 16))
            items = [hex(key) for key, label in keys if label not in following]
        for item in items:
            self.add("numbers", *place, integer(item), "bits64" if head == [".array-data", "8"] else "bits32")


def test_rows_equal_baksmalis(app):
    ws, path = app
    theirs = Smali(baksmali(path)).rows
    place = 'member, "offset", line'

    def members(table):
        return Counter(
            (name, frozenset(words.split())) for name, words in rows(ws, table, "id, access").elements()
        )

    valued = "value <> '0' and descriptor in ('I', 'J', 'S', 'B') or descriptor = 'Ljava/lang/String;'"
    ours = {
        "copies": rows(ws, "class_copies", "name, entry"),
        "classes": rows(ws, "classes", "name, superclass, array_to_string(interfaces, ' '), source_file"),
        "methods": members("methods"),
        "fields": members("fields"),
        "values": rows(ws, "fields", "id, value", f"value is not null and ({valued})"),
        "annotations": rows(ws, "annotations", "owner, type, visible"),
        "calls": rows(ws, "calls", 'caller, "offset", line, callee, kind'),
        "field_refs": rows(ws, "field_refs", 'method, "offset", line, field, write'),
        "strings": rows(ws, "strings", f"{place}, value", "kind = 'code'"),
        "numbers": rows(ws, "numbers", f"{place}, value, type", "kind in ('code', 'switch')"),
        "types": rows(ws, "type_refs", f"{place}, type, kind", f"kind in {tuple(TYPE_USES.values())}"),
        "declared types": rows(ws, "type_refs", "member, type, kind", "kind in ('throws', 'catch')"),
    }
    assert len(ws.problems) == 0
    for table, found in ours.items():
        assert len(found) > 1000, table
        assert (table, list(found - theirs[table])[:3], list(theirs[table] - found)[:3]) == (table, [], [])


def test_rows_equal_androguards(app):
    """Its cross-references are sets made from these instructions, and take several times as long."""
    from androguard.core.dex import DEX
    from loguru import logger

    logger.disable("androguard")
    ws, path = app
    theirs = defaultdict(Counter)

    def spelled(owner, name, descriptor):
        return f"{descriptors.class_name(owner)}.{name}{descriptor.replace(' ', '')}"

    with zipfile.ZipFile(path) as archive:
        for file in ws.snapshot.dex_files:
            dex = DEX(archive.read(file.location.name))
            theirs["classes"].update((descriptors.class_name(name),) for name in dex.get_classes_names())
            for method in dex.get_encoded_methods():
                caller = spelled(method.get_class_name(), method.get_name(), method.get_descriptor())
                size = method.get_code().insns_size if method.get_code() else 0
                theirs["methods"][caller, file.file_id, method.get_method_idx(), size] += 1
                for at, instruction in method.get_instructions_idx():
                    opcode = instruction.get_op_value()
                    if 0x6E <= opcode <= 0x78:
                        owner, name, proto = dex.get_cm_method(instruction.get_ref_kind())
                        theirs["calls"][caller, at // 2, spelled(owner, name, "".join(proto))] += 1
                    elif 0x52 <= opcode <= 0x6D:
                        owner, kind, name = dex.get_cm_field(instruction.get_ref_kind())
                        theirs["field_refs"][caller, at // 2, spelled(owner, name, f":{kind}")] += 1
                    elif opcode in (0x1A, 0x1B):
                        value = mutf8.shown(dex.get_cm_string(instruction.get_ref_kind()))
                        theirs["strings"][caller, at // 2, value] += 1
    ours = {
        "classes": rows(ws, "classes", "name"),
        "methods": rows(ws, "methods", "id, file_id, method_idx, code_size"),
        "calls": rows(ws, "calls", 'caller, "offset", callee'),
        "field_refs": rows(ws, "field_refs", 'method, "offset", field'),
        "strings": rows(ws, "strings", 'member, "offset", value', "kind = 'code'"),
    }
    for table, found in ours.items():
        assert len(found) > 1000, table
        assert (table, list(found - theirs[table])[:3], list(theirs[table] - found)[:3]) == (table, [], [])
