"""Deciding whether a masked text may be read. Views and exports show a text only through its release."""

from collections.abc import Collection

import sqlalchemy as sa

# A correction can clear the doubt that flagged a text, but the reviewer may not be done: it waits for approval too.
_RELEASE = sa.text("""
    INSERT INTO releases (document_id, withheld, digest, words)
    SELECT document_id, withheld, digest, CASE WHEN withheld IS NULL THEN analytics.words_of(text) END
    FROM (
        SELECT m.document_id, m.text, hashed.digest, CASE
            WHEN m.secret THEN 'secret'
            WHEN a.digest = hashed.digest THEN NULL
            WHEN m.review_reasons <> '{}' THEN 'review'
            WHEN EXISTS (SELECT FROM corrections c WHERE c.document_id = m.document_id) THEN 'review'
        END AS withheld
        FROM masks m
        CROSS JOIN sha256(convert_to(m.text, 'UTF8')) AS hashed (digest)
        LEFT JOIN approvals a USING (document_id)
        WHERE m.document_id = ANY(:ids)
    ) decided
    ON CONFLICT (document_id) DO UPDATE
    SET withheld = excluded.withheld, digest = excluded.digest, words = excluded.words
""")


def release(connection: sa.Connection, document_ids: Collection[int]) -> None:
    """Show or withhold these documents' masked texts. Call it in the transaction that writes their masks."""
    connection.execute(_RELEASE, {"ids": list(document_ids)})
