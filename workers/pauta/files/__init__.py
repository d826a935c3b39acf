"""Users' tables, text files and dates, read as people and spreadsheets save them."""

from pauta.files.dates import DateReader
from pauta.files.rows import read_rows, read_table
from pauta.files.table import Row
from pauta.files.text import fold, read_text

__all__ = ["DateReader", "Row", "fold", "read_rows", "read_table", "read_text"]
