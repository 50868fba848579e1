import os
from pathlib import Path

import pytest

import jarlab
from tests.support.programs import make_jar
from tests.support.zoo import zoo_files


@pytest.fixture(scope="session")
def jarlab_home():
    return Path(os.environ["JARLAB_HOME"])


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
