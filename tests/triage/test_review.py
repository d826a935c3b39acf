import hashlib
import json

import jsonschema
import pytest
import sqlalchemy as sa

from pauta.resources import data_folder
from pauta.store.originals import Originals
from pauta.store.redo import reprocess


def correct(reviewer, document, value, action="mask", kind="witness"):
    return reviewer.post(f"/review/{document}/correct", value=value, action=action, kind=kind).location


def digest_on_page(reviewer, document):
    return reviewer.page(f"/review/{document}").xpath("//input[@name='digest']/@value")[0]


def approve(reviewer, document):
    return reviewer.post(f"/review/{document}/approve", digest=digest_on_page(reviewer, document)).location


def test_a_reviewer_works_through_the_queue(docket, visit):
    first, _, second = docket.document(flagged=True), docket.document(), docket.document(flagged=True)
    docket.document(docket.case(secret=True), flagged=True)
    reviewer = visit("reviewer")
    assert reviewer.page("/review").xpath("//tbody//a/@href") == [f"/review/{first}", f"/review/{second}"]
    facing = [
        [cell.text_content().strip() for cell in row] for row in reviewer.page(f"/review/{first}").xpath("//tbody/tr")
    ]
    assert [f"Autora: {docket.party}", "Autora: [PARTY_1]"] in facing
    assert docket.row(first).anonymized_text is None
    assert approve(reviewer, first) == f"/review/{second}?said=approved"
    assert approve(reviewer, second) == "/review?said=approved"
    assert "[PARTY_1]" in docket.row(first).anonymized_text
    assert len(docket.ask("SELECT 1 FROM analytics.search('pensao')")) == 3


def test_a_mask_is_added_or_lifted_at_every_mention_and_waits_for_approval(docket, visit):
    document = docket.document(text=docket.decision + "Ouvida, XAXÁ confirmou.")
    reviewer = visit("reviewer")
    assert correct(reviewer, document, " xaxa ").endswith("said=masked")
    assert docket.row(document).withheld == "review"
    correct(reviewer, document, docket.party, "keep", "party")
    approve(reviewer, document)
    text = docket.row(document).anonymized_text
    assert "xax" not in text.lower()
    assert text.count("Zuleica") == 2
    correct(reviewer, document, docket.party, "mask", "party")
    approve(reviewer, document)
    assert "Zuleica" not in docket.row(document).anonymized_text


def test_an_added_mask_covers_the_whole_case_and_a_lifted_one_only_its_document(docket, visit):
    case, reviewer = docket.case(), visit("reviewer")
    document, sibling, stranger = docket.document(case), docket.document(case), docket.document(docket.case())
    correct(reviewer, document, "xaxá")
    correct(reviewer, document, docket.party, "keep", "party")
    later = docket.document(case)
    assert ["xaxá" in docket.row(id_).anonymized_text for id_ in (sibling, later, stranger)] == [False, False, True]
    assert "Zuleica" not in docket.row(sibling).anonymized_text
    correct(reviewer, document, "Xaxá", "dismiss")
    assert "xaxá" in docket.row(sibling).anonymized_text


def test_a_correction_keeps_the_policy_that_each_document_was_masked_by(docket, visit):
    case, reviewer = docket.case(), visit("reviewer")
    document, sibling = docket.document(case, flagged=True), docket.document(case)
    docket.mask(document, strategy="omissis")
    docket.mask(sibling, deny=["perícia"])
    approve(reviewer, document)
    correct(reviewer, document, "xaxá")
    approve(reviewer, document)
    assert "dona OMISSIS" in docket.row(document).anonymized_text
    assert not [word for word in ("perícia", "xaxá") if word in docket.row(sibling).anonymized_text]


def test_corrections_survive_masking_again_and_approval_holds_only_for_the_same_text(docket, visit):
    document, reviewer = docket.document(flagged=True), visit("reviewer")
    correct(reviewer, document, "xaxá")
    approve(reviewer, document)
    approved = docket.row(document).anonymized_text
    docket.mask(document)
    assert docket.row(document).anonymized_text == approved
    docket.mask(document, strategy="omissis")
    assert docket.row(document).withheld == "review"
    approve(reviewer, document)
    assert "xaxá" not in docket.row(document).anonymized_text


def test_corrections_and_approval_survive_reprocessing_from_the_original(docket, desk, visit):
    desk.add(docket.decision)
    desk.work()
    reviewer = visit("reviewer")
    correct(reviewer, 1, "xaxá")
    approve(reviewer, 1)
    approved = docket.row(1).anonymized_text
    reprocess(docket.engine, [], "convert", None, False)
    desk.work()
    assert docket.row(1).anonymized_text == approved
    assert "xaxá" not in approved


def test_a_text_that_changed_since_it_was_read_is_not_approved(docket, visit):
    document, reviewer = docket.document(flagged=True), visit("reviewer")
    seen = digest_on_page(reviewer, document)
    correct(reviewer, document, docket.party, "keep", "party")
    assert reviewer.post(f"/review/{document}/approve", digest=seen).location.endswith("said=changed")
    assert docket.row(document).withheld == "review"


def test_a_secret_document_is_never_released(docket, visit):
    case = docket.case()
    document, reviewer = docket.document(case, flagged=True), visit("reviewer")
    approve(reviewer, document)
    docket.change("UPDATE cases SET secret = true")
    docket.mask(document)
    approve(reviewer, document)
    assert docket.change("SELECT withheld, words FROM releases") == [("secret", None)]


def test_a_correction_that_matches_nothing_changes_nothing(docket, visit):
    document, reviewer = docket.document(), visit("reviewer")
    for value in ("Ninguém Assim", "", ".", "\0", "uleic"):
        assert correct(reviewer, document, value).endswith("said=not_found")
    assert correct(reviewer, 99, "Zuleica").endswith("said=not_found")
    assert reviewer.post(f"/review/{document}/correct", value="Zuleica", action="mask", kind="x").status_code == 400
    assert docket.change("SELECT * FROM corrections") == []
    assert docket.row(document).withheld is None


def test_the_trail_leads_from_the_source_file_to_the_published_text(docket, visit, command, tmp_path):
    source = tmp_path / "Zuleica.html"
    source.write_bytes(b"<p>an original</p>")
    document = docket.document(flagged=True, sha256=Originals(docket.settings).put(source.read_bytes()))
    docket.change(
        "INSERT INTO sources (location, location_key, name_key, status, document_id, received_at) "
        "SELECT :location, '', '', 'stored', id, received_at FROM documents",
        location=str(source),
    )
    reviewer = visit("reviewer")
    original = reviewer.get(f"/review/{document}/original")
    assert original.data == source.read_bytes()
    assert original.headers["Content-Disposition"].startswith(f"attachment; filename=original-{document}")
    correct(reviewer, document, "xaxá")
    approve(reviewer, document)
    command("export", tmp_path / "out")
    trail = [json.loads(line) for line in command("audit", source, "--json").stdout.splitlines()]
    steps = ["receive", "find_source", "convert", "download_original", "mask", "add_mask", "view_original", "approve"]
    assert [entry["action"] for entry in trail] == [*steps, "export"]
    assert trail[1]["detail"]["location"] == str(source)
    assert {entry["actor"] for entry in trail[5:8]} == {"reviewer"}
    published = hashlib.sha256((tmp_path / "out" / f"{document}.txt").read_bytes()).hexdigest()
    assert trail[-1]["detail"]["text_sha256"] == trail[-2]["detail"]["text_sha256"] == published


def test_the_trail_is_append_only_holds_no_text_and_outlives_its_document(docket, visit):
    document = docket.document()
    correct(visit("reviewer"), document, "xaxá")
    for statement in ("UPDATE audit SET actor = 'x'", "DELETE FROM audit", "TRUNCATE audit"):
        with pytest.raises(sa.exc.DBAPIError, match="append-only"):
            docket.change(statement)
    docket.change("DELETE FROM documents")
    entries = docket.change("SELECT * FROM audit WHERE document_id = :id", id=document)
    assert [entry.action for entry in entries] == ["add_mask"]
    assert "xax" not in str(entries)
    assert docket.change("SELECT * FROM corrections") == []


def test_approved_corrections_export_as_training_data(docket, visit, command, tmp_path):
    from pauta.evaluation.annotations import read_annotated

    document, reviewer = docket.document(), visit("reviewer")
    docket.document(flagged=True)
    correct(reviewer, document, "xaxá")
    correct(reviewer, document, docket.judge, "dismiss", "judge")
    approve(reviewer, document)
    out = tmp_path / "training.jsonl"
    assert "Don't publish" in command("export", out, "--format", "training").stderr
    [row] = map(json.loads, out.read_text().splitlines())
    people = {(row["text"][span["start"] : span["end"]], span["role"]) for span in row["spans"]}
    assert {(docket.party, "party"), ("xaxá", "witness")} <= people
    assert docket.judge not in dict(people)
    jsonschema.validate(row, json.loads((data_folder("schemas") / "training.schema.json").read_text()))
    assert out.stat().st_mode & 0o077 == 0
    assert len(list(read_annotated(out))) == 1
