import re

import pytest

from pauta.store.accounts import FREE_ATTEMPTS


def addresses(visitor, method):
    rules = visitor.client.application.url_map.iter_rules()
    open_to_all = ("static", "health", "access.login")
    return [
        re.sub("<.*?>", "1", rule.rule) for rule in rules if method in rule.methods and rule.endpoint not in open_to_all
    ]


def test_every_page_needs_a_login(docket, visit):
    docket.document(docket.case())
    visitor = visit()
    answers = [visitor.get(page) for page in addresses(visitor, "GET")]
    answers += [visitor.post(page) for page in addresses(visitor, "POST")]
    assert len(answers) >= 13
    assert all(answer.status_code == 302 and answer.location.startswith("/login") for answer in answers)
    assert visitor.get("/health").text == "ok"


def test_an_analyst_reaches_no_review_page(docket, visit):
    docket.document(docket.case(), flagged=True)
    analyst = visit("analyst")
    for method, send in (("GET", analyst.get), ("POST", analyst.post)):
        assert {send(page).status_code for page in addresses(analyst, method) if page.startswith("/review")} == {403}
    assert "/review" not in analyst.get("/").text + analyst.get("/cases/1").text


def test_a_form_from_another_site_changes_nothing(docket, visit):
    docket.document()
    reviewer, stranger = visit("reviewer"), visit()
    form = {"value": "perícia", "kind": "party", "action": "mask"}
    for page in [*addresses(reviewer, "POST"), "/login"]:
        assert reviewer.post(page, **form, token="").status_code == 400
        assert reviewer.post(page, **form, token="ç").status_code == 400
        assert reviewer.post(page, **form, token=stranger.token()).status_code == 400
        assert reviewer.post(page, {"Sec-Fetch-Site": "same-site"}, **form).status_code == 400
    assert docket.change("SELECT * FROM corrections") == []
    assert reviewer.get("/").status_code == 200


def test_pages_are_not_framed_cached_or_scripted_from_elsewhere(visit):
    headers = visit("analyst").get("/").headers
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert headers["Cache-Control"] == "no-store"


def test_logging_in_gives_a_new_cookie_and_logging_out_ends_it(docket, visit):
    visitor, password = visit(), docket.account("ana", "analyst")
    visitor.token()
    before = visitor.client.get_cookie("pauta_session").value
    visitor.post("/login", {"Origin": "https://localhost"}, name=" Ana ", password=password)
    cookie = visitor.client.get_cookie("pauta_session")
    assert (cookie.value != before, cookie.http_only, cookie.secure, cookie.same_site) == (True, True, True, "Lax")
    assert cookie.value not in str(docket.change("SELECT encode(digest, 'escape') FROM sessions"))
    assert visitor.get("/").status_code == 200
    visitor.post("/logout")
    visitor.client.set_cookie("pauta_session", cookie.value)
    assert visitor.get("/").status_code == 302


def test_a_session_runs_out(docket, visit):
    analyst = visit("analyst")
    docket.change("UPDATE sessions SET opened_at = now() - interval '13 hours'")
    assert analyst.get("/").status_code == 302


def test_after_several_wrong_passwords_even_the_right_one_must_wait(docket, visit):
    visitor, password = visit(), docket.account("ana", "analyst")
    assert visitor.post("/login", name="nobody\0", password=password).status_code == 401
    for _ in range(FREE_ATTEMPTS):
        assert visitor.post("/login", name="ana", password="wrong").status_code == 401
    assert visitor.post("/login", name="ana", password=password).status_code == 401
    docket.change("UPDATE accounts SET tried_at = now() - interval '61 seconds'")
    assert visitor.post("/login", name="ana", password=password).status_code == 303


@pytest.mark.parametrize(
    "elsewhere", ["//elsewhere.invalid", "/%5Celsewhere.invalid", "https://elsewhere.invalid", "/%09/x"]
)
def test_login_returns_to_the_page_asked_for_and_never_to_another_site(docket, visit, elsewhere):
    visitor, password = visit(), docket.account("ana", "analyst")
    login = visitor.get("/backlog?q=pensão").location
    assert visitor.post(login, name="ana", password=password).location == "/backlog?q=pens%C3%A3o"
    assert visitor.post(f"/login?next={elsewhere}", name="ana", password=password).location == "/"
