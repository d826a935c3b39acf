CREATE VIEW analytics.documents AS
SELECT
    d.id AS document_id,
    CASE WHEN d.withheld IS DISTINCT FROM 'secret' THEN d.sha256 END AS sha256,
    d.status,
    d.reason,
    d.language,
    d.pages,
    d.ocr_pages,
    d.tokens,
    d.windows,
    (SELECT m.text FROM masks m WHERE m.document_id = d.id AND d.released) AS anonymized_text,
    d.withheld,
    CASE WHEN d.predicted THEN d.probability END AS reversal_probability,
    CASE
        WHEN NOT d.predicted THEN analytics_internal.note(false, NULL)
        WHEN d.note IS NOT NULL THEN d.note
        WHEN d.probability IS NULL THEN 'Not scored: the document is ' || d.status || '.'
        ELSE analytics_internal.note(true, d.validated)
    END AS prediction_note,
    CASE WHEN d.predicted THEN d.model_version END AS model_version,
    CASE WHEN d.predicted AND d.probability IS NOT NULL THEN d.validated END AS model_validated,
    d.kind,
    d.outcome,
    d.case_id,
    d.case_number,
    d.court,
    d.subject,
    d.received_at,
    d.finished_at
FROM analytics_internal.documents d;
COMMENT ON VIEW analytics.documents IS 'One row a distinct document, with its anonymized text and latest score.';

CREATE VIEW analytics.masks AS
SELECT d.id AS document_id, s.end_offset - length(s.replacement) AS start_offset, s.end_offset, s.label, s.role
FROM analytics_internal.documents d
JOIN masks m ON m.document_id = d.id
CROSS JOIN LATERAL (
    SELECT
        ("end" + sum(length(replacement) - ("end" - start)) OVER (ORDER BY start))::integer AS end_offset,
        replacement, label, role
    FROM jsonb_to_recordset(CASE WHEN d.released THEN m.spans END)
        AS (start integer, "end" integer, label text, role text, replacement text)
    WHERE replacement IS NOT NULL
) s;
COMMENT ON VIEW analytics.masks IS 'One row a mask in the anonymized text of a document that is not withheld.';

CREATE VIEW analytics.entity_counts AS
SELECT d.id AS document_id, s.label, s.role, s.masked, s.mentions
FROM analytics_internal.documents d
JOIN masks m ON m.document_id = d.id
CROSS JOIN LATERAL (
    SELECT label, role, replacement IS NOT NULL AS masked, count(*) AS mentions
    FROM jsonb_to_recordset(CASE WHEN d.withheld IS DISTINCT FROM 'secret' THEN m.spans END)
        AS (label text, role text, replacement text)
    GROUP BY 1, 2, 3
) s;
COMMENT ON VIEW analytics.entity_counts IS
    'Mentions in each document that is not secret, by label and role. Counted on demand: filter by document_id.';

CREATE VIEW analytics.passages AS
SELECT
    d.id AS document_id, p.start AS start_offset, p."end" AS end_offset, p.weight, p.text AS passage,
    d.model_version, d.validated AS model_validated
FROM analytics_internal.documents d
JOIN masks m ON m.document_id = d.id
CROSS JOIN LATERAL jsonb_to_recordset(CASE WHEN d.released AND d.predicted THEN m.passages END)
    AS p (start integer, "end" integer, weight double precision, text text);
COMMENT ON VIEW analytics.passages IS 'The passages of anonymized text that moved each document''s score most.';

CREATE VIEW analytics.sections AS
SELECT d.id AS document_id, s.start AS start_offset, s."end" AS end_offset, s.label AS section
FROM analytics_internal.documents d
JOIN masks m ON m.document_id = d.id
CROSS JOIN LATERAL jsonb_to_recordset(CASE WHEN d.released THEN m.sections END)
    AS s (start integer, "end" integer, label text)
WHERE s.start < s."end";
COMMENT ON VIEW analytics.sections IS 'One row a run of sentences in an anonymized text, with the part that it plays.';

CREATE VIEW analytics.judgments AS
SELECT d.id AS document_id, d.case_id, j.task, j.labels, j.value, j.model_version, j.validated AS model_validated
FROM analytics_internal.documents d
CROSS JOIN LATERAL (
    SELECT * FROM judgments WHERE document_id = CASE WHEN d.released AND d.predicted THEN d.id END OFFSET 0
) j;
COMMENT ON VIEW analytics.judgments IS 'What a court''s own model predicts: one row a task and released document.';

CREATE VIEW analytics.throughput AS
SELECT
    finished_at::date AS day,
    count(*) FILTER (WHERE status = 'done') AS done,
    count(*) FILTER (WHERE status = 'quarantined') AS quarantined,
    coalesce(sum(pages), 0) AS pages,
    coalesce(sum(ocr_pages), 0) AS ocr_pages
FROM documents
WHERE finished_at IS NOT NULL AND status IN ('done', 'quarantined')
GROUP BY 1;
COMMENT ON VIEW analytics.throughput IS 'One row a day: the documents whose latest processing ended on it.';

CREATE VIEW analytics.failures AS
SELECT stage, reason, count(*) AS quarantined, max(failed_at) AS last_failed_at
FROM (
    SELECT stage, reason, finished_at AS failed_at FROM documents WHERE status = 'quarantined' AND reason IS NOT NULL
    UNION ALL
    SELECT 'ingest', reason, received_at FROM sources WHERE status = 'refused'
) failed
GROUP BY stage, reason;
COMMENT ON VIEW analytics.failures IS 'Quarantined documents and refused files, by stage and cause.';
