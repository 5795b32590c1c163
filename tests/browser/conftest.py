import os

import pytest

from scripts import harness


@pytest.fixture(scope="session")
def browser():
    if not harness.chromium_path():
        reason = "No Chromium was found on PATH or in the CHROMIUM variable."
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    # A test's tab closes before the optimising compilers have paid for their time.
    with harness.chromium("--js-flags=--max-opt=1", "--disable-smooth-scrolling") as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with harness.serving(harness.dashboard()) as server:
        yield server


@pytest.fixture(scope="session")
def contexts(browser):
    """A visitor is a tab. Tabs with the same options share the browser's cache of scripts, and so open faster."""
    return {}


@pytest.fixture
def visit(browser, server, contexts):
    """Open a path, or a whole address, as a new visitor. Any fault on the page or in the server fails the test."""
    pages, faults, logged = [], [], len(server.log.read_text())

    def visit(path="/", **options):
        if repr(options) not in contexts:
            contexts[repr(options)] = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        pages.append(page := contexts[repr(options)].new_page())
        page.set_default_timeout(40_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.requested = []
        page.on("request", lambda request: page.requested.append(request.url))
        page.goto(server.url + path if path.startswith("/") else path)
        harness.settle(page)
        return page

    yield visit
    for page in pages:
        page.close()
    assert not faults and "Traceback" not in server.log.read_text()[logged:], server.log.read_text()[logged:]


@pytest.fixture
def uploaded(visit, cohort_file):
    """A visitor on Explore, with the cohort's marker."""
    page = visit("/data")
    harness.upload(page, cohort_file)
    harness.pick(page, "Score: the test", "marker")
    harness.press(page, "Poor is the event")
    return page
