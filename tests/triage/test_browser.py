"""The real server, in headless Chromium."""

import os
import shutil
import subprocess

import pytest

from pauta.processes import Children

CHROMIUM = shutil.which("chromium")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium")


@pytest.fixture
def address(settings):
    with Children(settings) as children:
        server = children.pauta("dashboard", "--port", "0", stdout=subprocess.PIPE, text=True)
        yield server.stdout.readline().split()[-1]
        server.terminate()
        assert server.wait(30) == 0


@pytest.fixture
def page(address):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser.new_page(base_url=address, locale="pt-BR")
        browser.close()


def tab_to(page, name):
    """Press Tab until the link or button with this text has the focus, then Enter."""
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent.trim()") == name:
            with page.expect_navigation():
                page.keyboard.press("Enter")
            return
    pytest.fail(f"The keyboard never reaches {name}")


def test_a_reviewer_corrects_and_approves_by_keyboard_and_every_page_loads_cleanly(docket, address, page):
    document = docket.scored(docket.case(), 0.4, flagged=True, passage="A perícia")
    docket.scored(docket.case(outcome="affirmed", decided_on=docket.ago(days=1)), 0.3)
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: requests.append(request.url))

    page.goto("/")
    page.get_by_label("Usuário").fill("ana")
    page.keyboard.press("Tab")
    page.keyboard.type(docket.account("ana", "reviewer"))
    tab_to(page, "Entrar")
    tab_to(page, "Revisão")
    tab_to(page, "Começar a revisão")
    page.evaluate("window.find('xaxá')")
    page.wait_for_function("() => document.getElementById('value').value === 'xaxá'")
    page.focus("#value")
    tab_to(page, "Mascarar")
    tab_to(page, "Aprovar e liberar")
    assert page.get_by_role("status").inner_text() == "Aprovado e liberado."
    assert "xaxá" not in docket.row(document).anonymized_text

    page.set_viewport_size({"width": 390, "height": 800})
    for path in ("/", "/backlog", "/documents", "/cases/1", "/quality", "/review/1"):
        assert page.goto(path).status == 200
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path
    assert complaints == []
    assert all(url.startswith(address) for url in requests)
