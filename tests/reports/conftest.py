import shutil

import pytest

from tests.needs import require

# Nothing here needs the network, and Chromium would otherwise try it at every start.
OFFLINE = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    chromium = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture(scope="module")
def tab(browser):
    """One for a module's tests, since a new one costs a process."""
    page, trouble = browser.new_page(), []
    page.set_default_timeout(60_000)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
    return page, trouble


@pytest.fixture
def visit(tab):
    """Opens a page. The test fails on any console message, script error, alert or network request."""
    page, trouble = tab

    def open_page(path, view="", width=1280):
        page.goto("about:blank")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri() + view)
        if page.locator("#explorer").count():
            page.wait_for_selector("body[data-ready]")
        return page

    trouble.clear()
    yield open_page
    assert trouble == []
