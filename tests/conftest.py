import os
import sys

import pytest

import jarlab
from tests.support.downloads import CACHE
from tests.support.programs import make_jar
from tests.support.zoo import zoo_files


@pytest.fixture(scope="session", autouse=True)
def jarlab_home(tmp_path_factory):
    """Keep the tests away from the user's own settings, kernels and saved work."""
    with pytest.MonkeyPatch.context() as patch:
        for variable in [name for name in os.environ if name.startswith("JARLAB_")]:
            patch.delenv(variable)
        home = tmp_path_factory.mktemp("home")
        # Downloads are pinned by checksum, so one run can keep them for the next.
        (CACHE / "downloads").mkdir(exist_ok=True)
        if sys.platform != "win32":
            (home / "cache").mkdir()
            (home / "cache" / "downloads").symlink_to(CACHE / "downloads")
        patch.setenv("JARLAB_HOME", str(home))
        yield home


@pytest.fixture(scope="session")
def zoo_jar(tmp_path_factory):
    return make_jar(tmp_path_factory.mktemp("zoo") / "zoo.jar", zoo_files())


@pytest.fixture
def zoo(zoo_jar):
    with jarlab.open(zoo_jar) as workspace:
        yield workspace


@pytest.fixture(scope="module", autouse=True)
def no_workspace_outlives_its_module():
    yield
    for workspace in jarlab.workspaces():
        workspace.close()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    return _fail_a_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _fail_a_skip_in_ci((yield))


def _fail_a_skip_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may skip in CI: {report.longrepr}"
    return report
