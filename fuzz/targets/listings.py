"""The listing of a method, as a user hands it back to be assembled."""

import json

from fuzz.choosing import stretched
from fuzz.samples import class_files
from jarlab.editing.patching.listing import is_listing, read_listing
from jarlab.formats.classfile import ClassFile
from jarlab.sources.listing.printer import list_member

_BY_HAND = r"""
top: ldc "a\n\u00e9\177" // A comment.
ldc2_w -0x10L
ldc NaN(0x7fc00001)f
ldc 1.5e3d
ldc methodtype (I)V
ldc handle getstatic "a b".c:I
newarray int
multianewarray [[I 2
3: goto_w L3
.catchall from top to L3 using top
.var 1 "x y":J from top to L3
"""


def seeds():
    classes = [ClassFile(data) for data in class_files()]
    listings = [list_member(parsed, method) for parsed in classes for method in parsed.methods]
    return [text.encode() for text in (*listings, _BY_HAND)]


def run(data):
    text = stretched(data).decode(errors="surrogateescape")
    is_listing(text)
    json.dumps(read_listing(text).to_json(), allow_nan=False)
