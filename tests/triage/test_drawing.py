from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from pauta.dashboard import marking
from pauta.dashboard.charts import Chart, Series
from pauta.export.paragraphs import reflow
from pauta.records import Passage, Span

TEXT = "Uma linha.\nOutra, mais longa, com nome\nquebrado.\f\nFim do texto.\n"
offsets = st.integers(0, len(TEXT))
stretches = st.sets(offsets, min_size=2, max_size=2).map(sorted)


@given(st.sets(offsets).map(sorted), st.lists(stretches, max_size=3), stretches)
def test_marking_loses_no_text_and_cuts_no_span(edges, passages, part):
    spans = [Span(start, end, "PERSON") for start, end in list(pairwise(edges))[::2]]
    lines = marking.paragraphs(TEXT, range(*part), spans, [Passage(*bounds, 1) for bounds in passages])
    runs = [run for line in lines for run in line]
    assert "".join(run.text for run in runs) == reflow(TEXT[slice(*part)])
    clipped = [TEXT[max(span.start, part[0]) : min(span.end, part[1])] for span in spans]
    assert [run.text.split() for run in runs if run.span] == [text.split() for text in clipped if text]
    for run in runs:
        assert (run.passage is not None) == any(a < run.start + len(run.text) and run.start < b for a, b in passages)


@given(st.sampled_from(["x", "word ", "a line\n", "a page\n\f"]), st.integers(0, 30_000))
def test_parts_cover_the_text_and_end_at_a_break(unit, times):
    text = unit * times
    parts = marking.parts(text)
    assert "".join(text[part.start : part.stop] for part in parts) == text
    assert all(len(part) <= 40_000 and len(part) % len(unit) == 0 for part in parts)


@given(st.lists(st.integers(0, 10**7), min_size=1, max_size=9), st.booleans())
def test_every_mark_fits_under_a_few_round_ticks(counts, stacked):
    values = counts if stacked else [count / 10**7 for count in counts]
    chart = Chart([""] * len(values), [Series("", "", values)] * 2, str, stacked)
    assert 2 <= len(chart.ticks) <= 7
    assert all(chart.top <= chart.y(total) <= chart.bottom for total in chart.totals)
    assert chart.totals == [value * (2 if stacked else 1) for value in values]


@given(st.text(st.sampled_from("aA1 .:)[\n\f")))
def test_reflowing_changes_only_line_ends(text):
    assert all(new == old or (old, new) == ("\n", " ") for old, new in zip(text, reflow(text), strict=True))


def test_printed_lines_become_paragraphs_and_headings_stay_apart():
    paragraphs = [
        "SENTENÇA",
        "Autora: [PARTY_1], representada por sua curadora e procuradora",
        "Réu: Banco Inventado",
        "A autora ajuizou a presente ação com fundamento no art.\n186 do Código\nCivil, e contra\n[PARTY_2],\npedindo:",
        "a) a devolução dos valores que lhe foram cobrados em duplicidade",
        "DISPOSITIVO",
        "Julgo procedente o pedido e condeno o réu a pagar as custas do processo.",
        "2. Intimem-se.",
    ]
    assert reflow("\n".join(paragraphs)).split("\n") == [paragraph.replace("\n", " ") for paragraph in paragraphs]
