"""Literals that code hands straight to a class loader. Before Java 5, `Foo.class` was compiled to one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from jarlab.errors import BadArchive, BadClass
from jarlab.formats.classfile import Body, ClassFile, Instruction, MemberRef, Method, Operands, Tag
from jarlab.formats.classfile.pool import ConstantPool
from jarlab.formats.classfile.remap.editor import read_pool
from jarlab.formats.descriptors import is_method_descriptor, split_method
from jarlab.formats.mutf8 import shown
from jarlab.index.declaration import dotted
from jarlab.index.snapshot import Snapshot
from jarlab.wording import listed

# How the descriptor of a lookup ends: the name, perhaps a flag and a loader, and the result.
_BY_NAME = re.compile(rb"Ljava/lang/String;(Z?)(Ljava/lang/ClassLoader;)?\)Ljava/lang/Class;")
_OF_THE_JDK = {("java/lang/Class", "forName"), ("java/lang/invoke/MethodHandles$Lookup", "findClass")}
_LOADS = (Operands.NEAR_CONSTANT, Operands.CONSTANT)
# How many values each takes and leaves. These are what a flag or a loader is commonly worked out with.
_EFFECTS = {
    **dict.fromkeys(("aconst", "iconst", "aload", "iload", "ldc", "getstatic"), (0, 1)),
    **dict.fromkeys(("getfield", "checkcast"), (1, 1)),
}
_LONGEST_WAY = 32
_MOST_NAMED = 40


class Load(NamedTuple):
    """An instruction that loads a literal."""

    text: str
    method: Method
    constant: int
    """Its index in the pool."""
    position: int
    """Of that index in the class file."""
    is_wide: bool
    is_lookup: bool


class Lookups:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._known: dict[MemberRef, bool] = {}

    def loads(self, data: bytes, is_wanted: Callable[[str], bool]) -> list[Load]:
        """Every load of the wanted literals, if the class looks up any class at all."""
        if not _BY_NAME.search(data):
            return []
        try:
            pool = read_pool(data)
            texts = {index: shown(str(pool.constant(index))) for index in pool.indexes(Tag.STRING)}
            wanted = {index: text for index, text in texts.items() if "/" not in text and is_wanted(text)}
            return list(self._loads(ClassFile(data), wanted)) if wanted else []
        except BadClass:
            # Code that cannot be read cannot run either, and the class must still take its new names.
            return []

    def _loads(self, class_file: ClassFile, wanted: dict[int, str]) -> Iterator[Load]:
        for method in class_file.methods:
            code = _code(body := method.body)
            for load in code.values():
                if body and load.opcode.operands in _LOADS and (index := load.operands[0]) in wanted:
                    is_lookup = self._ends_in_a_lookup(load, code, class_file.pool, helpers=True)
                    is_wide = load.opcode.operands is Operands.CONSTANT
                    yield Load(wanted[index], method, index, body.start + load.offset + 1, is_wide, is_lookup)

    def _ends_in_a_lookup(
        self, load: Instruction, code: dict[int, Instruction], pool: ConstantPool, *, helpers: bool
    ) -> bool:
        """Whether the loaded value stays on the stack, untouched, until a lookup takes it as the name."""
        above, step = 0, load
        for _ in range(_LONGEST_WAY):
            following = step.targets if step.targets else range(step.offset + 1, step.offset + 7)
            if (offset := next((one for one in following if one in code), None)) is None:
                return False
            name = (step := code[offset]).opcode.name
            if name in ("invokestatic", "invokevirtual", "invokeinterface", "invokespecial"):
                callee = pool.member(step.operands[0])
                if not is_method_descriptor(callee.descriptor):
                    return False
                parameters, result = split_method(callee.descriptor)
                taken, left = len(parameters) + (name != "invokestatic"), int(result != "V")
                if taken > above:
                    end = _BY_NAME.search(callee.descriptor.encode("ascii", "replace"))
                    if not end or sum(map(bool, end.groups())) != above:
                        return False
                    is_helper = helpers and name == "invokestatic"
                    return self._is_lookup(callee) or (is_helper and self._only_hands_on(callee, above))
            elif name == "goto":
                continue
            else:
                taken, left = _EFFECTS.get(name.partition("_")[0], (above + 1, 0))
                if taken > above:
                    return False
            above += left - taken
        return False

    def _is_lookup(self, callee: MemberRef) -> bool:
        if callee.name != "loadClass":
            return callee[:2] in _OF_THE_JDK
        name: str | None = dotted(callee.owner)
        seen = set()
        while name and name not in seen and name not in ("java.lang.ClassLoader", "java.net.URLClassLoader"):
            seen.add(name)
            declared = self._snapshot.declaration(name)
            name = declared.superclass if declared else None
        return bool(name) and name not in seen

    def _only_hands_on(self, callee: MemberRef, after: int) -> bool:
        """As javac's `class$` does, under whatever name. `after` counts the parameters after the text."""
        if callee not in self._known:
            owner, before = dotted(callee.owner), split_method(callee.descriptor)[0][: -after - 1]
            slot = sum(2 if one in ("J", "D") else 1 for one in before)
            try:
                data = self._snapshot.locate(owner) and self._snapshot.find_class_bytes(owner)
                method = ClassFile(data).method(callee.name, callee.descriptor) if data else None
                code = _code(method.body if method else None)
                uses = [one for one in code.values() if one.slot == slot and one.opcode.name[1:5] == "load"]
                self._known[callee] = bool(uses) and all(
                    method and self._ends_in_a_lookup(one, code, method.pool, helpers=False) for one in uses
                )
            except (BadArchive, BadClass):
                self._known[callee] = False
        return self._known[callee]


def named(literals: Iterable[tuple[str, str]]) -> str:
    """Each literal with the class that holds it."""
    return listed((f'"{text}" in {owner}' for text, owner in dict.fromkeys(literals)), _MOST_NAMED)


def _code(body: Body | None) -> dict[int, Instruction]:
    return {one.offset: one for one in body.instructions()} if body else {}
