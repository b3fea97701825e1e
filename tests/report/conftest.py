import shutil

import pytest

QUIET = "background-networking component-update sync quic gpu"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    flags = [f"--disable-{feature}" for feature in QUIET.split()]
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def open_page(browser):
    """Opens a report offline. The test fails if the page errs, or asks for anything else."""
    page = browser.new_page(viewport={"width": 1440, "height": 900}, offline=True)
    faults, own = [], set()
    page.set_default_timeout(20_000)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url in own or faults.append(request.url))

    def open_page(path):
        own.add(path.as_uri())
        page.goto(path.as_uri())
        page.wait_for_selector("h1")
        return page

    yield open_page
    page.close()
    assert faults == []
