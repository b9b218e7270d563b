import shutil

import pytest

from tests.golden.project import Project

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, no other event loop can."""
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip(f"there is no browser on PATH: install one of {', '.join(BROWSERS)}")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a local page, offline. Any dialog, error or request for another file fails the test."""
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 1000})
    faults = []

    def open_page(path, may_fetch=()):
        allowed = ("data:", "blob:", *(file.resolve().as_uri() for file in (path, *may_fetch)))
        page = context.new_page()
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(allowed) or faults.append(sent.url))
        page.goto(path.resolve().as_uri())
        return page

    yield open_page
    context.close()
    assert faults == []


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """One for each module, so that its tests can share their runs."""
    root = tmp_path_factory.mktemp("project")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        yield Project(root)
