import json

import jsonschema

from pauta.intake.facts import FIELDS
from pauta.jobs.producer import ingest
from pauta.resources import data_folder


def test_a_row_with_every_field_of_the_input_schema_reaches_the_views(docket, tmp_path):
    schema = json.loads((data_folder("schemas") / "input.schema.json").read_text())
    row = {"text": docket.decision, "id": 1, "language": "pt", "file": None, "case_number": "1234/2020"}
    row |= {"court": "Corte", "subject": "Posse", "priority": True, "secret": False, "suspended": None}
    row |= {"filed_on": "2020-01-02", "submitted_on": "2023-03-04", "birth_date": "1930-05-06"}
    row |= {"parties": [docket.party], "appellant": docket.party, "outcome": "annulled", "decided_on": "2021-07-08"}
    jsonschema.validate(row, schema)
    assert set(row) == set(schema["properties"]) >= set(FIELDS)
    (tmp_path / "texts.jsonl").write_text(json.dumps(row))
    ingest([str(tmp_path / "texts.jsonl")], docket.settings, progress=False)
    backlog = docket.ask("SELECT case_number, court, rank_reason, submitted_on::text FROM analytics.backlog")
    assert backlog == [("1234/2020", "Corte", "age_80", "2023-03-04")]
