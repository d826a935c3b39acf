import csv
import io
from itertools import chain, repeat
from string import Formatter
from unittest.mock import Mock

import pytest

from pauta.dashboard import snapshot
from pauta.languages import knowledge
from pauta.masking import ROLES
from pauta.processes import wait_until
from pauta.store.analytics import analyst_engine

PAGES = ["/", "/backlog", "/backlog?state=decided", "/documents", "/quality", "/review"]
MARKUP = "<script>alert(1)</script>"


def listed(visitor, query=""):
    links = visitor.page(f"/backlog?{query}").xpath("//tbody//a/@href")
    return [int(link.rpartition("/")[2]) for link in links]


def test_an_empty_database_has_every_page(visit):
    reviewer = visit("reviewer")
    for page in [*PAGES, "/backlog?q=pensao&court=x&sort=score", "/documents?q=x&state=review"]:
        assert reviewer.page(page).xpath("//*[contains(@class, 'empty')]"), page


@pytest.mark.parametrize("language", ["en", "pt", "it"])
def test_every_page_with_a_starter_score_says_that_it_is_not_validated(docket, visit, language):
    docket.scored(docket.case(), 0.42, passage="A perícia")
    docket.scored(docket.case(outcome="reversed", decided_on=docket.ago(days=2)), 0.42)
    analyst, warning = visit("analyst"), knowledge("dashboard")[language]["score"]["unvalidated"]
    analyst.get(f"/?lang={language}")
    for page in [*PAGES[:-1], "/cases/1", "/documents/2"]:
        text = analyst.text(page)
        assert "42%" in text
        assert warning in text, page
    assert "not validated for your court" in analyst.get("/backlog.csv").text


def test_a_validated_score_has_no_warning_and_is_never_shown_as_certain(docket, visit):
    docket.scored(docket.case(), 0.999, validated=True)
    text = visit("analyst").text("/")
    assert ">99%" in text
    assert "not validated" not in text


def test_the_backlog_filters_and_sorts_by_score_only_within_the_legal_order(docket, visit):
    unscored, low, high = docket.case("A", 300), docket.case("A", 200, subject="Posse"), docket.case("B", 100)
    elderly = docket.case("B", 1, birth_date=docket.ago(years=90))
    suspended = docket.case(suspended=True)
    for case, probability in [(low, 0.3), (high, 0.9), (elderly, 0.1)]:
        docket.scored(case, probability)
    analyst = visit("analyst")
    assert listed(analyst) == [elderly, unscored, low, high]
    assert listed(analyst, "sort=score") == [elderly, high, low, unscored]
    assert analyst.page("/backlog?sort=score").xpath("//td[contains(@class, 'rank')]/text()") == ["1", "4", "3", "2"]
    assert listed(analyst, "min_score=30") == [low, high]
    assert listed(analyst, "court=B&reason=oldest_first") == [high]
    assert listed(analyst, "subject=Posse") == [low]
    assert listed(analyst, "court=C") == []
    assert listed(analyst, "state=suspended") == [suspended]


def test_search_finds_a_case_by_its_number_or_its_words(docket, visit):
    worded, numbered = docket.case(), docket.case(case_number="0005432-10.2021.4.05.9999")
    italian = docket.case(case_number="1234/2020")
    docket.document(worded)
    analyst = visit("analyst")
    assert listed(analyst, "q=PENSAO+pericia") == [worded]
    assert listed(analyst, "q=0005432-10.2021") == listed(analyst, "q=00054321020214059999") == [numbered]
    assert listed(analyst, "q=R.G.+n.+1234/20") == [italian]
    assert listed(analyst, "q=zuleica") == []
    assert analyst.page("/documents?q=-nada+PERIC*").xpath("//td/mark/text()") == ["perícia"]


def test_paging_and_the_csv_cover_the_same_cases(docket, visit):
    cases = [docket.case(waited=200 - n, subject="=1+1") for n in range(60)]
    docket.case("Outro")
    analyst = visit("analyst")
    assert listed(analyst, "court=TJ+Inventado") + listed(analyst, "court=TJ+Inventado&page=2") == cases
    [link] = analyst.page("/backlog?court=TJ+Inventado&page=2").xpath("//a[contains(@href, '.csv')]/@href")
    rows = list(csv.DictReader(io.StringIO(analyst.get(link).data.decode("utf-8-sig"))))
    assert [(int(row["rank"]), int(row["case_id"])) for row in rows] == list(enumerate(cases, 1))
    assert rows[0]["subject"] == "'=1+1"
    assert analyst.get(link, headers={"Accept-Language": "pt-BR"}).text.startswith("\ufeffrank;case_id;")


def test_odd_arguments_get_a_page(docket, visit):
    docket.document(docket.case())
    reviewer = visit("reviewer")
    odd = "?page=-9999999999999999999999&min_score=1e999&q=%00%ff'(*&state=x&court=%00&lang=../x&said=x.y&self=1"
    for page in ("/", "/backlog", "/backlog.csv", "/documents", "/cases/1", "/review", "/review/1"):
        for arguments in (odd, "?page=" + "9" * 30):
            assert reviewer.get(page + arguments).status_code == 200
    for page in ("/cases/7", "/documents/7", "/cases/" + "9" * 30, "/nowhere"):
        assert reviewer.get(page).status_code == 404


def test_a_case_marks_its_masks_and_the_passages_behind_its_score(docket, visit):
    case = docket.case()
    docket.document(case, kind="appellate", text="Despacho.")
    docket.scored(case, 0.7, passage="Na audiência, Zuleica falou")
    page = visit("analyst").page(f"/cases/{case}")
    assert page.xpath("//mark/text()")[:2] == ["[PARTY_1]", "[PARTY_1]"]
    assert "".join(page.xpath("//span[@class='towards']//text()")) == "Na audiência, [PARTY_1] falou"
    assert page.xpath("//ol//a/@href") == ["#passage-1"]
    assert len(page.xpath("//*[@id='passage-1']")) == 1
    assert "Zuleica" not in page.text_content()


def test_a_long_text_comes_in_parts_and_a_passage_links_to_its_part(docket, visit):
    document = docket.scored(None, 0.7, text="nada consta dos autos\n" * 2500 + "fim da lide", passage="fim da lide")
    analyst = visit("analyst")
    [link] = analyst.page(f"/documents/{document}").xpath("//ol//a/@href")
    assert link == f"/documents/{document}?page=2#passage-1"
    assert analyst.page(link).xpath("//*[@id='passage-1']/text()") == ["fim da lide"]


def test_text_from_documents_and_metadata_stays_text(docket, visit):
    case = docket.case(MARKUP, subject=MARKUP, case_number=MARKUP)
    docket.scored(case, 0.5, MARKUP, text=f"{MARKUP} {docket.decision}", passage=MARKUP)
    docket.scored(docket.case(MARKUP, outcome="affirmed"), 0.5, MARKUP, flagged=True)
    reviewer = visit("reviewer")
    for page in [*PAGES, "/cases/1", "/review/1", f'/documents?q=">{MARKUP}']:
        html = reviewer.get(page).text
        assert "&lt;script&gt;" in html, page
        assert MARKUP not in html


def test_a_case_that_became_secret_is_hidden_before_the_next_snapshot(docket, visit, monkeypatch):
    docket.document(docket.case(case_number="7654321/2020", subject="Adoção"))
    analyst = visit("analyst")
    assert listed(analyst, "q=7654321") == [1]
    monkeypatch.setattr(snapshot, "_FEW_ROWS", 0)
    docket.change("UPDATE cases SET secret = true")
    assert listed(analyst, "q=7654321") == listed(analyst, "subject=Adoção") == []
    for page in ("/", "/backlog", "/backlog.csv", "/documents", "/cases/1"):
        assert not [word for word in ("7654321", "perícia") if word in analyst.get(page).text], page


def test_a_large_database_is_refreshed_in_the_background_and_outlasts_a_failure(docket, monkeypatch):
    snapshots = snapshot.Snapshots(analyst_engine(docket.settings))
    for name, value in [("_FEW_ROWS", 0), ("_SHORTEST_REST_SECONDS", 0.01), ("_REST_TO_WORK", 0)]:
        monkeypatch.setattr(snapshot, name, value)
    monkeypatch.setattr(snapshot.reports, "failures", Mock(side_effect=chain([OSError()], repeat([]))))
    docket.case()
    assert len(snapshots.latest().cases["pending"]) == 0
    with snapshots.kept_fresh():
        assert wait_until(lambda: len(snapshots.latest().cases["pending"]) == 1, 60)


def test_the_overview_counts_and_charts_the_backlog(docket, visit):
    docket.scored(docket.case(waited=10, birth_date=docket.ago(years=81)), 0.95)
    docket.scored(docket.case(waited=400, priority=True), 0.05, flagged=True)
    docket.case(waited=4000)
    docket.document(status="quarantined", reason="password_protected")
    page = visit("analyst").page("/")
    assert page.xpath("//dl//strong/text()") == ["3", "2", "1", "400", "1"]
    assert page.xpath("//rect/title/text()")[:5] == [
        "<1 · Aged 80 or more: 1",
        "1–2 · Aged 60, or other priority: 1",
        "7+ · Over the target: 1",
        "0–10 · Pending appeals: 1",
        "90–100 · Pending appeals: 1",
    ]
    assert "Password-protected" in page.text_content()


def test_model_quality_sums_its_months(docket, visit):
    for months, outcome, probability in [(0, "reversed", 0.8), (2, "affirmed", 0.6), (2, "affirmed", 0.1)]:
        docket.scored(docket.case(outcome=outcome, decided_on=docket.ago(months=months)), probability)
    page = visit("analyst").page("/quality")
    assert page.xpath("//dl//strong/text()") == ["3", "33%", "50%", "100%", "0.137"]
    assert "too few" in page.text_content()


def test_a_failure_shows_and_logs_nothing_of_its_message(visit, monkeypatch, capsys, docket):
    from pauta import logs

    def fail(*_):
        raise ValueError(docket.party)

    analyst = visit("analyst")
    monkeypatch.setattr("logging.root.handlers", [])
    logs.configure(docket.settings)
    monkeypatch.setattr("pauta.store.reports.cases", fail)
    response, log = analyst.get("/backlog"), capsys.readouterr().err
    assert (response.status_code, "ValueError" in log) == (500, True)
    assert "Zuleica" not in response.text + log


@pytest.mark.parametrize("topic", ["dashboard", "terms"])
def test_every_language_has_the_same_messages_with_the_same_fields(topic):
    def fields(messages):
        return {
            (section, name): {field for _, field, _, _ in Formatter().parse(text) if field}
            for section, named in messages.items()
            if section != "formats"
            for name, text in named.items()
        }

    assert set(knowledge("terms")["en"]["role"]) == set(ROLES)
    assert fields(knowledge(topic)["en"]) == fields(knowledge(topic)["pt"]) == fields(knowledge(topic)["it"])
