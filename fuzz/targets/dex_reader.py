"""The Python reader of DEX, through the outline and smali."""

from fuzz.choosing import choose
from fuzz.samples import dex_files
from jarlab.formats import dexheader
from jarlab.formats.dex import ClassDef, DexFile
from jarlab.formats.dex.declare import declare
from jarlab.sources.outline.printer import Options, print_outline
from jarlab.sources.smali import list_symbol
from jarlab.symbols import Symbol

seeds = dex_files


def run(data):
    header = choose(dexheader.header_offsets(data, "classes.dex"), data)
    numbers = [number for number, name in enumerate(dexheader.class_names(data, header)) if name]
    if not numbers:
        return
    cls = ClassDef(DexFile(data, header), choose(numbers, data[1:]))
    if choose((True, False), data[2:]):
        text = list_symbol(cls, Symbol("any"), {})
    else:
        declaration = declare(cls, lambda name: None)
        text = print_outline(declaration, Options(include_synthetic=True), False, lambda _: declaration)
    assert text.replace("\n", "").isprintable()
