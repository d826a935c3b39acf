"""The measures of anonymization, on a set small enough to count by eye. Every name here is invented."""

import json

from pauta.evaluation.anonymization import evaluate_anonymization
from pauta.masking import Policy


def measured(tmp_path, text, *annotations):
    spans = [
        {"start": text.index(words), "end": text.index(words) + len(words), "label": label, **more}
        for words, label, more in annotations
    ]
    file = tmp_path / "test.jsonl"
    file.write_text(json.dumps({"id": "1", "text": text, "language": "en", "spans": spans}))
    return evaluate_anonymization(file, lambda texts: [()] * len(texts), Policy())


def test_roles_are_judged_on_natural_persons_and_a_mention_must_be_found_whole(tmp_path):
    scores = measured(
        tmp_path,
        "Judge Orson Quillfeather heard Mr Thistlewood, Acme Ltd and the witness Una de la marchbanks.",
        ("Orson Quillfeather", "JUDGE", {}),
        ("Thistlewood", "PETITIONER", {}),
        ("Acme Ltd", "RESPONDENT", {}),
        ("Una de la marchbanks", "WITNESS", {}),
    )
    assert (scores["parties_and_witnesses_masked"], scores["parties_and_witnesses_masked_of"]) == (0.5, 2)
    assert (scores["judges_and_lawyers_kept"], scores["person_mentions_found"]) == (1, 0.5)
    assert (scores["person_character_precision"], scores["tagger_person_f1"]) == (1, 0)


def test_verdicts_are_judged_without_titles(tmp_path):
    scores = measured(
        tmp_path,
        "Mr Thistlewood, born in 1950, sued in Dover over lot 77.",
        ("Mr Thistlewood", "PERSON", {"identifier_type": "DIRECT"}),
        ("77", "CODE", {"identifier_type": "DIRECT"}),
        ("1950", "DATETIME", {"identifier_type": "NO_MASK"}),
        ("Dover", "LOC", {"identifier_type": "NO_MASK"}),
    )
    assert (scores["direct_identifiers_masked"], scores["no_mask_spans_kept"]) == (0.5, 0.5)
