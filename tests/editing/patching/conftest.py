from tests.support.patching import compiled, jvm, opened, ws  # noqa: F401
