"""The class files and DEX files that several targets start from."""

import tempfile
from pathlib import Path


def class_files():
    from tests.support.handmade import Handmade, u2
    from tests.support.reading import shop_files
    from tests.support.zoo import zoo_files

    odd = Handmade()
    constant = odd.dynamic("d", "I", [odd.string("\0\ud800é"), odd.constant(6, bytes(8))])
    # wide iload, wide iinc, jsr, ret and ldc_w, which javac does not write for these fixtures.
    code = b"\xc4\x15\1\0\xc4\x84\1\0\xfc\x18\xa8\0\3\xa9\1\x13" + u2(constant) + b"\xb1"
    odd.method("m", "()V", odd.code(code))
    return [*shop_files("-g").values(), *zoo_files().values(), bytes(odd)]


def dex_files():
    from tests.support.dex import assemble, container
    from tests.support.dex_samples import SAMPLES
    from tests.support.smali import every_opcode_dex, shop_dex

    return [shop_dex(), every_opcode_dex(), *map(assemble, SAMPLES), container(assemble(SAMPLES[1:]), 1, 2)]


def app_entries():
    """Those of a small app, as an APK has them and as a bundle does."""
    from tests.analysis.android.conftest import SHOP_FILES, SHOP_MANIFEST
    from tests.support.android import as_module, entries_of, link

    with tempfile.TemporaryDirectory() as folder:
        apk = link(Path(folder), SHOP_MANIFEST, SHOP_FILES)
        return entries_of(apk) | as_module(apk, Path(folder)) | {"source.xml": SHOP_MANIFEST.encode()}
