import re
import subprocess
import sys

from tests.support.downloads import APPIUM_SETTINGS, apk
from tests.support.surface import RECORD

ROOT = RECORD.parent.parent


def lines(path):
    return set(path.read_text(encoding="utf-8").splitlines())


def test_the_public_surface_is_the_recorded_one(tmp_path):
    apk(APPIUM_SETTINGS)  # Only here can a missing npm be a skip.
    # In a process of its own, since what other tests have left open would show in the tools' results.
    subprocess.run([sys.executable, "-m", "tests.support.surface", tmp_path / "now"], cwd=ROOT, check=True)
    recorded, current = lines(RECORD), lines(tmp_path / "now")
    assert sorted(recorded - current) == [], "Programs may rely on these, so they must stay."
    assert sorted(current - recorded) == [], "To promise these for good: python -m tests.support.surface"


def test_every_python_name_is_on_its_page():
    names = {
        found[1].rpartition(".")[2]
        for line in lines(RECORD)
        if (found := re.match(r"python (?!jarlab\.kit\.)([\w.]+)", line))
    }
    quoted = " ".join(re.findall(r"`([^`\n]+)`", (ROOT / "docs/python.md").read_text(encoding="utf-8")))
    assert names - set(re.findall(r"\w+", quoted)) == set()
