"""Class files that no compiler would write, put together byte by byte."""

import struct

from jarlab.formats import mutf8


def u2(*values):
    return struct.pack(f">{len(values)}H", *values)


def counted(rows):
    return u2(len(rows)) + b"".join(rows)


class Handmade:
    """Methods that add a constant return its index."""

    def __init__(self, name="Odd", version=55):
        self.pool, self.slots = [], 1
        self.fields, self.methods, self.attributes, self.bootstraps = [], [], [], []
        self.version, self.this, self.superclass = version, self.cls(name), self.cls("java/lang/Object")

    def constant(self, tag, content):
        self.pool.append(bytes([tag]) + content)
        index = self.slots
        self.slots += 2 if tag in (5, 6) else 1
        return index

    def text(self, text):
        data = mutf8.encode(text)
        return self.constant(1, u2(len(data)) + data)

    def cls(self, name):
        return self.constant(7, u2(self.text(name)))

    def string(self, text):
        return self.constant(8, u2(self.text(text)))

    def name_and_type(self, name, descriptor):
        return self.constant(12, u2(self.text(name), self.text(descriptor)))

    def member(self, tag, owner, name, descriptor):
        return self.constant(tag, u2(self.cls(owner), self.name_and_type(name, descriptor)))

    def dynamic(self, name, descriptor, arguments=()):
        """A dynamic constant. `arguments` may be a function of the constant's own index."""
        index = self.constant(17, u2(len(self.bootstraps), self.name_and_type(name, descriptor)))
        handle = self.constant(15, b"\x06" + u2(self.member(10, "Odd", "make", "()V")))
        arguments = arguments(index) if callable(arguments) else arguments
        self.bootstraps.append(u2(handle, len(arguments), *arguments))
        return index

    def attribute(self, name, content):
        return u2(self.text(name)) + struct.pack(">I", len(content)) + content

    def signature(self, text):
        return self.attribute("Signature", u2(self.text(text)))

    def code(self, instructions, *attributes):
        head = struct.pack(">HHI", 4, 400, len(instructions))
        return self.attribute("Code", head + instructions + u2(0) + counted(attributes))

    def field(self, name, descriptor, *attributes, flags=0x0001):
        self.fields.append(u2(flags, self.text(name), self.text(descriptor)) + counted(attributes))

    def method(self, name, descriptor, *attributes, flags=0x0009):
        self.methods.append(u2(flags, self.text(name), self.text(descriptor)) + counted(attributes))

    def write(self, folder):
        path = folder / "Odd.class"
        path.write_bytes(bytes(self))
        return path

    def __bytes__(self):
        table = [self.attribute("BootstrapMethods", counted(self.bootstraps))] if self.bootstraps else []
        head = b"\xca\xfe\xba\xbe" + u2(0, self.version, self.slots) + b"".join(self.pool)
        parts = (self.fields, self.methods, self.attributes + table)
        return head + u2(0x0021, self.this, self.superclass, 0) + b"".join(map(counted, parts))
