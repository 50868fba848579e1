"""What a manifest means to Android: effective values, with references followed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from jarlab import settings
from jarlab.editing.snapshot import edited
from jarlab.formats.android import framework
from jarlab.formats.android.model import ANDROID_NAMESPACE, Element, Type, Value
from jarlab.index.packages import App, Part, reporting
from jarlab.index.snapshot import Snapshot

COMPONENT_KINDS = ("activity", "activity-alias", "service", "receiver", "provider")

_REQUESTS = ("uses-permission", "uses-permission-sdk-23", "uses-permission-sdk-m")
# Build.VERSION_CODES.CUR_DEVELOPMENT, which a preview's codename stands for.
_NEWEST_SDK = 10_000
_FIRST_SDK_WITH_PRIVATE_PROVIDERS = 17
_PROTECTION_LEVELS = dict(enumerate(("normal", "dangerous", "signature", "signatureOrSystem", "internal")))
_PROTECTION_FLAGS = ("privileged", "development", "appop", "pre23", "installer", "verifier", "preinstalled")
_DATA_PARTS = ("scheme", "host", "port", "path", "pathPrefix", "pathPattern", "pathSuffix", "ssp", "mimeType")


class Component(NamedTuple):
    kind: str
    name: str
    exported: bool
    permission: str | None
    intent_filters: list[dict[str, Any]]
    enabled: bool
    target: str | None
    authorities: str | None
    read_permission: str | None
    write_permission: str | None
    manifest_name: str
    archive: str


class Permission(NamedTuple):
    name: str
    kind: str
    protection_level: str | None
    max_sdk: int | None
    archive: str


class Manifest:
    """The manifests of a base and its splits, read as one. Classes have the names that the snapshot gives."""

    def __init__(self, snapshot: Snapshot, app: App) -> None:
        self._app = app
        self._renamed = edited(snapshot).state.classes
        # Attributes share their strings, so a small manifest can spell a great deal.
        self._room = settings.TEXT_SIZE.value
        self._root = app.base.manifest or Element("manifest")
        self._application = _first(self._root, "application")
        self.package = app.base.stated("package")
        sdk = (self._root.elements("uses-sdk") or [Element("")])[-1]
        self.min_sdk = self._sdk(sdk, "minSdkVersion") or 1
        # A library runs under the target of whatever app takes it in.
        unstated = None if app.base.archive.packaging == "aar" else self.min_sdk
        self.target_sdk = self._sdk(sdk, "targetSdkVersion") or unstated

    def summary(self) -> dict[str, Any]:
        """Only what has a value. The flags are the effective ones."""
        application, name = self._application, self._text(self._application, "name")
        cleartext = self._flag(application, "usesCleartextTraffic", default=self._target < 28)
        network = self._text(application, "networkSecurityConfig")
        facts = {
            "package": self.package,
            "versionName": self._text(self._root, "versionName"),
            "versionCode": self._number(self._root, "versionCode"),
            "minSdk": self.min_sdk,
            "targetSdk": self.target_sdk,
            "label": self._text(application, "label"),
            "application": name and self._current(self._class_name(name)),
            "sharedUserId": self._text(self._root, "sharedUserId"),
            "debuggable": self._flag(application, "debuggable", default=False),
            "allowBackup": self._flag(application, "allowBackup", default=True),
            # Where there is a network configuration, that decides.
            "usesCleartextTraffic": None if network else cleartext,
            "networkSecurityConfig": network,
            "splits": [part.stated("split") for part in self._app.parts if part.stated("split")] or None,
        }
        return {key: value for key, value in facts.items() if value is not None}

    def components(self) -> Iterator[Component]:
        for part in self._app.parts:
            with reporting(part.archive, part.manifest_entry):
                for element in _first(part.manifest, "application").elements(*COMPONENT_KINDS):
                    if name := self._text(element, "name"):
                        yield self._component(element, self._class_name(name), part)

    def other_classes(self) -> Iterator[tuple[str, str]]:
        """Beside the components: the attribute or element that names each class, and the class."""
        application = self._application
        named = [
            (key, self._text(application, key)) for key in ("name", "backupAgent", "appComponentFactory")
        ]
        named += [(one.name, self._text(one, "name")) for one in self._root.elements("instrumentation")]
        yield from ((key, self._current(self._class_name(name))) for key, name in named if name)
        # Libraries find their plug-ins here. Firebase puts a prefix and a colon before the class.
        for holder in (application, *application.elements(*COMPONENT_KINDS)):
            for element in holder.elements("meta-data"):
                texts = filter(None, (self._text(element, key) for key in ("name", "value")))
                yield from (("meta-data", self._current(text.rpartition(":")[2])) for text in texts)

    def permissions(self) -> Iterator[Permission]:
        found = [
            (name, element, part.archive.label)
            for part in self._app.parts
            for element in _children(part.manifest, "permission", *_REQUESTS)
            if (name := self._text(element, "name"))
        ]
        declared = {name: self._protection(one) for name, one, _ in found if one.name == "permission"}
        for name, element, label in found:
            if element.name == "permission":
                yield Permission(name, "declared", declared[name], None, label)
            else:
                level = framework.protection_levels().get(name) or declared.get(name)
                yield Permission(name, "requested", level, self._number(element, "maxSdkVersion"), label)

    @property
    def _target(self) -> int:
        return self.target_sdk or _NEWEST_SDK

    def _component(self, element: Element, name: str, part: Part) -> Component:
        kind, filters = element.name, list(map(self._filter, element.elements("intent-filter")))
        if kind not in ("service", "provider"):
            # Android drops an activity's or a receiver's filter that has no action.
            filters = [one for one in filters if "actions" in one]
        by_default = self._target < _FIRST_SDK_WITH_PRIVATE_PROVIDERS if kind == "provider" else bool(filters)
        # An alias has only its own permission: neither its target's nor the application's.
        inherited = None if kind == "activity-alias" else self._text(self._application, "permission")
        permission = self._guard(element, "permission", inherited or None)
        read = write = None
        if kind == "provider":
            read, write = (self._guard(element, f"{use}Permission", permission) for use in ("read", "write"))
            permission = read and write and (read if read == write else permission or read)
        target = self._text(element, "targetActivity") if kind == "activity-alias" else None
        return Component(
            kind,
            # An alias is no class, even where one has its name.
            name if kind == "activity-alias" else self._current(name),
            self._flag(element, "exported", default=by_default),
            permission,
            filters,
            all(self._flag(one, "enabled", default=True) for one in (element, self._application)),
            target and self._current(self._class_name(target)),
            self._text(element, "authorities"),
            read,
            write,
            name,
            part.archive.label,
        )

    def _guard(self, element: Element, attribute: str, inherited: str | None) -> str | None:
        """An empty permission lifts the one that would be inherited."""
        own = self._text(element, attribute)
        return inherited if own is None else own or None

    def _filter(self, element: Element) -> dict[str, Any]:
        data = (
            {part: text for part in _DATA_PARTS if (text := self._text(one, part)) is not None}
            for one in element.elements("data")
        )
        parts = {
            "actions": list(filter(None, map(self._filter_name, element.elements("action")))),
            "categories": list(filter(None, map(self._filter_name, element.elements("category")))),
            "data": list(filter(None, data)),
            "priority": self._number(element, "priority"),
            "autoVerify": self._flag(element, "autoVerify", default=False),
        }
        return {key: value for key, value in parts.items() if value}

    def _filter_name(self, element: Element) -> str | None:
        """Android finds the name of an action or a category by its spelling, and takes its raw text."""
        spelled = (one.raw for one in element.attributes if one[:2] == (ANDROID_NAMESPACE, "name"))
        return self._counted(next(spelled, None) or "") or self._text(element, "name")

    def _protection(self, element: Element) -> str:
        bits = self._number(element, "protectionLevel")
        if bits is None:
            return self._text(element, "protectionLevel") or "normal"
        flags = [word for bit, word in enumerate(_PROTECTION_FLAGS, 4) if bits >> bit & 1]
        others = bits & -1 << 4 + len(_PROTECTION_FLAGS)
        level = _PROTECTION_LEVELS.get(bits & 0xF, str(bits & 0xF))
        return "|".join([level, *flags, *([f"{others:#x}"] if others else [])])

    def _class_name(self, name: str) -> str:
        is_whole = name[0] != "." and "." in name
        return name if is_whole else self._counted(f"{self.package}.{name.removeprefix('.')}")

    def _current(self, class_name: str) -> str:
        return self._renamed.get(class_name) or class_name

    def _value(self, element: Element, attribute: str) -> Value | None:
        """By id, as Android reads it: the name in the file counts for nothing."""
        wanted = framework.attribute_ids().get(attribute)
        for one in element.attributes:
            # A few attributes are newer than the list of ids.
            if one.id == wanted if wanted else one[:2] == (ANDROID_NAMESPACE, attribute):
                value = self._app.resources.resolve(one.value) if one.value.is_reference else one.value
                is_null = value.type == Type.NULL or (value.is_reference and not (value.data or value.text))
                return None if is_null else value
        return None

    def _text(self, element: Element, attribute: str) -> str | None:
        value = self._value(element, attribute)
        return value and self._counted(self._app.resources.show(value))

    def _counted(self, text: str) -> str:
        self._room -= len(text)
        if self._room < 0:
            raise settings.TEXT_SIZE.exceeded("The text of the manifest")
        return text

    def _number(self, element: Element, attribute: str) -> int | None:
        text = self._text(element, attribute) or ""
        if re.fullmatch(r"-?[0-9]{1,10}|0x[0-9a-fA-F]{1,8}", text):
            return int(text, 16 if "x" in text else 10)
        return None

    def _sdk(self, element: Element, attribute: str) -> int | None:
        number = self._number(element, attribute)
        return _NEWEST_SDK if number is None and self._text(element, attribute) else number

    def _flag(self, element: Element, attribute: str, *, default: bool) -> bool:
        value = self._value(element, attribute)
        if value is None or value.is_reference:
            return default
        return value.text in ("true", "True", "TRUE", "1") if value.type == Type.STRING else bool(value.data)


def _first(parent: Element | None, name: str) -> Element:
    return next(iter(_children(parent, name)), Element(name))


def _children(parent: Element | None, *names: str) -> list[Element]:
    return parent.elements(*names) if parent else []
