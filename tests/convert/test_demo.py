from pathlib import Path

import pytest

from pauta.demo import ARCHIVE, METADATA
from pauta.files import read_rows

ROWS = {row["Arquivo"]: row["Número do processo"] for row in read_rows(METADATA)}
SOURCES = Path(__file__).parents[2] / "tools" / "demo"


def test_every_file_has_a_row():
    assert {file.name for file in ARCHIVE.iterdir()} == set(ROWS)


@pytest.mark.parametrize(("name", "number"), ROWS.items())
def test_a_printed_decision_converts_back_to_its_source(converter, name, number):
    converted = converter.convert((ARCHIVE / name).read_bytes())
    source = (SOURCES / name).with_suffix(".txt").read_text(encoding="utf-8").format(number=number)
    expected = [word for line in source.splitlines()[1:] for word in line.lstrip("#>=").split()]
    _court, _invented, body = converted.text.content.split("\n", 2)
    assert body.split() == expected
    assert converted.case_number == number
    assert converted.pages > 1
