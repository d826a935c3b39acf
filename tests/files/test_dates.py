from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pauta.files import DateReader


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-05", "2024/3/5", "2024-03-05T14:30:00.000Z", "20240305", "20240305143000", 20240305),
        *(
            "05/03/2024",
            "5/3/24",
            "05.03.2024",
            "05-03-2024",
            " 05/03/2024 14:30",
            "05/03/2024 às 14h30",
            "5/3/2024 14.30",
        ),
        *("5 de março de 2024", "5 MARZO 2024", "05-mar-24", "March 5th, 2024", "Tue, 5 Mar 2024 14:30:00"),
        *(45356, 45356.6, "45356", date(2024, 3, 5), datetime(2024, 3, 5, 14, 30)),
    ],
)
def test_a_date_is_read_however_it_is_written(written):
    assert DateReader([written]).read(written) == date(2024, 3, 5)


@pytest.mark.parametrize("written", ["31/02/2024", "2024", "03/2024", "março de 2024", "ontem", "05/03/202", 82, True])
def test_what_is_not_a_whole_date_is_refused(written):
    with pytest.raises(ValueError, match="not a date"):
        DateReader([]).read(written)


def test_one_date_that_can_only_be_month_first_settles_the_others():
    reader = DateReader(["03/25/2024", "01/02/2024"])
    assert (reader.read("01/02/2024"), reader.guessed) == (date(2024, 1, 2), False)


def test_a_table_that_mixes_both_orders_is_refused():
    with pytest.raises(ValueError, match="day first"):
        DateReader(["25/03/2024", "03/25/2024"]).read("03/25/2024")


def test_the_reader_says_when_nothing_settles_the_order():
    assert DateReader(["01/02/2024"]).guessed
    assert not DateReader(["01/02/2024", "13/02/2024"]).guessed


def test_two_digit_years_are_in_the_past():
    assert DateReader([]).read("03/02/81") == date(1981, 2, 3)


@settings(derandomize=True, deadline=None)
@given(
    st.dates(date(1900, 3, 1), date(2099, 12, 31)),
    st.sampled_from(["%d/%m/%Y", "%d.%m.%Y", "%Y%m%d", "%d %B %Y", "%b %d, %Y"]),
)
def test_any_date_is_read_back(day, layout):
    written = day.strftime(layout)
    assert DateReader([written]).read(written) == day
