-- The numbered files run in order after each upgrade. Views run with their owner's rights, so analysts need no table.
-- What analysts must not see is replaced by NULL in the select list, never dropped by a WHERE: PostgreSQL may run
-- a query's own conditions before a view's, and an error message from one of them would show the hidden value.

CREATE SCHEMA analytics;

-- The rules that several views share. No login can use this schema.
CREATE SCHEMA analytics_internal;

-- What each case's rulings say. One on the merits counts before one that is not.
CREATE VIEW analytics_internal.rulings AS
SELECT DISTINCT ON (case_id) case_id, outcome
FROM documents
WHERE outcome IS NOT NULL
ORDER BY case_id, outcome IN ('inadmissible', 'withdrawn'), id;

-- The one-row subqueries make PostgreSQL work out each date once, and not once a case.
CREATE VIEW analytics_internal.case_facts AS
SELECT
    c.id AS case_id,
    c.secret,
    CASE WHEN NOT c.secret THEN c.case_number END AS case_number,
    c.court,
    CASE WHEN NOT c.secret THEN c.subject END AS subject,
    CASE WHEN NOT c.secret THEN c.filed_on END AS filed_on,
    CASE WHEN NOT c.secret THEN c.submitted_on END AS submitted_on,
    CASE WHEN NOT c.secret THEN c.decided_on END AS decided_on,
    c.filed_on AS true_filed_on,
    c.submitted_on AS true_submitted_on,
    c.decided_on AS true_decided_on,
    -- An exact wait would give away the date, and with a court's public lists, the case.
    ((SELECT current_date) - coalesce(c.submitted_on, c.filed_on))
        / CASE WHEN c.secret THEN 30 ELSE 1 END * CASE WHEN c.secret THEN 30 ELSE 1 END AS days_waiting,
    c.suspended,
    (c.submitted_on > c.decided_on) IS TRUE AS appealed_again,
    c.outcome AS stated_outcome,
    c.birth_date <= (SELECT (current_date - interval '80 years')::date) AS aged_80,
    c.birth_date <= (SELECT (current_date - interval '60 years')::date) AS aged_60,
    c.priority,
    date_part('year', coalesce(c.filed_on, c.submitted_on)::timestamp) <= (SELECT date_part('year', current_date))
        - coalesce(own.target_years, (SELECT target_years FROM courts WHERE court_key = '*')) AS over_target,
    coalesce(own.prediction, (SELECT prediction FROM courts WHERE court_key = '*')) AS predicted
FROM cases c
LEFT JOIN courts own USING (court_key);

-- Which cases are decided, and the legal order of the rest. The score has no part in it.
CREATE VIEW analytics_internal.cases AS
SELECT
    *,
    NOT appealed_again AND (
        stated_outcome IS NOT NULL
        OR true_decided_on IS NOT NULL
        OR EXISTS (SELECT FROM documents d WHERE d.case_id = c.case_id AND d.outcome IS NOT NULL)
    ) AS decided,
    CASE WHEN aged_80 THEN 1 WHEN aged_60 OR priority THEN 2 WHEN over_target THEN 3 ELSE 4 END AS tier,
    CASE
        WHEN aged_80 THEN 'age_80'
        WHEN aged_60 THEN 'age_60'
        WHEN priority THEN 'statutory_priority'
        WHEN over_target THEN 'over_target'
        WHEN true_submitted_on IS NOT NULL THEN 'oldest_first'
        ELSE 'no_submission_date'
    END AS rank_reason
FROM analytics_internal.case_facts c;

-- The scores that can stand for a case: never that of an appellate ruling, which already knows the answer.
CREATE VIEW analytics_internal.scores AS
SELECT case_id, id AS document_id, probability, model_version, validated
FROM documents
WHERE probability IS NOT NULL AND kind = 'first_instance';

CREATE VIEW analytics_internal.documents AS
SELECT
    d.*,
    c.case_number,
    c.court,
    c.subject,
    coalesce(c.predicted, (SELECT prediction FROM courts WHERE court_key = '*')) AS predicted,
    CASE
        WHEN c.secret THEN 'secret'
        WHEN r.document_id IS NOT NULL THEN r.withheld
        WHEN d.status IN ('pending', 'done') THEN 'pending'
    END AS withheld,
    r.document_id IS NOT NULL AND r.withheld IS NULL AND c.secret IS NOT TRUE AS released
FROM documents d
LEFT JOIN analytics_internal.case_facts c ON c.case_id = d.case_id
LEFT JOIN releases r ON r.document_id = d.id;

CREATE FUNCTION analytics_internal.note(predicted boolean, validated boolean) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN NOT predicted THEN 'Prediction is switched off for this court.'
        WHEN NOT validated THEN 'This model is not validated for your court.'
    END
$$;

-- For a case with no score, its decision's own note says why. Reading it takes the owner's rights.
CREATE FUNCTION analytics_internal.case_note(of_case bigint, predicted boolean, validated boolean) RETURNS text
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog AS $$
    SELECT CASE
        WHEN predicted AND validated IS NULL THEN coalesce(
            (SELECT min(note) FROM public.documents WHERE case_id = of_case AND kind = 'first_instance'),
            'The case has no scored first-instance decision.'
        )
        ELSE analytics_internal.note(predicted, validated)
    END
$$;
