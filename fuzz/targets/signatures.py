"""Generic signatures and descriptors. The quick way to a signature's classes must agree with the tree."""

from contextlib import suppress

from fuzz.choosing import stretched
from jarlab.errors import BadClass
from jarlab.formats import descriptors, mutf8, signatures


def seeds():
    return [
        b"<T:Ljava/lang/Object;:La/B<TT;>;U::La/C;>La/D<[TT;*>;La/E;",
        b"<X:La/B;>([[ILa/C<+TX;-La/D;>.E<TX;>;J)La/F<La/G<[La/H;>;>;^TX;^La/I;",
        b"La<La<La<La<La<Lb;>;>;>;>;>;",
        b"(BCDFIJSZ[La/B;)V",
        b"[La/\xc3\xa9\xed\xa0\x80\xc0\x80;",
    ]


def run(data):
    text = mutf8.decode(stretched(data))
    for parse in (signatures.parse_field, signatures.parse_class, signatures.parse_method):
        with suppress(BadClass):
            parse(text)
    assert signatures.erased_classes(text) == signatures._erased_from_tree(text)
    types = [text] if descriptors.is_field_descriptor(text) else []
    if descriptors.is_method_descriptor(text):
        parameters, result = descriptors.split_method(text)
        assert f"({''.join(parameters)}){result}" == text
        types = [*parameters, result]
    for one in types:
        signatures.descriptor_type(one)
        descriptors.java_type(one)
        descriptors.class_name(one)
