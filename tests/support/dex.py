"""DEX fixtures, assembled by smali, and baksmali's view of real ones."""

import hashlib
import shutil
import struct
import tempfile
import zipfile
import zlib
from pathlib import Path

from filelock import FileLock

from tests.support.downloads import CACHE
from tests.support.programs import require, run

_PACKAGE = "smali and baksmali (Debian: libsmali-java)"


def assemble(classes, api=28):
    """One DEX from smali texts, a class each. `api` decides its version: 15 gives 035, and 28 gives 039."""
    texts = [classes] if isinstance(classes, str) else list(classes)
    smali = require("smali", _PACKAGE)
    key = hashlib.sha256(repr((texts, api)).encode()).hexdigest()[:20]
    path = CACHE / "dex" / f"{key}.dex"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            for number, text in enumerate(texts):
                Path(folder, f"{number}.smali").write_text(text, encoding="utf-8")
            made = Path(folder, "classes.dex")
            # It exits with 0 whatever happens, so only the missing file tells of a mistake.
            output = run(smali, "assemble", "--api", api, "--jobs", 1, "--output", made, folder)
            assert made.exists(), f"smali refused the text. {output}"
            made.replace(path)
    return path.read_bytes()


def simple_class(name, body="return-void", superclass="java.lang.Object"):
    """Smali for a class with one method, `static void run()`, which has four registers."""
    return (
        f".class public L{name.replace('.', '/')};\n.super L{superclass.replace('.', '/')};\n"
        f".method public static run()V\n.registers 4\n{body}\nreturn-void\n.end method\n"
    )


def signed(data):
    """With the signature and the checksum made right."""
    data = bytearray(data)
    data[12:32] = hashlib.sha1(data[32:]).digest()
    data[8:12] = struct.pack("<I", zlib.adler32(data[12:]))
    return bytes(data)


def with_version(data, version):
    return data[:4] + b"%03d" % version + data[7:]


def container(dex, *counts):
    """A 041 container whose DEX files take that many of `dex`'s classes each, and share all else.

    smali cannot write one. The longer header takes the place of the string ids, so those move to the end.
    """
    data = bytearray(with_version(dex, 41))
    header = bytearray(data[:0x70]) + bytes(8)
    strings, old = struct.unpack_from("<2I", header, 0x38)
    data += bytes(-len(data) % 4)
    struct.pack_into("<I", header, 0x3C, len(data))
    data += dex[old : old + 4 * strings]
    starts = [0, *range(len(data), len(data) + 0x78 * (len(counts) - 1), 0x78)]
    size = len(data) + 0x78 * (len(counts) - 1)
    (class_defs,) = struct.unpack_from("<I", header, 0x64)
    for start, end, count in zip(starts, [*starts[1:], size], counts, strict=True):
        struct.pack_into("<2I", header, 0x20, end - start, 0x78)
        struct.pack_into("<6I", header, 0x60, count, class_defs, 0, 0, size, start)
        data[start : start + 0x78] = header
        class_defs += 32 * count
    return bytes(data)


def baksmali(app):
    """A folder with a folder of smali for each DEX of the APK, with code offsets. It is kept between runs."""
    program = require("baksmali", _PACKAGE)
    folder = CACHE / "smali" / hashlib.sha256(Path(app).read_bytes()).hexdigest()[:20]
    folder.parent.mkdir(exist_ok=True)
    with FileLock(folder.with_suffix(".lock")), zipfile.ZipFile(app) as archive:
        if not folder.exists():
            partial = folder.with_suffix(".part")
            shutil.rmtree(partial, ignore_errors=True)
            for name in archive.namelist():
                if name.endswith(".dex") and "/" not in name:
                    options = ("--code-offsets", "--accessor-comments", "false")
                    run(program, "disassemble", *options, "--output", partial / name, f"{app}/{name}")
            partial.replace(folder)
    return folder
