"""Headless Chromium, which can reach no host."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 360, "height": 740}


@contextmanager
def opened(path, viewport=DESKTOP, **options):
    """The page. On leaving, it must have asked for nothing else, and logged no error."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed. On Debian: apt-get install chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--host-resolver-rules=MAP * ~NOTFOUND"])
        page, requests, errors = browser.new_page(viewport=viewport, **options), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(path.as_uri())
        yield page
        browser.close()
    assert (requests, errors) == ([path.as_uri()], [])


def cells(page, section, text):
    """The cells of the one visible row that has this text."""
    row = page.locator(f"#{section} tbody tr:visible", has_text=text)
    assert row.count() == 1
    return [" ".join(cell.split()) for cell in row.locator("th, td").all_text_contents()]


def scrolls_sideways(page):
    page.evaluate("document.querySelectorAll('details').forEach((one) => { one.open = true })")
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
