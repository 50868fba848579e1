"""The engine that writes patched class files. `Patcher.java` describes its entry points."""

from __future__ import annotations

from jarlab.jvm.engine import ECJ, Engine, Pin

_ASM = {
    "asm": "34f38c5d5e8bcb32cbd2d11e44bc12725be1ccdb87c3c96000af57fd81df6e64",
    "asm-analysis": "9a69627e0a244fea382c89c6c7e0ea09c0301666724ef2b4eb8a99e8e1850a62",
    "asm-commons": "4282689aaa9a7023dd7a9ccd0bcca39aca49863e16d1ac709b392a6f36a50bfb",
    "asm-tree": "02a58618b38c7748e9ce4adff00d1080ced507f309e50b8643b703532ef347e0",
}
_PARTS = (
    *("Assembler", "Classes", "Draft", "Literals", "Refusal", "Rewriter"),
    *("LinkChecker", "TypeChecker", "Verifier"),
    *("Accessors", "BodyCompiler", "Spelling", "Stub", "Surroundings", "Transplant"),
)

PATCHER = Engine(
    "ASM 9.10",
    (*(Pin(f"org.ow2.asm:{name}:9.10", sha256) for name, sha256 in _ASM.items()), ECJ),
    glue=("Patcher", "Recent", *(f"patching/{part}" for part in _PARTS)),
)
