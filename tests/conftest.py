"""One real PostgreSQL and one real HTTP server for the whole run. Each test has banks of its own."""

import contextlib
import gc
import os
import shutil
import tempfile
from pathlib import Path

import django
import pytest
from hypothesis import settings as property_settings

from backstory.cli import ALLOCATIONS_PER_COLLECTION

gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
SCRATCH = Path(tempfile.mkdtemp(prefix="backstory-tests-"))

for name in [name for name in os.environ if name.startswith(("BACKSTORY_", "OTEL_"))]:
    if name != "BACKSTORY_CACHE_DIR":
        del os.environ[name]
os.environ.update(
    BACKSTORY_DATA_DIR=str(SCRATCH / "data"),
    BACKSTORY_API_KEY="key-for-the-tests",
    BACKSTORY_WEB_PROCESSES="1",  # as the server that the tests share has
    BACKSTORY_DATABASE_CONNECTIONS="20",
    DJANGO_SETTINGS_MODULE="backstory.settings",
)
with contextlib.chdir(SCRATCH):  # away from the developer's .env
    django.setup()

property_settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
property_settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.support")
pytest_plugins = ["tests.support.fixtures"]


def pytest_unconfigure():
    shutil.rmtree(SCRATCH, ignore_errors=True)
