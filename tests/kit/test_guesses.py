"""What a newcomer tries first, in Python and at the command line."""

import inspect

import pytest

from jarlab import JarlabError, kit
from jarlab.cli import main


@pytest.mark.parametrize(
    ("tool", "arguments", "meant"),
    [
        ("generate_code", {"class_name": "A", "outputDir": "x"}, "path"),
        ("generate_code", {"class_name": "A", "type": "record"}, "kind"),
        ("generate_css", {"outputDir": "x"}, "path"),
        ("generate_tests", {"code": "", "outputPath": "x"}, "outputDir"),
        ("generate_tests", {"filePath": "x"}, "path"),
        ("springboot_generate_entity", {"name": "A"}, "entityName"),
        ("springboot_generate_entity", {"className": "A"}, "entityName"),
        ("springboot_generate_cache", {"output_dir": "x"}, "path"),
        ("springboot_generate_cache", {"projectPath": "x"}, "path"),
        ("html_css_to_javafx_css", {"css": ""}, "code"),
        ("json_query", {"query": "$", "json": "1"}, "code"),
        ("query_database", {"query": ""}, "sql"),
        ("read_text_file", {"path": "x", "offset": 2}, "startLine"),
        ("read_text_file", {"path": "x", "maxChar": 2}, "maxChars"),
        ("create_mysql_client", {"host": "x"}, None),
    ],
)
def test_a_wrong_name_leads_to_the_right_one(tool, arguments, meant):
    with pytest.raises(JarlabError, match="has no argument") as raised:
        getattr(kit, tool)(**arguments)
    assert raised.value.suggestion.startswith(f"Did you mean {meant}?" if meant else "It takes")


@pytest.mark.parametrize("kind", ["many-to-many", "MANY_TO_MANY"])
def test_a_choice_may_be_spelled_in_another_convention(kind):
    files = kit.springboot_generate_relationship("Book", "Tag", kind)["files"]
    assert "@ManyToMany" in "".join(each["content"] for each in files)


@pytest.mark.parametrize(
    ("fields", "advice"),
    [(["name:List<string>"], "Did you mean String"), ({"name": "String", "age": "int"}, "Give a list")],
)
def test_fields_in_another_notation(fields, advice):
    with pytest.raises(JarlabError, match=advice):
        kit.generate_code("User", fields=fields)


def test_a_files_name_does_not_become_a_folder(tmp_path):
    with pytest.raises(JarlabError, match="Give the folder"):
        kit.generate_code("User", path=tmp_path / "User.java")
    assert list(tmp_path.iterdir()) == []


def test_a_tools_only_file_or_folder_is_called_path():
    takes = {name: inspect.signature(getattr(kit, name)).parameters for name in dir(kit)}
    writing_elsewhere = [name for name in takes if "output_dir" in takes[name]]
    assert writing_elsewhere
    assert [name for name in writing_elsewhere if "path" not in takes[name]] == []


def test_json_is_queried_from_the_command_line(capsys):
    assert main(["json-query", "$.a", "--code", '{"a": 41}', "--json"]) == 0
    assert '"value": 41' in capsys.readouterr().out
