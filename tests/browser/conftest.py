"""Real Chromium. Any error in its console, such as a refused inline style, fails the test."""

import shutil

import pytest
from django.db import connection
from playwright.sync_api import expect, sync_playwright

from tests.support.people import logged_in, person

PATIENCE_MS = 60_000
PROGRAMS = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"  # the lightest first


@pytest.fixture(scope="module")
def chromium(url):
    """For one module at a time: Playwright keeps an event loop running, which other tests must not meet."""
    installed = next(filter(None, map(shutil.which, PROGRAMS)), None)
    expect.set_options(timeout=PATIENCE_MS)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=installed)
        connection.close()


@pytest.fixture
def console():
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def stranger(chromium, url, api, console):
    with chromium.new_context(base_url=url, viewport={"width": 1400, "height": 900}) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and console.append(message.text))
        page.on("pageerror", lambda error: console.append(str(error)))
        page.on("dialog", lambda dialog: (console.append("Text ran as a script"), dialog.dismiss()))
        yield page


@pytest.fixture
def page(stranger, url):
    session = logged_in(person(is_superuser=True)).session.session_key
    stranger.context.add_cookies([{"name": "sessionid", "value": session, "url": url}])
    return stranger
