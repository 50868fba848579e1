import re

import pytest

import jarlab
from tests.support.editing import refused
from tests.support.programs import files_of, javac, make_jar

REUSED = """
class Reused {
    static int work(int limit, String text) {
        int sum = 0;
        for (int i = 0; i < limit; i++) sum += i;
        for (int j = limit; j > 0; j--) sum *= j;
        for (String part : text.split(",")) sum += part.length() * part.hashCode();
        { String label = "n" + sum; System.out.println(label); System.out.println(label); }
        try { sum /= limit; } catch (ArithmeticException error) { error.printStackTrace(); }
        return sum;
    }
}
"""


@pytest.fixture
def reused(tmp_path, own_home):
    (tmp_path / "src").mkdir()
    (tmp_path / "src" / "Reused.java").write_text(REUSED)
    classes = files_of(javac(tmp_path / "src", tmp_path / "classes", "-g:none"))
    return jarlab.open(make_jar(tmp_path / "reused.jar", classes))


def test_each_local_goes_by_the_name_that_the_source_shows_though_slots_are_reused(reused):
    source = reused.source("Reused#work")
    names = sorted(set(re.findall(r"var\d+", source)))
    assert len(names) == 8
    for name in names:
        reused.rename("Reused#work", "chosen", variable=name)
        renamed = reused.source("Reused#work")
        assert re.sub(r"var\d+", "_", renamed) == re.sub(
            r"var\d+", "_", re.sub(rf"{name}\b", "chosen", source)
        )
        reused.undo()
    refused(reused, lambda: reused.rename("Reused#work", "x", variable="var99"), "no variable")


@pytest.mark.parametrize("last_first", [False, True])
def test_all_locals_can_be_named_one_after_another(reused, last_first):
    for number in range(8):
        name = list(dict.fromkeys(re.findall(r"var\d+", reused.source("Reused#work"))))[-last_first]
        reused.rename("Reused#work", f"name{number}", variable=name)
    assert len(set(re.findall(r"name\d", reused.source("Reused#work")))) == 8
