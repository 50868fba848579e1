"""Which local variable slots a method's parameters take (JVMS 2.6.1)."""

from __future__ import annotations

from jarlab.formats.descriptors import split_method


def parameter_slots(descriptor: str, *, static: bool) -> dict[int, str]:
    """Each parameter's descriptor by its slot, in order."""
    slots, slot = {}, 0 if static else 1
    for parameter in split_method(descriptor)[0]:
        slots[slot] = parameter
        slot += 2 if parameter in ("J", "D") else 1
    return slots
