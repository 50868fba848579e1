"""Inside the worker: loading engines, and carrying plain values between Python and Java."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import jpype

_UTF_16 = "utf-16-le" if sys.byteorder == "little" else "utf-16-be"


class Bridge:
    """Each engine has a class loader of its own. The classes under analysis are only ever byte arrays."""

    def __init__(self, class_bytes: Callable[[str], bytes | None], emit: Callable[[Any], None]) -> None:
        self._lang, self._util = jpype.JPackage("java").lang, jpype.JPackage("java").util
        self._string, self._map, self._list = self._lang.String, self._util.Map, self._util.Collection
        self._bytes, self._ints = jpype.JArray(jpype.JByte), jpype.JArray(jpype.JInt)
        function, consumer = self._util.function.Function, self._util.function.Consumer
        self._signature = [self._map.class_, function.class_, consumer.class_]
        self._services = [
            jpype.JProxy(function, {"apply": lambda name: self._to_java(class_bytes(self._to_python(name)))}),
            jpype.JProxy(consumer, {"accept": lambda event: emit(self._to_python(event))}),
        ]
        self._loaders: dict[str, Any] = {}

    def compile(self, ecj: str, arguments: list[str]) -> str | None:
        """Run ecj. Gives its complaints, or None where it succeeded."""
        io = jpype.JPackage("java").io
        complaints = io.StringWriter()
        writer = io.PrintWriter(complaints, True)
        compiler = jpype.JClass("org.eclipse.jdt.core.compiler.batch.BatchCompiler", self._loader([ecj]))
        return None if compiler.compile(arguments, writer, writer, None) else str(complaints.toString())

    def load(self, engine: str, jars: list[str]) -> None:
        self._loaders[engine] = self._loader(jars)

    def call(self, engine: str, class_name: str, method: str, request: dict[str, Any]) -> Any:
        loader = self._loaders[engine]
        # Libraries find their plug-ins through the context class loader.
        self._lang.Thread.currentThread().setContextClassLoader(loader)
        target = loader.loadClass(class_name).getMethod(method, self._signature)
        return self._to_python(target.invoke(None, self._to_java(request), *self._services))

    def describe(self, error: Any) -> str:
        if isinstance(error, self._lang.reflect.InvocationTargetException):
            error = error.getCause()
        return str(self._to_python(error.toString()))

    def _loader(self, jars: list[str]) -> Any:
        java = jpype.JPackage("java")
        urls = jpype.JArray(java.net.URL)([java.io.File(jar).toURI().toURL() for jar in jars])
        return java.net.URLClassLoader(urls, self._lang.ClassLoader.getPlatformClassLoader())

    def _to_java(self, value: Any) -> Any:
        if isinstance(value, str):
            if value.isascii() and value.isprintable():
                return self._string(value)
            # JPype's own conversion goes through UTF-8, which cannot hold a lone surrogate.
            units = memoryview(value.encode(_UTF_16, "surrogatepass")).cast("H")
            return self._string(jpype.JArray(jpype.JChar)(units.tolist()))
        if isinstance(value, bytes):
            return self._bytes(value)
        if isinstance(value, list):
            items = self._util.ArrayList(len(value))
            for item in value:
                items.add(self._to_java(item))
            return items
        if isinstance(value, dict):
            entries = self._util.LinkedHashMap()
            for key, item in value.items():
                entries.put(self._to_java(key), self._to_java(item))
            return entries
        return value

    def _to_python(self, value: Any) -> Any:
        if value is None:
            return None
        if isinstance(value, self._string):
            return bytes(memoryview(value.toCharArray())).decode(_UTF_16, "surrogatepass")
        if isinstance(value, self._bytes):
            return bytes(memoryview(value))
        if isinstance(value, self._ints):
            return memoryview(bytes(memoryview(value))).cast("i").tolist()
        if isinstance(value, self._map):
            return {self._to_python(key): self._to_python(value.get(key)) for key in value.keySet().toArray()}
        if isinstance(value, self._list):
            return [self._to_python(item) for item in value.toArray()]
        if isinstance(value, self._lang.Boolean):
            return bool(value.booleanValue())
        return float(value) if isinstance(value, float) else int(value)
