import pytest

from tests.support.browser import chromium, jupyter
from tests.support.shop import make_shop


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    make_shop(folder / "shop.jar")
    with jupyter(folder, env={"JARLAB_HOME": str(tmp_path_factory.mktemp("home"))}) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched
