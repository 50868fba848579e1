import re
from fnmatch import filter as matching
from pathlib import Path

import pytest
import yaml

import jarlab
from jarlab.analysis import catalog
from jarlab.ops import registry

ROOT = Path(jarlab.__file__).parent.parent
SKILLS = sorted((ROOT / "skills").glob("*/SKILL.md"))


def named_in(skill):
    return set(
        re.findall(r"`([a-z]+(?:_[a-z*]+)+|query|decode|comment|undo|show|retrace)`", skill.read_text())
    )


@pytest.mark.parametrize("skill", SKILLS, ids=lambda path: path.parent.name)
def test_a_skill_has_its_front_matter_and_names_only_what_exists(skill):
    _, front, body = skill.read_text().split("---\n", 2)
    assert yaml.safe_load(front)["name"] == skill.parent.name
    assert 0 < len(yaml.safe_load(front)["description"]) <= 1024

    assert named_in(skill)
    arguments = (name for tool in registry.names() for name in registry.find(tool).parameters)
    known = [*registry.names(), *catalog.DERIVED, *arguments]
    assert [name for name in named_in(skill) if not matching(known, name)] == []
    settings = (ROOT / "docs/settings.md").read_text()
    assert [name for name in re.findall(r"`(JARLAB_\w+)`", body) if name not in settings] == []


def test_the_guide_to_the_tools_leaves_none_out():
    assert len(SKILLS) == 3
    named = named_in(ROOT / "skills/jarlab-analysis/SKILL.md") - {"jar_*"}
    assert {tool for name in named for tool in matching(registry.names(), name)} == set(registry.names())
