-- An invented court archive of :documents documents, written straight into an empty database.
-- Three in four documents are the first-instance decision of a case, and the rest are rulings on those cases.
SELECT setseed(0.5);
SET LOCAL maintenance_work_mem = '512MB';
SET LOCAL work_mem = '256MB';
DROP INDEX releases_by_word;

INSERT INTO cases (
    id, case_number, court, court_key, subject, filed_on, submitted_on, birth_date, priority, secret, suspended,
    outcome, decided_on
)
SELECT
    id,
    format('%s-%s.%s.8.99.0001', lpad(id::text, 7, '0'), 10 + id % 89, date_part('year', submitted_on - 420)),
    court, analytics.fold(court), subject, submitted_on - 420, submitted_on,
    current_date - (365 * (20 + 62 * random() ^ 2.4))::integer, random() < 0.04, random() < 0.03, random() < 0.04,
    CASE WHEN id % 15 BETWEEN 5 AND 8 THEN CASE WHEN luck < risk THEN 'reversed' ELSE 'affirmed' END END,
    CASE WHEN id % 15 < 9 THEN greatest(submitted_on, current_date - (random() * 900)::integer) END
FROM (
    SELECT
        id, (id * 7919 % 1000 / 1000.0) ^ 2.5 * 0.8 + 0.04 AS risk, random() AS luck,
        current_date - least(20 - 620 * ln(1 - random()), 4000)::integer AS submitted_on,
        (1 + floor(12 * random() ^ 1.5)) || 'ª Câmara Cível' AS court,
        (ARRAY[
            'Auxílio-doença', 'Dano moral', 'Aposentadoria rural', 'Contratos bancários', 'Plano de saúde',
            'Pensão por morte', 'Execução fiscal', 'Despejo', 'Acidente de trânsito', 'Usucapião', 'Atraso de voo'
        ])[1 + floor(11 * random() ^ 1.7)] AS subject
    FROM generate_series(1::bigint, :documents * 3 / 4) id
) drawn;

INSERT INTO documents (
    id, sha256, size, case_id, status, stage, reason, language, pages, ocr_pages, kind, outcome, tokens, windows,
    probability, label, note, model_version, validated, received_at, finished_at
)
SELECT
    id, encode(sha256(int8send(id)), 'hex'), 90000, case_id,
    CASE WHEN failed THEN 'quarantined' ELSE 'done' END,
    CASE WHEN failed THEN 'convert' END,
    CASE WHEN failed THEN (ARRAY['password_protected', 'no_text', 'truncated'])[1 + floor(3 * random() ^ 2)] END,
    'pt', 2 + id % 17, (id % 11 = 0)::integer,
    CASE WHEN failed THEN NULL WHEN id = case_id THEN 'first_instance' ELSE 'appellate' END,
    CASE WHEN id <> case_id AND NOT failed THEN CASE WHEN random() < risk THEN 'reversed' ELSE 'affirmed' END END,
    5000, 12,
    CASE WHEN NOT failed THEN risk END,
    CASE WHEN failed THEN NULL WHEN risk > 0.4 THEN 'reversed' ELSE 'affirmed' END,
    CASE WHEN NOT failed THEN 'This model is not validated for your court.' END,
    CASE WHEN NOT failed THEN 'invented-1' END, false, at, at
FROM (
    SELECT *, random() < 0.006 AS failed, (case_id * 7919 % 1000 / 1000.0) ^ 2.5 * 0.8 + 0.04 AS risk
    FROM (
        SELECT
            id,
            CASE WHEN ruling <= 0 THEN id ELSE least(ruling / 5 * 15 + ruling % 5, id - ruling) END AS case_id,
            now() - interval '60 days' * (1.003 - id::float / :documents + 0.003 * sin(90.0 * id / :documents)) AS at
        FROM generate_series(1::bigint, :documents) id, LATERAL (SELECT id - :documents * 3 / 4 AS ruling) numbered
    ) placed
) drawn;

INSERT INTO scores (document_id, model_version, probability, label, validated, created_at)
SELECT id, model_version, probability, label, validated, finished_at FROM documents WHERE status = 'done';

-- A thousand wordings, in which the nth term of a list is n times rarer than the first. The first ten are long.
CREATE TEMPORARY TABLE wordings ON COMMIT DROP AS
SELECT n, body, analytics.words_of('[PARTY_1]' || body) AS words
FROM generate_series(0, 999) n, LATERAL (
    SELECT E' ajuizou ação e apresentou recurso.\n' || string_agg(
        coalesce(
            (ARRAY['sentença', 'pedido', 'prova', 'dano moral', 'perícia', 'pensão', 'juros', 'usucapião'])[rarity],
            'termo' || rarity
        ) || CASE WHEN place % 60 = 0 THEN E'.\n' ELSE ' ' END, ''
    ) AS body
    FROM (
        SELECT place, floor(5000 ^ random())::integer AS rarity
        FROM generate_series(1, CASE WHEN n < 10 THEN 3500 ELSE 24 END) place
    ) terms
) written;

CREATE TEMPORARY TABLE written ON COMMIT DROP AS
SELECT
    d.id, CASE WHEN d.id <= 1000 THEN d.id % 1000 ELSE 10 + d.id % 990 END AS n,
    CASE WHEN c.secret THEN 'secret' WHEN d.id % 13 = 5 THEN 'review' END AS withheld
FROM documents d JOIN cases c ON c.id = d.case_id
WHERE d.status = 'done';

INSERT INTO texts (document_id, content, media_type, ocr_page_numbers, poor_ocr)
SELECT id, 'Fulana Tal' || body, 'application/pdf', '{}', false FROM written JOIN wordings USING (n) ORDER BY id;

INSERT INTO masks (document_id, text, spans, passages, secret, health_data, review_reasons)
SELECT
    id, '[PARTY_1]' || body,
    '[{"start": 0, "end": 10, "label": "PERSON", "role": "party", "replacement": "[PARTY_1]"}]',
    '[{"start": 10, "end": 22, "weight": 0.4, "text": "ajuizou ação"}]',
    withheld IS NOT DISTINCT FROM 'secret', false,
    CASE WHEN withheld = 'review' THEN '{doubtful_name}'::text[] ELSE '{}' END
FROM written JOIN wordings USING (n) ORDER BY id;

INSERT INTO releases (document_id, withheld, digest, words)
SELECT id, withheld, sha256(convert_to('[PARTY_1]' || body, 'UTF8')), CASE WHEN withheld IS NULL THEN words END
FROM written JOIN wordings USING (n) ORDER BY id;

CREATE INDEX releases_by_word ON releases USING gin (words);
SELECT setval(pg_get_serial_sequence('cases', 'id'), :documents);
SELECT setval(pg_get_serial_sequence('documents', 'id'), :documents);
