"""The fuzzer runs outside CI, so this keeps its targets in step with the code that they call."""

import pytest

from fuzz import targets


@pytest.mark.parametrize("name", targets.NAMES)
def test_a_target_accepts_its_seeds(name):
    target = targets.load(name)
    seeds = target.seeds()

    assert seeds
    for seed in seeds:
        target.run(seed)
