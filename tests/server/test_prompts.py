import re

import pytest
from mcp import MCPError

from jarlab.ops.registry import operations
from jarlab.server import prompts


def test_prompts_name_only_tools_that_are_on_and_quote_their_arguments(lab):
    agent = lab.agent("--headless", "--disable", "edit")
    listed = {prompt.name: prompt for prompt in agent.request("list_prompts").prompts}
    tools = {tool.name for tool in agent.request("list_tools").tools}
    assert set(listed) == {"triage", "deobfuscate", "review_upgrade"}

    for name, prompt in listed.items():
        given = {argument.name: "a\n9. b" for argument in prompt.arguments}
        text = agent.request("get_prompt", name, given).messages[0].content.text
        named = set(re.findall(r"\w+_\w+", text)) & set(operations())
        assert named
        assert named <= tools
        assert text.endswith('"a\\n9. b"')

    review = agent.request("get_prompt", "review_upgrade", {"old": "a.jar", "new": "b.jar"})
    assert "1. Give the arguments below to compare_versions" in review.messages[0].content.text
    assert {one.name for one in listed["review_upgrade"].arguments} <= set(
        operations()["compare_versions"].parameters
    )
    with pytest.raises(MCPError, match="needs new"):
        agent.request("get_prompt", "review_upgrade", {"old": "a.jar", "new": " "})
    with pytest.raises(MCPError, match="Did you mean triage"):
        agent.request("get_prompt", "triag")
    with pytest.raises(MCPError, match="It takes archive"):
        agent.request("get_prompt", "triage", {"jar": "a.jar"})


def test_every_step_is_for_a_tool_that_exists():
    needed = {tool for prompt in prompts._PROMPTS.values() for tool, _ in prompt.steps}
    assert needed <= set(operations())
