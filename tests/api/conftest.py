import asyncio

import pytest
from hindsight_client import Hindsight


@pytest.fixture
def run():
    with asyncio.Runner() as runner:
        yield runner.run


@pytest.fixture
def client(api, run):
    with Hindsight(api.url, api_key=api.key) as client:
        yield client
