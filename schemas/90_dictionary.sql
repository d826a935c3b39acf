-- A column's name means the same in every view, so each is described once.
DO $$
DECLARE
    described record;
BEGIN
    FOR described IN
        SELECT table_name, column_name, meaning
        FROM information_schema.columns
        JOIN (VALUES
            ('anonymized_text', 'The masked text, with a form feed between pages. NULL while withheld.'),
            ('brier_score', 'Mean squared error of the probabilities. Lower is better.'),
            ('case_id', 'Pauta''s own number for the case.'),
            ('case_number', 'The court''s number, punctuated as usual. NULL if secret or unknown.'),
            ('cases', 'Decided cases that the model scored.'),
            ('court', 'The court, as the metadata names it.'),
            ('day', 'The day, in the session''s time zone.'),
            ('days_waiting', 'Days since submitted_on, or else filed_on. Rounded down to a multiple of 30 if secret.'),
            ('decided_on', 'When the appeal was decided. NULL if secret or unknown.'),
            ('document_id', 'Pauta''s own number for the document, which exports carry too.'),
            ('done', 'Documents processed.'),
            ('end_offset', 'Where it ends in anonymized_text, in characters, exclusive.'),
            ('filed_on', 'When the case was filed. NULL if secret or unknown.'),
            ('finished_at', 'When the document''s latest processing ended.'),
            ('flagged', 'Whether the score reached the model''s threshold for reversal.'),
            ('flags', 'Cases whose score reached the model''s threshold.'),
            ('forecasts', 'Cases scored before the day of their ruling. The model may have been trained on the rest.'),
            ('group_id', 'The case_id of the appeal that the group was gathered around.'),
            ('group_size', 'The group''s appeals that are still pending.'),
            ('kind', 'first_instance or appellate.'),
            ('label', 'What was found: PERSON, CPF, ADDRESS and so on.'),
            ('labels', 'The predicted labels. NULL for a regression.'),
            ('language', 'ISO 639-1 code.'),
            ('last_failed_at', 'When it last happened.'),
            ('masked', 'Whether these mentions are masked or kept.'),
            ('max_days_waiting', 'The longest wait of a pending appeal.'),
            ('mean_days_waiting', 'The mean wait of the pending appeals.'),
            ('mentions', 'How many times the text mentions such an entity.'),
            ('model_validated', 'False: the model is not validated for your court, as no starter model is.'),
            ('model_version', 'The model that gave the score or the answer.'),
            ('month', 'First day of the month of decided_on. NULL where that is.'),
            ('observed_rate', 'The share of these cases that were reversed.'),
            ('ocr_pages', 'Pages read by OCR.'),
            ('outcome', 'affirmed, reversed, partly_reversed, annulled, inadmissible or withdrawn. NULL if unknown.'),
            ('over_target', 'Pending appeals older than their court''s yearly target, with priority or without.'),
            ('pages', 'Pages.'),
            ('passage', 'The passage, from the anonymized text.'),
            ('pending', 'Appeals neither decided nor suspended.'),
            ('predicted_rate', 'The mean reversal_probability of these cases.'),
            ('prediction_note', 'Why there is no score, or that its model is not validated for your court.'),
            ('quarantined', 'Documents that could not be processed.'),
            ('rank', 'Place in the legal order over all courts, from 1. The score never changes it.'),
            ('rank_reason', 'age_80, age_60, statutory_priority, over_target, oldest_first or no_submission_date.'),
            ('reason', 'The cause of a quarantine, as a code such as password_protected.'),
            ('received_at', 'When the document was first ingested.'),
            ('reversal_probability', 'Chance of reversal on appeal, or NULL. Read it with model_validated.'),
            ('reversals', 'Cases reversed, partly reversed or annulled.'),
            ('reversed', 'Whether the outcome is reversed, partly_reversed or annulled.'),
            ('right_flags', 'Cases that reached the threshold and were reversed.'),
            ('role', 'For a person: party, witness, expert, lawyer, judge, prosecutor, clerk or other.'),
            ('scored_before_ruling', 'Whether the score is known to date from before the day of the ruling.'),
            ('scored_document_id', 'The case''s latest scored first-instance decision, which gives it its score.'),
            ('secret', 'Whether the case is under judicial secrecy.'),
            ('section', 'introduction, claims, history, reasons or ruling.'),
            ('sha256', 'Hash of the original file. NULL if secret.'),
            ('similarity', 'The cosine to the appeal that the group was gathered around.'),
            ('stage', 'The step that failed: ingest, convert, ocr, infer or mask.'),
            ('start_offset', 'Where it starts in anonymized_text, in characters from 0.'),
            ('state', 'pending, suspended or decided.'),
            ('status', 'pending, then done or quarantined; cancelled if its batch was.'),
            ('subject', 'The subject, from the metadata. NULL if secret or unknown.'),
            ('submitted_on', 'When the appeal was submitted for judgment. NULL if secret or unknown.'),
            ('suspended', 'Undecided cases that are suspended.'),
            ('task', 'The task, as the court declared it.'),
            ('tenth', 'The band of scores: 0 is under 0.1, and 9 is 0.9 or more.'),
            ('tier', 'Legal group: 1 aged 80 or more, 2 aged 60 or other priority, 3 over the target, 4 the rest.'),
            ('tokens', 'Tokens that the model read.'),
            ('value', 'The predicted number. NULL unless the task is a regression.'),
            ('weight', 'How far the passage moved the score, in log-odds. Positive is towards reversal.'),
            ('windows', 'Overlapping windows that the model read.'),
            ('with_priority', 'Pending appeals with a party aged 60 or more, or another statutory priority.'),
            ('withheld', 'Why the text is not shown: secret, review or pending. Otherwise NULL.'),
            ('years_waiting', 'Whole years in days_waiting. NULL for a case with no dates.')
        ) dictionary (column_name, meaning) USING (column_name)
        WHERE table_schema = 'analytics'
    LOOP
        EXECUTE format(
            'COMMENT ON COLUMN analytics.%I.%I IS %L', described.table_name, described.column_name, described.meaning
        );
    END LOOP;
END
$$;
