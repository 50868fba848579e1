"""Which of several jars' main methods are entry points."""

import pytest

import jarlab
from tests.support.programs import make_jar
from tests.support.zoo import saying

MARKS = {
    "maven": {"META-INF/maven/com.acme/shop/pom.properties": "groupId=com.acme"},
    "osgi": {"META-INF/MANIFEST.MF": "Manifest-Version: 1.0\r\nBundle-SymbolicName: org.codec\r\n"},
    "plain": {},
}


@pytest.mark.parametrize(
    ("jars", "opened", "counted"),
    [
        (["all/osgi", "all/maven"], ["all"], {"maven"}),
        (["all/osgi"], ["all"], {"osgi"}),
        (["maven", "lib/plain"], ["maven.jar", "lib"], {"maven"}),
        (["lib/plain", "lib/osgi"], ["lib"], {"plain"}),
        (["maven", "plain"], ["maven.jar", "plain.jar"], {"maven", "plain"}),
        (["osgi", "plain"], ["osgi.jar", "plain.jar"], {"plain"}),
        (["osgi", "lib/plain"], ["osgi.jar", "lib"], {"osgi"}),
    ],
)
def test_the_applications_mains_count_and_a_librarys_do_not(tmp_path, jars, opened, counted):
    for jar in jars:
        path = tmp_path / f"{jar}.jar"
        path.parent.mkdir(exist_ok=True)
        make_jar(path, {f"{path.stem}/A.class": saying("hi", f"{path.stem}/A")} | MARKS[path.stem])

    with jarlab.open([tmp_path / one for one in opened]) as ws:
        assert set(ws.entry_points.owner) == {f"{name}.A" for name in counted}
