import asyncio

import pytest
from hindsight_client import Hindsight


@pytest.fixture
def run():
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    yield loop.run_until_complete
    loop.close()
    asyncio.set_event_loop(None)  # or the next Hindsight client would take the closed loop


@pytest.fixture
def client(api, run):
    with Hindsight(api.url, api_key=api.key) as client:
        yield client
