"""`pauta audit`."""

import hashlib
import sys
from pathlib import Path

import click

from pauta.cli.administer import administering
from pauta.cli.base import cli


@cli.command("audit")
@click.argument("document", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def show_audit(document: str | None, as_json: bool) -> None:
    """Trace DOCUMENT from its source files to each export. With no DOCUMENT, print the whole audit trail.

    DOCUMENT is a document_id, or the path of an original file.
    """
    from pauta.export.rows import json_lines, table_lines
    from pauta.store import audit

    with administering() as connection:
        if document is None:
            entries = audit.whole_trail(connection)
        elif document.isdecimal() and len(document) < 19:
            entries = audit.trace(connection, int(document))
        else:
            with Path(document).open("rb") as file:
                entries = audit.trace_file(connection, hashlib.file_digest(file, "sha256").hexdigest())
        sys.stdout.writelines((json_lines if as_json else table_lines)(audit.COLUMNS, entries))
