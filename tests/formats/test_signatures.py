import pytest

from jarlab.errors import BadClass
from jarlab.formats import signatures
from jarlab.formats.signatures import ArrayType, BaseType, ClassType, TypeParameter, TypeVariable, Wildcard


def test_a_method_signature_becomes_a_tree():
    parsed = signatures.parse_method("<T::La/B;:La/C;>([[ILa/Map<*-TT;>.Entry<[TT;>;)V^TT;")

    variable = TypeVariable("T")
    outer = ClassType("a.Map", (Wildcard(), Wildcard("super", variable)))
    assert parsed.type_parameters == (TypeParameter("T", (ClassType("a.B"), ClassType("a.C"))),)
    assert parsed.parameters == (
        ArrayType(BaseType("int"), 2),
        ClassType("a.Map$Entry", (ArrayType(variable, 1),), outer),
    )
    assert (parsed.result, parsed.throws) == (BaseType("void"), (variable,))


@pytest.mark.parametrize(
    "text",
    ["", "L", "La", "La<", "La<>", "La;x", "TT", "[", "<", "(", "La<" * 9000, "La" + ".b" * 9000 + ";"],
    ids=lambda text: text[:12],
)
@pytest.mark.parametrize("parse", [signatures.parse_field, signatures.parse_class, signatures.parse_method])
def test_a_malformed_signature_is_refused(parse, text):
    with pytest.raises(BadClass, match="The signature"):
        parse(text)
