import pytest

import jarlab
from tests.support.programs import JAVA_SOURCES, javac

HEAR_CAT = "zoo.Zoo.hear(Lzoo/Zoo$Cat;)Ljava/lang/String;"
LAUNCH = "zoo.Zoo.launch([Ljava/lang/String;)V"
LINE = (JAVA_SOURCES / "tables/zoo/Zoo.java").read_text("utf-8").split("\n").index(
    "        return cat.sound();"
) + 1

SPELLINGS = {
    "zoo.Zoo$Cat": [
        *("zoo/Zoo$Cat", "Lzoo/Zoo$Cat;", "zoo/Zoo$Cat.class", "BOOT-INF/classes/zoo/Zoo$Cat.class"),
        *("zoo.Zoo.Cat", "Zoo.Cat", "Zoo$Cat", "Cat", " Cat\n"),
        *("zoo/Zoo$Cat.smali", ".Zoo$Cat", "com.acme/zoo.Zoo$Cat"),
    ],
    HEAR_CAT: [
        *("Zoo.hear(Cat)", "Zoo#hear(zoo.Zoo.Cat cat)", "Zoo.hear(Lzoo/Zoo$Cat;)", "hear(Cat)"),
        "Lzoo/Zoo;->hear(Lzoo/Zoo$Cat;)Ljava/lang/String;",
        "Lzoo/Zoo; hear (Lzoo/Zoo$Cat;)Ljava/lang/String;",
        *("zoo.Zoo.hear(zoo.Zoo$Cat):java.lang.String", "zoo.Zoo.hear(Cat) String"),
        "<zoo.Zoo: java.lang.String hear(zoo.Zoo$Cat)>",
        "// Method zoo/Zoo.hear:(Lzoo/Zoo$Cat;)Ljava/lang/String;",
        "public static java.lang.String zoo.Zoo.hear(zoo.Zoo$Cat) throws java.io.IOException",
        "'java.lang.String zoo.Zoo.hear(zoo.Zoo$Cat)'",
        f"\tat zoo.Zoo.hear(Zoo.java:{LINE})",
        f"at app//zoo.Zoo.hear(Zoo.java:{LINE}) ~[zoo.jar:1.0]",
    ],
    LAUNCH: [
        "Zoo#launch",
        "Zoo::launch",
        "launch",
        "Zoo.launch(final String... command)",
        "at zoo.Zoo.launch(Unknown Source)",
    ],
    "zoo.Zoo.cats:Ljava/util/List;": [
        *("Zoo.cats", "Zoo#cats", "Lzoo/Zoo;->cats:Ljava/util/List;"),
        *("Lzoo/Zoo;->cats Ljava/util/List;", "<zoo.Zoo: java.util.List cats>"),
        *("Field zoo/Zoo.cats:Ljava/util/List;", "zoo/Zoo.cats Ljava/util/List;"),
    ],
    "zoo.other.Strays": ["zoo.other/.Strays", ".other.Strays"],
    "java.lang.String.substring(II)Ljava/lang/String;": [
        "Ljava/lang/String;->substring(I I)Ljava/lang/String;"
    ],
    "zoo.Zoo$Lion.<init>()V": [
        "Lion()",
        "Lion#<init>",
        "Lion.Lion",
        "Lion::new",
        'zoo/Zoo$Lion."<init>":()V',
    ],
    "zoo.Zoo$Animal.sleep()V": ["Zoo.Dog#sleep"],
    "zoo.Zoo$Animal.compareTo(Lzoo/Zoo$Animal;)I": ["Animal#compareTo"],
    "java.util.Map$Entry": ["java.util.Map.Entry"],
    "java.lang.Runtime.exec([Ljava/lang/String;)Ljava/lang/Process;": ["Runtime.exec(String[])"],
    "java.util.ArrayList.addAll(Ljava/util/Collection;)Z": [
        "ArrayList.addAll(Collection<? extends Map<K, V>>)"
    ],
}


@pytest.mark.parametrize("scanned", [False, True])
@pytest.mark.parametrize("symbol", SPELLINGS)
def test_spellings(zoo_jar, symbol, scanned):
    for text in [symbol, *SPELLINGS[symbol]]:
        with jarlab.open(zoo_jar) as ws:
            if scanned:
                ws.arrow("classes")
            assert ws.resolve(text) == symbol, text


def test_every_id_in_the_tables_resolves_to_itself(zoo):
    ids = [*zoo.classes.name, *zoo.methods.id, *zoo.fields.id, *zoo.edges.callee]
    assert [zoo.resolve(one) for one in ids] == ids


@pytest.mark.parametrize(
    ("text", "code", "named"),
    [
        ("Dog", "AMBIGUOUS", ["zoo.Zoo$Dog", "zoo.other.Strays$Dog"]),
        ("Zoo#hear", "AMBIGUOUS", [HEAR_CAT, "hear(Lzoo/Zoo$Animal;)"]),
        ("zoo.Zoo$Animl", "CLASS_NOT_FOUND", ["Did you mean zoo.Zoo$Animal"]),
        ("wrong.Lion#sleep", "CLASS_NOT_FOUND", ["No class wrong.Lion", "zoo.Zoo$Lion"]),
        ("org.wild.cats.Lion#sleep", "CLASS_NOT_FOUND", ["Did you mean zoo.Zoo$Lion"]),
        ("org.wild.cats.Lions#sleep", "CLASS_NOT_FOUND", ["Nor is there a package org.wild.cats."]),
        ("Zoo.lunch", "MEMBER_NOT_FOUND", [LAUNCH]),
        ("Zoo.launch(int)", "MEMBER_NOT_FOUND", [LAUNCH]),
        ("Zoo.hear(Cat):int", "MEMBER_NOT_FOUND", [HEAR_CAT]),
        ("Ciphr.getInstance", "CLASS_NOT_FOUND", ["Nor does its code refer"]),
        ("Cipher.getInstanse", "MEMBER_NOT_FOUND", ["javax.crypto.Cipher.getInstance("]),
        ("Statement", "AMBIGUOUS", ["java.sql.Statement", "java.beans.Statement"]),
        ("", "INVALID_PARAMS", []),
        ("(((", "CLASS_NOT_FOUND", []),
    ],
)
def test_errors_list_or_offer(zoo, text, code, named):
    with pytest.raises(jarlab.JarlabError) as caught:
        zoo.resolve(text)
    assert caught.value.code == code
    assert [name for name in named if name not in str(caught.value)] == []


def test_a_standard_class_that_the_code_never_names_has_no_callers(zoo):
    assert zoo.resolve("Statement.executeQuery").startswith("java.sql.Statement.executeQuery(")
    assert zoo.paths(None, "InitialContext.lookup") == []
    assert zoo.arguments("Cipher.getInstance").empty


@pytest.mark.parametrize("text", ["Zoo#hear", "Zoo#toString", LAUNCH])
def test_a_member_in_place_of_a_class_names_its_class(zoo, text):
    with pytest.raises(jarlab.JarlabError, match=r"is a member.* Its class is zoo\.Zoo\.$"):
        zoo.outline(text)


def test_short_names_are_not_offered_for_each_other(tmp_path):
    sources = {
        "o/o.java": "package o; class o { int ab; boolean a; void a() {} void run() {} }",
        "o/dR.java": "package o; class dR {}",
    }
    with jarlab.open(javac(sources, tmp_path / "classes")) as ws:

        def failure(text):
            with pytest.raises(jarlab.JarlabError) as caught:
                ws.resolve(text)
            return caught.value

        assert failure("o.qq").message.startswith("No class o.qq ")
        assert failure("o.o.qq").message == "No member qq in o.o."
        assert [text for text in ("o.qq", "o.oo", "o.d", "o.o#b") if "mean" in failure(text).suggestion] == []
        assert failure("o.dr").suggestion == "Did you mean o.dR?"
        assert failure("o.o#a:int").suggestion == "Did you mean o.o.a:Z?"
        assert ws.resolve("o.o#a:boolean") == "o.o.a:Z"
        assert ws.resolve("o.run") == "o.o.run()V"
