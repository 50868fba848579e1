import pytest

import jarlab
from tests.support.front import Front
from tests.support.shop import make_shop


@pytest.fixture
def ws(tmp_path):
    with jarlab.open(make_shop(tmp_path / "shop.jar")) as workspace:
        yield workspace


@pytest.fixture
def front(ws):
    return Front(ws)
