"""Zips: the directory, each entry by the careful path and by the compiled one, and the archives within."""

import io
import re
import struct
import zipfile
from contextlib import closing

from fuzz.choosing import choose
from fuzz.files import written
from jarlab.formats.containers.base import Container
from jarlab.formats.containers.zip import Zip
from jarlab.formats.containers.zipdirectory import CENTRAL_SIGNATURE, END_SIGNATURE
from jarlab.index.classpath import ClassPath

SANITIZED = True


def seeds():
    def packed(entries, method=zipfile.ZIP_DEFLATED):
        return make_jar(io.BytesIO(), entries, method).getvalue()

    from tests.support.programs import make_jar

    manifest = (
        "Manifest-Version: 1.0\r\nMulti-Release: true\r\nClass-Path: a\r\n b\r\n\r\nName: a\r\nA: b\r\n"
    )
    entries = {"META-INF/MANIFEST.MF": manifest, "é/A.class": "ab" * 40, "META-INF/versions/9/B.class": ""}
    plain, stored = packed(entries), packed(entries, zipfile.ZIP_STORED)
    boot = packed({"BOOT-INF/lib/a.jar": plain, "BOOT-INF/classes/A.class": "a"}, zipfile.ZIP_STORED)
    app = packed({"AndroidManifest.xml": "", "classes.dex": "dex\n035\0", "classes2.dex": ""})
    return [
        plain,
        stored,
        boot,
        app,
        b"#!/bin/sh\n" + plain,
        b"JM\1\0" + stored,
        _zip64(packed({"a": "b" * 9})),
    ]


def _zip64(data):
    """The same zip of one entry, with its numbers in the Zip64 records."""
    start, end = data.index(CENTRAL_SIGNATURE), data.index(END_SIGNATURE)
    record = bytearray(data[start:end])
    packed, size = struct.unpack_from("<II", record, 20)
    record[20:28], record[42:46], record[30] = b"\xff" * 8, b"\xff" * 4, 28
    record += struct.pack("<HH3Q", 1, 24, size, packed, 0)
    end64 = struct.pack("<4sQ12x4Q", b"PK\6\6", 44, 1, 1, len(record), start)
    locator = struct.pack("<4s4xQI", b"PK\6\7", start + len(record), 1)
    return data[:start] + record + end64 + locator + END_SIGNATURE + bytes(4) + b"\xff" * 12 + bytes(2)


def run(data):
    data = choose((bytes, _with_equal_sizes), data)(data)
    with closing(ClassPath(written("a.jar", data))) as classpath:
        for archive in classpath.archives:
            archive.names_by_path()
            container, indices = archive.container, range(len(archive.container.names))
            if isinstance(container, Zip):
                careful = Container.read_batch(container, indices)
                assert _entries(container.read_batch(indices)) == _entries(careful)


def _with_equal_sizes(data):
    """An entry is only copied as it is where its two sizes agree, and chance rarely changes both alike."""
    return re.sub(rb"(?s)(PK\x01\x02.{16})(.{4}).{4}", rb"\1\2\2", data)


def _entries(batch):
    spans = zip(batch.starts, batch.ends, strict=True)
    return [bytes(batch.data[start:end]) for start, end in spans], set(batch.failures)
