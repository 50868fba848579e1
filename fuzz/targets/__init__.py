"""One module for each target: `seeds()` makes inputs from the tests' fixtures, and `run(data)` reads one.

`run` may raise a JarlabError. Any other exception is a finding. A module may also set `SANITIZED`, where it
reaches compiled code, or `mutate`, where changing bytes at random would rarely get past the syntax. Not
both: the libFuzzer that is preloaded with the sanitizer never calls a custom mutator.
"""

import importlib
import pkgutil

NAMES = [module.name for module in pkgutil.iter_modules(__path__)]


def load(name):
    return importlib.import_module(f"{__name__}.{name}")
