"""Deciding whether a masked text may be read. Views and exports show a text only through its release."""

import hashlib
import json
from collections.abc import Collection

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from pauta.masking import Policy
from pauta.store.tables.review import policies, releases

# A correction can clear the doubt that flagged a text, but the reviewer may not be done: it waits for approval too.
_RELEASE = sa.text("""
    INSERT INTO releases (document_id, withheld, digest, words, policy)
    SELECT document_id, withheld, digest, CASE WHEN withheld IS NULL THEN analytics.words_of(text) END, :policy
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
    SET withheld = excluded.withheld, digest = excluded.digest, words = excluded.words,
        policy = coalesce(excluded.policy, releases.policy)
""")


def release(connection: sa.Connection, document_ids: Collection[int], policy: Policy | None = None) -> None:
    """Show or withhold these documents' masked texts. Whoever writes masks calls it at once, with their `policy`."""
    connection.execute(_RELEASE, {"ids": list(document_ids), "policy": policy and _keep(connection, policy)})


def by_policy(connection: sa.Connection, document_ids: Collection[int]) -> list[tuple[Policy, list[int]]]:
    """Those of the documents that have masks, grouped by the policy that made them."""
    query = (
        sa.select(policies.c.content, sa.func.array_agg(releases.c.document_id))
        .outerjoin_from(releases, policies, releases.c.policy == policies.c.digest)
        .where(releases.c.document_id.in_(document_ids))
        .group_by(policies.c.digest)
    )
    return [(Policy(**content or {}), list(ids)) for content, ids in connection.execute(query)]


def _keep(connection: sa.Connection, policy: Policy) -> bytes:
    fields = policy.model_dump(mode="json")
    content = {name: sorted(value) if isinstance(value, list) else value for name, value in fields.items()}
    digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).digest()
    connection.execute(insert(policies).values(digest=digest, content=content).on_conflict_do_nothing())
    return digest
