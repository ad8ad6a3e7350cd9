"""Headless Chromium, which can reach no other host."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 360, "height": 740}


@contextmanager
def new_page(viewport=DESKTOP, **options):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed. On Debian: apt-get install chromium")
    with sync_playwright() as playwright:
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        with playwright.chromium.launch(executable_path=chromium, args=[rules]) as browser:
            yield browser.new_page(viewport=viewport, **options)


@contextmanager
def opened(path, viewport=DESKTOP, **options):
    """The file's page. On leaving, it must have asked for nothing else, and logged no error."""
    requests, errors = [], []
    with new_page(viewport, **options) as page:
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(path.as_uri())
        yield page
    assert (requests, errors) == ([path.as_uri()], [])


def cells(page, section, text):
    """The cells of the one visible row that has this text."""
    row = page.locator(f"#{section} tbody tr:visible", has_text=text)
    assert row.count() == 1
    return [" ".join(cell.split()) for cell in row.locator("th, td").all_text_contents()]


def scrolls_sideways(page):
    page.evaluate("document.querySelectorAll('details').forEach((one) => { one.open = true })")
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
