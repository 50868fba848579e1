import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]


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


def test_links_lead_somewhere_and_the_readme_links_every_page():
    links = {
        page: {
            (page.parent / link).resolve()
            for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
        }
        for page in PAGES
    }
    assert [link for targets in links.values() for link in targets if not link.exists()] == []
    assert {page.resolve() for page in PAGES[1:]} - links[PAGES[0]] == set()
