from pathlib import Path

import pytest

import jarlab
from tests.support import downloads
from tests.support.constants import dexed
from tests.support.dex import assemble, simple_class
from tests.support.programs import JAVA_SOURCES, files_of, javac, make_jar

SAMPLE = Path(__file__).parent / "stored/version1.toml"
HEAD = 'format = "jarlab rules"\nversion = 1\n'
RULE = HEAD + '[[rule]]\nid = "mine"\nmessage = "m"\n'
EXPECTED = {
    ("process-execution", "run", "cat …"),
    ("process-builder", "build", None),
    ("weak-hash", "digest", "MD5"),
    ("java-deserialization", "read", None),
    ("jndi-lookup", "find", None),
    ("jndi-local", "findLocal", "java:comp/env/db"),
    ("jndi-remote", "findRemote", "ldap://directory.invalid/a"),
    ("weak-cipher", "ciphers", "DES/CBC/PKCS5Padding"),
    ("ecb-mode", "ciphers", "AES"),
    ("weak-signature", "byDefault", "SHA1withRSA"),
    ("unpadded-rsa", "rsa", "RSA/ECB/NoPadding"),
    ("constant-iv", "vector", str(list(b"0123456789abcdef"))),
    ("constant-key", "key", "[1, 2, 3, 4, 5, 6, 7, 8]"),
    ("constant-key", "encodedKey", "[1, 2, 3]"),
    ("constant-database-password", "login", "tr0ub4dor&3"),
    ("constant-password", "store", '["l", "e", "t", "m", "e", "i", "n"]'),
    ("password-in-url", "address", "postgres://app:s3cr3tpw@db.invalid/app"),
    ("secret-field", "DB_PASSWORD", "tr0ub4dor&3"),
    ("secret-field", "<init>", "9f8e7d6c5b4a"),
    ("trust-all-certificates", "checkServerTrusted", None),
    ("trust-all-hostnames", "lambda$anyHost$0", None),
}


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    return javac(JAVA_SOURCES / "findings", tmp_path_factory.mktemp("risky") / "out", "--release", "8")


@pytest.fixture(scope="module")
def risky(classes):
    return jarlab.open(classes)


def summary(frame):
    names = frame.member.str.extract(r"\.([^.(:]+)[(:]")[0]
    return sorted(
        zip(frame.rule, names, frame.value.astype(object).where(frame.value.notna(), None), strict=True),
        key=str,
    )


def test_each_planted_fault_is_found_once_and_no_look_alike(risky):
    assert summary(risky.findings()) == sorted(EXPECTED, key=str)


def test_dex_gives_the_same(classes, tmp_path):
    with jarlab.open(dexed(classes, tmp_path / "classes.dex")) as workspace:
        assert summary(workspace.findings()) == sorted(EXPECTED, key=str)


def test_those_with_a_path_come_first(risky):
    found, main = risky.findings(), "risky.App.main([Ljava/lang/String;)V"

    assert list(found.rule[found.reachable]) == list(found.rule[:2]) == ["process-execution", "weak-hash"]
    assert found.entry_point[0] == main
    assert found.path[0] == [main, "risky.App.run(Ljava/lang/String;)V", found.target[0]]
    assert found.path[2] == []
    assert risky.sql("select max(len(path)) as longest from findings").longest[0] == 3


def test_the_applications_own_come_before_a_librarys_graver_ones(tmp_path):
    sources = {
        "Main.java": """public class Main { public static void main(String[] words) throws Exception {
            java.security.MessageDigest.getInstance("MD5"); Lib.read(); } }""",
        "Lib.java": """class Lib { static void read() throws Exception {
            new java.io.ObjectInputStream(System.in).readObject(); } }""",
    }
    files = files_of(javac(sources, tmp_path / "classes"))
    library = make_jar(tmp_path / "lib.jar", {"Lib.class": files["Lib.class"]}).read_bytes()
    entries = {"WEB-INF/classes/Main.class": files["Main.class"], "WEB-INF/lib/lib.jar": library}
    found = jarlab.open(make_jar(tmp_path / "app.war", entries)).findings()

    assert found.reachable.all() and list(found.rule) == ["weak-hash", "java-deserialization"]
    assert list(found.severity == "high") == [False, True]


def test_a_wrapper_is_followed_to_many_callers_and_what_was_read_is_kept(tmp_path):
    def wrapper(name, call, values):
        callers = "".join(f'void m{n}() throws Exception {{ get("{one}"); }}' for n, one in enumerate(values))
        return f"class {name} {{ void get(String name) throws Exception {{ {call}(name); }} {callers} }}"

    digest, lookup = "java.security.MessageDigest.getInstance", "new javax.naming.InitialContext().lookup"
    source = [
        wrapper("Many", digest, ["SHA-256"] * 50 + ["MD5"]),
        wrapper("TooMany", digest, ["MD2"] + ["SHA-256"] * 250),
        wrapper("AllRead", lookup, ["jdbc/a"] * 50),
        wrapper("SomeUnread", lookup, ["jdbc/a"] * 250),
    ]
    with jarlab.open(javac({"Many.java": "\n".join(source)}, tmp_path / "out")) as workspace:
        found = workspace.findings().query("rule != 'jndi-local'")

    assert list(zip(found.rule, found.member.str.split(".").str[0], strict=True)) == [
        ("jndi-lookup", "SomeUnread"),
        ("weak-hash", "Many"),
        ("weak-hash", "TooMany"),
    ]
    assert list(found.value[1:]) == ["MD5", "MD2"]


def test_tokens_and_keys_are_found_by_their_form(tmp_path):
    # Put together here, so that no scanner takes this file for a leak.
    texts = {
        "AKIA" + "A2" * 8: "access-token",
        "token ghp_" + "a1" * 18: "access-token",
        "AIza" + "x" * 35: "google-api-key",
        "-----BEGIN RSA " + "PRIVATE KEY-----\\n" + "QUJD" * 8: "private-key",
    }
    (tmp_path / "a.dex").write_bytes(
        assemble(simple_class("a.A", "\n".join(f'const-string v0, "{one}"' for one in texts)))
    )
    with jarlab.open(tmp_path / "a.dex") as workspace:
        assert list(workspace.findings().sort_values("offset").rule) == list(texts.values())


@pytest.mark.parametrize(
    ("library", "rules"),
    [
        (downloads.GUAVA, {"weak-hash"}),
        (downloads.JACKSON, set()),
        (downloads.COMMONS_LANG, {"java-deserialization"}),
    ],
)
def test_real_libraries_raise_no_false_alarm(library, rules):
    with jarlab.open(downloads.artifact(library)) as workspace:
        assert set(workspace.findings().rule) == rules


def test_a_users_rules_add_and_remove(risky):
    found = set(summary(risky.findings(SAMPLE)))

    assert EXPECTED - found == {("weak-hash", "digest", "MD5")}
    assert found - EXPECTED == {
        ("built-sql", "query", "select …"),
        ("short-key", "generate", "1024"),
        ("printing", "checkServerTrusted", None),
    }


def test_the_setting_reaches_sql_and_an_edit_counts_at_once(risky, tmp_path, monkeypatch):
    def count():
        return len(risky.sql("select * from findings where rule = 'mine'"))

    assert count() == 0
    monkeypatch.setenv("JARLAB_RULES", str(tmp_path))
    for literal, expected in (("^ls$", 1), ("^jdbc:", 2)):
        (tmp_path / "team.toml").write_bytes(
            f"\ufeff{RULE}literal = '{literal}'".replace("\n", "\r\n").encode()
        )
        assert count() == expected


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[[rule]", "is not TOML"),
        ("[[rule]]", "format and version"),
        (HEAD.replace("1", "2"), "version 2"),
        (HEAD + "[rule]", r"\[\[rule\]\]"),
        (HEAD + "[[rule]]\nliteral = 'a'", "Rule 1: It has no `id`"),
        (RULE, "exactly one of"),
        (RULE + "call = 'a.B.c'", r"Rule 1 \(mine\): There is no key `call`. Did you mean calls"),
        (RULE + "calls = ['exec']", "names no member"),
        (RULE + "calls = 'java.sql.Statement#execute'", "names no member"),
        (RULE + "calls = 'java.sql.Statement.execute*'", "names no member"),
        (RULE + "calls = 'java.sql.Statement.execute(String)'", "not how a descriptor starts"),
        (RULE + "calls = [1]", "a list of texts"),
        (RULE + "calls = 'a.B.c'\nmatches = 'x'", "needs the `position`"),
        (RULE + "calls = 'a.B.c'\nposition = -1", "out of range"),
        (RULE + "literal = '(a'", "no regular expression: missing"),
        (RULE + "literal = 'a'\nbody = 'returns-true'", "does not go with"),
        (RULE + "literal = 'a'\nseverity = 'dire'", "high, medium, low"),
        (RULE + "literal = 'a'\n[[rule]]\nid = 'mine'\nenabled = false", "same id"),
    ],
)
def test_a_bad_rule_file_is_explained(risky, tmp_path, text, complaint):
    (tmp_path / "bad.toml").write_text(text)

    with pytest.raises(jarlab.JarlabError, match=complaint) as caught:
        risky.findings(tmp_path / "bad.toml")
    assert caught.value.code == ("UNSUPPORTED" if complaint == "version 2" else "BAD_RULES")
    assert "bad.toml" in caught.value.message


def test_a_missing_file_and_a_wrong_argument(risky, tmp_path):
    for rules, code in (
        (tmp_path / "none.toml", "FILE_NOT_FOUND"),
        (tmp_path, "FILE_NOT_FOUND"),
        (3, "INVALID_PARAMS"),
    ):
        with pytest.raises(jarlab.JarlabError) as caught:
            risky.findings(rules)
        assert caught.value.code == code


def test_a_slip_in_a_name_does_not_pass_for_no_findings(risky, tmp_path):
    def count(name):
        (tmp_path / "mine.toml").write_text(f"{RULE}calls = '{name}'")
        return (risky.findings(tmp_path / "mine.toml").rule == "mine").sum()

    assert count("java.lang.Runtime.exec(Ljava/lang/Str") == 1
    assert count("org.absent.Library.run") == 0
    with pytest.raises(jarlab.JarlabError, match=r"Did you mean java\.lang\.Runtime\.exec"):
        count("Runtime.exec")
    with pytest.raises(jarlab.JarlabError, match="is a class"):
        count("java.lang.Runtime")
    with pytest.warns(UserWarning, match="has no exce. Did you mean exec"):
        count("java.lang.Runtime.exce")


def test_loading_yaml_is_found(tmp_path):
    sources = {
        "Yaml.java": "package org.yaml.snakeyaml; public class Yaml { public void load(String s) {} }",
        "A.java": "class A { void read(String s) { new org.yaml.snakeyaml.Yaml().load(s); } }",
    }
    with jarlab.open(javac(sources, tmp_path / "classes")) as workspace:
        assert summary(workspace.findings()) == [("yaml-deserialization", "read", None)]
