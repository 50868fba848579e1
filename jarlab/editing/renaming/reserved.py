"""What the runtime finds by its name, so that no reference shows the need."""

from __future__ import annotations

from jarlab.formats.access import ENUM, NATIVE, PRIVATE, STATIC
from jarlab.index.declaration import Declaration
from jarlab.symbols import Symbol

_SERIALIZATION = "serialization finds it by name"
_LAUNCHER = "the launcher finds it by name"
_AGENT = "the JVM starts an agent by this name"
_BY_SIGNATURE = {
    ("main", "([Ljava/lang/String;)V"): _LAUNCHER,
    ("readObject", "(Ljava/io/ObjectInputStream;)V"): _SERIALIZATION,
    ("writeObject", "(Ljava/io/ObjectOutputStream;)V"): _SERIALIZATION,
    ("readObjectNoData", "()V"): _SERIALIZATION,
    ("readResolve", "()Ljava/lang/Object;"): _SERIALIZATION,
    ("writeReplace", "()Ljava/lang/Object;"): _SERIALIZATION,
    ("serialVersionUID", "J"): _SERIALIZATION,
    ("serialPersistentFields", "[Ljava/io/ObjectStreamField;"): _SERIALIZATION,
    ("$deserializeLambda$", "(Ljava/lang/invoke/SerializedLambda;)Ljava/lang/Object;"): _SERIALIZATION,
    ("CREATOR", "Landroid/os/Parcelable$Creator;"): "Android finds it by name",
    **{
        (name, f"(Ljava/lang/String;{more})V"): _AGENT
        for name in ("premain", "agentmain")
        for more in ("", "Ljava/lang/instrument/Instrumentation;")
    },
}


def member_reason(member: Symbol, owner: Declaration) -> str | None:
    _, name, descriptor = member
    access = owner.methods.get(signature := (name, descriptor), PRIVATE)
    if access & NATIVE:
        return "it is native, and its library finds it by name"
    if name == "main" and descriptor == "()V" and not access & PRIVATE:
        return _LAUNCHER
    if access & STATIC and name in ("values", "valueOf", "provider"):
        own = f"L{owner.name.replace('.', '/')};"
        if owner.access & ENUM and name + descriptor in (
            f"values()[{own}",
            f"valueOf(Ljava/lang/String;){own}",
        ):
            return "the runtime finds an enum's constants through it, by name"
        if name == "provider" and descriptor.startswith("()L"):
            return "ServiceLoader finds it by name"
    return _BY_SIGNATURE.get(signature)


def class_reason(declared: Declaration) -> str | None:
    native = next((name for (name, _), access in declared.methods.items() if access & NATIVE), None)
    return native and f"the library behind its native method {native} finds it by name"
