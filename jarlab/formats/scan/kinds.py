"""The small integers that scanners write, and the words that tables show for them."""

NONE = -1

CALL_KINDS = ("static", "virtual", "interface", "special", "dynamic", *["lambda"] * 4)
CALL_STATIC, CALL_VIRTUAL, CALL_INTERFACE, CALL_SPECIAL, CALL_DYNAMIC = range(5)
CALL_LAMBDA = 5
"""Added to one of the first four, which then says how the lambda reaches its implementation."""

FIELD_WRITE = 1
FIELD_STATIC = 2

TYPE_USES = (
    *("extends", "implements", "field", "parameter", "return", "throws", "annotation"),
    *("new", "array", "cast", "instanceof", "literal", "catch", "generic"),
)
USE_EXTENDS, USE_IMPLEMENTS, USE_FIELD, USE_PARAMETER, USE_RETURN, USE_THROWS, USE_ANNOTATION = range(7)
USE_NEW, USE_ARRAY, USE_CAST, USE_INSTANCEOF, USE_LITERAL, USE_CATCH, USE_GENERIC = range(7, 14)

PLACES = ("code", "constant", "annotation", "concat", "switch")
IN_CODE, IN_CONSTANT, IN_ANNOTATION, IN_CONCAT, IN_SWITCH = range(5)

# A value is a tag and two 32-bit words, low and high. Numbers keep their bits. A string's low word is a
# text and so is a class's, which holds its descriptor; an enum's two are its descriptor and its name.
# An array's low word counts the values that follow; an annotation's is its descriptor, and high counts.
VALUE_TYPES = (
    *("int", "long", "float", "double", "bits32", "bits64", "byte", "short", "char", "boolean"),
    *("string", "class", "enum", "array", "annotation", "null", "member"),
)
INT, LONG, FLOAT, DOUBLE, BITS32, BITS64, BYTE, SHORT, CHAR, BOOLEAN = range(10)
STRING, CLASS, ENUM, ARRAY, ANNOTATION, NULL_VALUE, MEMBER = range(10, 17)

DEEPEST_VALUE = 300
"""Values nest by recursion, so whatever the setting says, the stack must hold them."""

# A DEX header lists the first six tables in this order; the other two are found through the map.
STRING_IDS, TYPE_IDS, PROTO_IDS, FIELD_IDS, METHOD_IDS, CLASS_DEFS, CALL_SITES, METHOD_HANDLES = range(8)

RECORD_FLAG = 0x10000
"""Set beside a class's declared access flags where it is a record."""
