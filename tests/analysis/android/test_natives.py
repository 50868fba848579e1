import re

from tests.support.android import as_module, entries_of, link, manifest, native_library, rows
from tests.support.dex import assemble
from tests.support.programs import files_of, javac, make_jar

JAVA = """package my_app; class Outer { static class In {
    native void plain(); native void a_b(); native void é𐐀();
    native void over(int[] a, String s); native void over();
} }"""
SMALI = """.class public La/N;\n.super Ljava/lang/Object;
.method static native named()V\n.end method\n.method static native other(I)V\n.end method"""


def test_names_are_mangled_as_javac_mangles_them(opened, tmp_path):
    classes = javac({"Outer.java": JAVA}, tmp_path / "classes", "-h", tmp_path / "headers")
    header = next((tmp_path / "headers").iterdir()).read_text(encoding="utf-8")
    functions = re.findall(r"JNICALL (\w+)", header)
    entries = {
        "AndroidManifest.xml": manifest(),
        "classes.jar": make_jar(tmp_path / "classes.jar", files_of(classes)).read_bytes(),
        "jni/x86_64/liba.so": native_library(tmp_path, "".join(f"void {name}() {{}}" for name in functions)),
    }
    ws = opened(make_jar(tmp_path / "a.aar", entries))
    assert len(functions) == 5
    assert rows(ws, "native_methods", "symbol", "via") == [(name, "export") for name in functions]


def test_libraries_of_splits_and_bundles_by_abi(opened, shop_apk, tmp_path):
    named = native_library(tmp_path, "void Java_a_N_other(); void Java_a_N_named() { Java_a_N_other(); }")
    registering = bytearray(native_library(tmp_path, "int JNI_OnLoad() { return 0; }"))
    # The linker needs no section headers, so packers garble them.
    registering[0x28:0x30] = b"\x41" * 8
    libraries = {
        "lib/arm64-v8a/libnamed.so": named,
        "lib/arm64-v8a/libload.so": bytes(registering),
        "lib/x86/libnamed.so": named,
        "lib/mips/libsealed.so": b"\x01\x02" * 50,
    }
    code = {"classes.dex": assemble(SMALI)}
    split = entries_of(link(tmp_path / "split", manifest(root='split="config.abi"'))) | libraries
    base = make_jar(tmp_path / "base.apk", entries_of(shop_apk) | code)
    parts = {"base.apk": base.read_bytes(), "split_abi.apk": make_jar(tmp_path / "s.apk", split).read_bytes()}
    bundle = as_module(base, tmp_path) | {f"base/{name}": data for name, data in libraries.items()}
    for path in (make_jar(tmp_path / "a.apkm", parts), make_jar(tmp_path / "a.aab", bundle)):
        ws = opened(path)
        assert rows(ws, "native_libraries", "abi", "name", "jni_onload", "jni_exports") == [
            ("arm64-v8a", "libnamed.so", False, 1),
            ("arm64-v8a", "libload.so", True, 0),
            ("x86", "libnamed.so", False, 1),
            ("mips", "libsealed.so", False, 0),
        ]
        assert rows(ws, "native_methods", "method", "abi", "library", "via") == [
            ("a.N.named()V", "arm64-v8a", "libnamed.so", "export"),
            ("a.N.named()V", "mips", "libsealed.so", "unreadable"),
            ("a.N.named()V", "x86", "libnamed.so", "export"),
            ("a.N.other(I)V", "arm64-v8a", "libload.so", "JNI_OnLoad"),
            ("a.N.other(I)V", "mips", "libsealed.so", "unreadable"),
        ]
        assert [entry.rpartition("/")[2] for entry in ws.problems.entry] == ["libsealed.so"]
    assert rows(opened(base), "native_methods", "library") == [(None,), (None,)]


def test_a_renamed_method_keeps_its_export(opened, shop_apk, tmp_path):
    library = native_library(tmp_path, "void Java_a_N_named() {}")
    entries = entries_of(shop_apk) | {"classes.dex": assemble(SMALI), "lib/x86/liba.so": library}
    ws = opened(make_jar(tmp_path / "a.apk", entries))
    ws.rename({"a.N": "Crypto", "a.N#named": "decrypt"}, force=True)
    assert ("a.Crypto.decrypt()V", "Java_a_N_named") in rows(ws, "native_methods", "method", "symbol")
