-- Written as joins, since these views are read whole. NOT IN also leaves out a case whose outcome is unknown.
-- decided_on is among the distinct columns only so that a condition on it is applied before the joins.
CREATE VIEW analytics.outcomes AS
SELECT DISTINCT ON (c.case_id, s.model_version, c.decided_on)
    c.case_id, c.court, c.subject, c.decided_on, observed.outcome,
    observed.outcome <> 'affirmed' AS reversed,
    s.probability AS reversal_probability,
    s.label = 'reversed' AS flagged,
    s.model_version,
    s.validated AS model_validated,
    (s.created_at < c.true_decided_on) IS TRUE AS scored_before_ruling
FROM analytics_internal.cases c
LEFT JOIN analytics_internal.rulings r USING (case_id)
CROSS JOIN LATERAL (SELECT coalesce(c.stated_outcome, r.outcome) AS outcome) observed
JOIN analytics_internal.scores d USING (case_id)
JOIN scores s USING (document_id)
WHERE NOT c.appealed_again AND c.predicted AND observed.outcome NOT IN ('inadmissible', 'withdrawn')
ORDER BY c.case_id, s.model_version, c.decided_on, s.document_id DESC, s.id;
COMMENT ON VIEW analytics.outcomes IS
    'Predicted against observed: one row for each case decided on its merits and each model version that scored it.';

CREATE VIEW analytics.model_quality AS
SELECT
    model_version,
    date_trunc('month', decided_on::timestamp)::date AS month,
    bool_and(model_validated) AS model_validated,
    count(*) AS cases,
    count(*) FILTER (WHERE scored_before_ruling) AS forecasts,
    count(*) FILTER (WHERE reversed) AS reversals,
    count(*) FILTER (WHERE flagged) AS flags,
    count(*) FILTER (WHERE flagged AND reversed) AS right_flags,
    avg(reversal_probability) AS predicted_rate,
    avg(reversed::integer::double precision) AS observed_rate,
    avg((reversal_probability - reversed::integer) ^ 2) AS brier_score
FROM analytics.outcomes
GROUP BY 1, 2;
COMMENT ON VIEW analytics.model_quality IS 'Predicted against observed outcomes, by model version and month of ruling.';

CREATE VIEW analytics.calibration AS
SELECT
    model_version,
    least(floor(reversal_probability * 10)::integer, 9) AS tenth,
    bool_and(model_validated) AS model_validated,
    count(*) AS cases,
    avg(reversal_probability) AS predicted_rate,
    avg(reversed::integer::double precision) AS observed_rate
FROM analytics.outcomes
GROUP BY 1, 2;
COMMENT ON VIEW analytics.calibration IS 'Predicted against observed outcomes, by model version and band of score.';
