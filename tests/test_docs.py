"""The manual's links and names. tests/test_examples.py runs its examples."""

import inspect
import json
import re
from functools import reduce

import pytest

import jarlab
from tests.support.examples import PAGES, ROOT, tokens
from tests.support.programs import make_jar


def in_source(pattern):
    return {
        found
        for path in ROOT.glob("jarlab/**/*.py")
        for found in re.findall(pattern, path.read_text("utf-8"))
    }


def test_the_settings_page_lists_every_setting_and_error_code():
    listed = set(re.findall(r"`([A-Z_]+)`", (ROOT / "docs/settings.md").read_text("utf-8")))
    assert {name for name in listed if name.startswith("JARLAB_")} == in_source(r'"(JARLAB_[A-Z_]+)"')
    assert in_source(r'\n    code = "([A-Z_]+)"') - listed == {"ERROR"}


def links(page):
    """Each as a file and an anchor."""
    for token in tokens(page):
        target = token.attrs.get("href") or token.attrs.get("src")
        if target and not target.startswith("https://"):
            file, _, anchor = target.partition("#")
            yield (PAGES[page].parent / (file or page)).resolve(), anchor


def anchors(path):
    """As GitHub makes them."""
    found = list(tokens(path.name))
    headings = [found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def quoted(page):
    return [token.content for token in tokens(page) if token.type == "code_inline"]


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    assert [
        (path, anchor)
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ] == []


def test_the_readme_links_every_page_and_every_image_is_shown():
    assert set(ROOT.glob("docs/*.md")) - {path for path, _ in links("README.md")} == set()
    assert set(ROOT.glob("docs/images/*")) - {path for page in PAGES for path, _ in links(page)} == set()


def test_calls_in_running_text_fit_their_functions(tmp_path):
    start = {"ws": jarlab.open(make_jar(tmp_path / "empty.jar", {})), "jarlab": jarlab}
    calls = [
        (page, found)
        for page in PAGES
        for text in quoted(page)
        if (found := re.fullmatch(r"(ws|jarlab)\.([\w.]+)(\(.*\))?", text))
    ]
    assert len(calls) > 100
    for page, found in calls:
        *owners, name = found[2].split(".")
        owner = reduce(getattr, owners, start[found[1]])
        if keywords := set(re.findall(r"(\w+)=(?!=)", found[3] or "")):
            assert keywords <= inspect.signature(getattr(owner, name)).parameters.keys(), (page, found[0])
        else:
            assert name in dir(owner) or hasattr(owner, name), (page, found[0])


def test_the_api_page_has_the_signature_of_every_public_function():
    owners = {"jarlab.": jarlab, "ws.": jarlab.Workspace, "diff.": jarlab.Diff, "corpus.": jarlab.Corpus}
    functions = {
        prefix + name: getattr(owner, name)
        for prefix, owner in [*owners.items(), ("", jarlab.sources)]
        for name in dir(owner)
        if not name.startswith("_") and inspect.isfunction(getattr(owner, name))
    }
    functions |= {name: getattr(jarlab.viewers, name) for name in jarlab.viewers.__all__ if name != "view"}
    signatures = set()
    for name, function in functions.items():
        parameters = inspect.signature(function).parameters.values()
        bare = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
        signatures.add(f"{name}{inspect.Signature(bare)}")
    assert {text for text in quoted("python.md") if text.endswith(")")} - {"help()"} == signatures


def test_each_client_is_given_the_same_command():
    def words(value):
        if isinstance(value, str):
            return [value]
        items = value.values() if isinstance(value, dict) else value
        return [word for item in items for word in words(item)]

    lines = [text for text in quoted("README.md") if "--project" in text]
    assert len(lines) == 5
    for line in lines:
        given = words(json.loads(line)) if line.startswith("{") else line.split()
        assert given[-6:] == ["uv", "run", "--project", "/path/to/jarlab", "jarlab", "mcp"]


def test_names_in_running_text_are_known_to_the_code():
    """A name that has an underscore, or a flag, is too unusual to be there by chance."""
    files = [path for folder in ("jarlab", "benchmarks", "fuzz") for path in (ROOT / folder).rglob("*")]
    files = [path for path in files if path.suffix in (".py", ".toml", ".java", ".j2")]
    known = {word for path in files for word in re.findall(r"[\w-]+", path.read_text("utf-8"))}
    known |= {path.stem for path in files} | {name.replace("_", "-") for name in known}
    known |= set(re.findall(r"[\w-]+", (ROOT / "tests/surface.txt").read_text("utf-8")))
    known |= {"iinc_w", "--x"}  # javap's name, and a variable of CSS.
    pattern = r"[a-z]+(?:[_-][a-z]+)+|--[a-z-]+"
    assert [
        (page, name)
        for page in PAGES
        for name in quoted(page)
        if re.fullmatch(pattern, name) and name not in known
    ] == []


def test_files_that_the_manual_names_exist():
    pattern = r"(jarlab|tests|benchmarks|fuzz|notebooks|extension)/[\w/]+\.\w+"
    named = {name for page in PAGES for name in quoted(page) if re.fullmatch(pattern, name)}
    assert named and [name for name in named if not (ROOT / name).exists()] == []
