-- In both views the score is a subquery at the top level, so that it is looked up only for the rows a query keeps.

CREATE VIEW analytics.cases AS
SELECT
    case_id, case_number, court, subject, secret,
    CASE WHEN decided THEN 'decided' WHEN suspended THEN 'suspended' ELSE 'pending' END AS state,
    CASE WHEN NOT decided THEN rank_reason END AS rank_reason,
    CASE WHEN NOT decided THEN days_waiting END AS days_waiting,
    filed_on, submitted_on, decided_on,
    CASE WHEN decided THEN coalesce(
        stated_outcome, (SELECT r.outcome FROM analytics_internal.rulings r WHERE r.case_id = scored.case_id)
    ) END AS outcome,
    (score).probability AS reversal_probability,
    (score).model_version,
    (score).validated AS model_validated,
    analytics_internal.case_note(case_id, predicted, (score).validated) AS prediction_note,
    (score).document_id AS scored_document_id
FROM (
    SELECT c.*, (
        SELECT s FROM analytics_internal.scores s
        WHERE s.case_id = c.case_id AND c.predicted ORDER BY s.document_id DESC LIMIT 1
    ) AS score
    FROM analytics_internal.cases c
) scored;
COMMENT ON VIEW analytics.cases IS 'One row a case: pending, suspended or decided.';

CREATE VIEW analytics.backlog AS
SELECT
    rank, case_id, case_number, court, subject, secret, tier, rank_reason, days_waiting, filed_on, submitted_on,
    (score).probability AS reversal_probability,
    (score).model_version,
    (score).validated AS model_validated,
    analytics_internal.case_note(case_id, predicted, (score).validated) AS prediction_note
FROM (
    SELECT c.*, (
        SELECT s FROM analytics_internal.scores s
        WHERE s.case_id = c.case_id AND c.predicted ORDER BY s.document_id DESC LIMIT 1
    ) AS score
    FROM (
        SELECT *, row_number() OVER (ORDER BY tier, true_submitted_on, true_filed_on, case_id) AS rank
        FROM analytics_internal.cases
        WHERE NOT decided AND NOT suspended
    ) c
) scored;
COMMENT ON VIEW analytics.backlog IS 'One row a pending appeal, ranked in legal order over all courts.';

CREATE VIEW analytics.workload AS
SELECT
    court, subject,
    count(*) FILTER (WHERE NOT suspended) AS pending,
    count(*) FILTER (WHERE NOT suspended AND tier <= 2) AS with_priority,
    count(*) FILTER (WHERE NOT suspended AND over_target) AS over_target,
    count(*) FILTER (WHERE suspended) AS suspended,
    round(avg(days_waiting) FILTER (WHERE NOT suspended))::integer AS mean_days_waiting,
    max(days_waiting) FILTER (WHERE NOT suspended) AS max_days_waiting
FROM analytics_internal.cases
WHERE NOT decided
GROUP BY court, subject;
COMMENT ON VIEW analytics.workload IS 'Undecided cases by court and subject.';

CREATE VIEW analytics.backlog_age AS
SELECT court, subject, floor(days_waiting / 365.25::double precision)::integer AS years_waiting, count(*) AS pending
FROM analytics_internal.cases
WHERE NOT decided AND NOT suspended
GROUP BY 1, 2, 3;
COMMENT ON VIEW analytics.backlog_age IS 'Pending appeals by court, subject and whole years of waiting.';
