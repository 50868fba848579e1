"""The JDK's lib/modules. A real one is too large to fuzz, so the seeds are images of one class."""

import itertools
import struct
import zlib

from fuzz.files import written
from jarlab.formats.containers.jimage import _HASH_MULTIPLIER, JImage, _hash

_STRINGS = b"\0m\0p\0A\0class\0modules\0packages\0zip\0compact-cp\0(L;)V\0/modules\0"
_SLOTS = 31


def seeds():
    # A pool of a shared string, a shared descriptor, a text and a long.
    shared = bytes([23, 0xA0 | _at("A"), 25, 0xC0, _at("(L;)V"), 0xA2, 0xA0 | _at("p"), 0xA0 | _at("A")])
    compact = b"\xca\xfe\xba\xbe\0\0\0\x34\0\6" + shared + b"\1\0\1x\5" + bytes(8)
    contents = [
        (compact, False),
        (_layer("zip", zlib.compress(compact), len(compact)), True),
        (_layer("compact-cp", compact, 38), True),
    ]
    return [_image(*content) for content in contents]


def run(data):
    with JImage(written("modules", data)) as image:
        image.read_class("p/A")
        image.module_of("p/A")
        for module in image.modules():
            image.class_names(module)
            image.read_module_info(module)


def _at(text):
    return _STRINGS.index(b"\0" + text.encode() + b"\0") + 1 if text else 0


def _layer(method, body, size):
    return struct.pack("<IQQI5x", 0xCAFEFAFA, len(body), size, _at(method)) + body


def _image(content, is_compressed):
    """Each location takes 15 bytes, and a directory's content is the locations of its children."""
    resources = [
        ("/m/p/A.class", ("m", "p", "A", "class"), content),
        ("/modules/m", ("modules", "", "m", ""), struct.pack("<I", 0)),
        ("/packages/p", ("packages", "", "p", ""), struct.pack("<II", 0, _at("m"))),
        ("/modules", ("", "", "/modules", ""), struct.pack("<I", 15)),
    ]
    redirects, locations, body = [0] * _SLOTS, b"", b""
    for slot, (path, parts, data) in enumerate(resources):
        redirects[_hash(path.encode(), _HASH_MULTIPLIER) % _SLOTS] = -1 - slot
        values = [*map(_at, parts), len(body), len(data) * (is_compressed and not slot), len(data)]
        locations += bytes(itertools.chain(*((kind << 3, one) for kind, one in enumerate(values, 1)), [0]))
        body += data
    header = struct.pack("<7I", 0xCAFEDADA, 1 << 16, 0, len(resources), _SLOTS, len(locations), len(_STRINGS))
    return (
        header
        + struct.pack(f"<{2 * _SLOTS}i", *redirects, *range(0, 15 * _SLOTS, 15))
        + locations
        + _STRINGS
        + body
    )
