-- Each upgrade starts from nothing, so this file is the whole truth about what each login may do.
REVOKE ALL ON ALL TABLES IN SCHEMA public FROM pauta_worker, pauta_reviewer, pauta_analyst;

-- Analysts read the views and no table.
GRANT USAGE ON SCHEMA analytics TO pauta_worker, pauta_reviewer, pauta_analyst;
GRANT SELECT ON ALL TABLES IN SCHEMA analytics TO pauta_reviewer, pauta_analyst;

GRANT USAGE ON SCHEMA public TO pauta_worker, pauta_reviewer;
GRANT SELECT ON alembic_version, batches, courts, corrections, approvals TO pauta_worker, pauta_reviewer;
GRANT SELECT, INSERT, UPDATE, DELETE ON masks, releases, jobs TO pauta_worker, pauta_reviewer;
GRANT SELECT, INSERT ON policies TO pauta_worker, pauta_reviewer;

-- Workers process documents. They can't approve a text, read an account or rewrite an earlier score.
GRANT SELECT, INSERT, UPDATE, DELETE ON documents, cases, drafts, texts, slices, inferences TO pauta_worker;
GRANT SELECT, INSERT ON scores, vectors, judgments TO pauta_worker;
GRANT SELECT ON models, activations, sources, case_files TO pauta_worker;
GRANT UPDATE (document_ids) ON case_files TO pauta_worker;

-- The dashboard logs people in, shows originals to reviewers, and masks a text again after a correction.
GRANT SELECT ON documents, cases, texts, inferences, accounts TO pauta_reviewer;
GRANT UPDATE ON documents TO pauta_reviewer;
GRANT UPDATE (secret, pseudonyms) ON cases TO pauta_reviewer;
GRANT UPDATE (failed_logins, tried_at) ON accounts TO pauta_reviewer;
GRANT INSERT ON corrections TO pauta_reviewer;
GRANT INSERT, UPDATE ON approvals TO pauta_reviewer;
GRANT SELECT, INSERT ON audit TO pauta_reviewer;
GRANT SELECT, INSERT, DELETE ON sessions TO pauta_reviewer;
