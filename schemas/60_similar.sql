-- Only documents whose text is released take part: being like a known decision says what a withheld one is about.

-- The extension and its index lie outside the schemas that an upgrade drops.
DO $$
DECLARE
    home name;
BEGIN
    IF EXISTS (SELECT FROM pg_available_extensions WHERE name = 'vector') THEN
        CREATE EXTENSION IF NOT EXISTS vector;
    END IF;
    SELECT extnamespace::regnamespace INTO home FROM pg_extension WHERE extname = 'vector';
    IF FOUND THEN
        -- A build that outgrows this memory is many times slower, and a parallel one would need it all in /dev/shm.
        SET LOCAL maintenance_work_mem = '2000MB';
        SET LOCAL max_parallel_maintenance_workers = 0;
        EXECUTE format(
            'CREATE INDEX IF NOT EXISTS vectors_by_cosine ON vectors
            USING hnsw ((vector::%1$s.vector(256)) %1$s.vector_ip_ops) WHERE cardinality(vector) = 256', home
        );
    END IF;
EXCEPTION WHEN insufficient_privilege THEN
    NULL;  -- The server's administrator must create the extension. Asking for similar cases says so.
END
$$;

-- The document that stands for each case: its latest first-instance decision, or else its latest document.
CREATE VIEW analytics_internal.case_vectors AS
SELECT DISTINCT ON (d.case_id) d.case_id, d.id AS document_id, d.language, v.model_version, v.vector
FROM analytics_internal.documents d JOIN vectors v ON v.document_id = d.id
WHERE d.released AND d.case_id IS NOT NULL
ORDER BY d.case_id, d.kind IS DISTINCT FROM 'first_instance', d.id DESC;

CREATE FUNCTION analytics_internal.nearest(to_document bigint, wanted integer)
RETURNS TABLE (document_id bigint, similarity double precision) LANGUAGE plpgsql STABLE AS $$
DECLARE
    home name := (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'vector');
    own public.vectors;
BEGIN
    IF home IS NULL THEN
        RAISE feature_not_supported USING
            MESSAGE = 'Similar cases need pgvector, which this database lacks',
            HINT = 'Install it on the server, run CREATE EXTENSION vector as a superuser, then `pauta db upgrade`.';
    END IF;
    SELECT v.* INTO own FROM public.vectors v JOIN analytics_internal.documents d ON d.id = v.document_id
    WHERE d.id = to_document AND d.released;
    IF FOUND THEN
        PERFORM set_config('hnsw.ef_search', wanted::text, true);
        RETURN QUERY EXECUTE format(
            'SELECT document_id, least(-distance, 1) FROM (
                SELECT *, vector::%1$s.vector(256) OPERATOR(%1$s.<#>) $1::%1$s.vector(256) AS distance
                FROM public.vectors WHERE cardinality(vector) = 256 ORDER BY distance LIMIT $3
            ) near WHERE model_version = $2', home
        ) USING own.vector, own.model_version, wanted;
    END IF;
END
$$;

CREATE TYPE analytics.similar AS (
    similarity double precision, document_id bigint, case_id bigint, case_number text, court text, subject text,
    state text, outcome text
);

CREATE FUNCTION analytics.similar_documents(to_document bigint, at_most integer DEFAULT 10)
RETURNS SETOF analytics.similar LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog AS $$
    SELECT
        best.similarity, best.id, best.case_id, c.case_number, c.court, c.subject, c.state,
        CASE WHEN best.case_id IS NULL THEN best.outcome ELSE c.outcome END
    FROM (
        SELECT * FROM (
            SELECT DISTINCT ON (coalesce(d.case_id, -d.id)) near.similarity, d.id, d.case_id, d.outcome
            FROM analytics_internal.nearest(to_document, 200 + 4 * least(greatest(at_most, 0), 200)) near
            CROSS JOIN LATERAL (SELECT * FROM analytics_internal.documents WHERE id = near.document_id LIMIT 1) d
            WHERE d.released AND d.id <> to_document
                AND (d.case_id = (SELECT case_id FROM public.documents WHERE id = to_document)) IS NOT TRUE
            ORDER BY coalesce(d.case_id, -d.id), near.similarity DESC, d.id
        ) each_case ORDER BY similarity DESC, id LIMIT at_most
    ) best
    LEFT JOIN LATERAL (SELECT * FROM analytics.cases WHERE case_id = best.case_id LIMIT 1) c ON true
    ORDER BY best.similarity DESC, best.id
$$;
COMMENT ON FUNCTION analytics.similar_documents IS
    'The documents of other cases that are nearest by cosine, one a case, with that case''s outcome. Needs pgvector.';

CREATE FUNCTION analytics.similar_cases(to_case bigint, at_most integer DEFAULT 10)
RETURNS SETOF analytics.similar LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog AS $$
    SELECT * FROM analytics.similar_documents(
        (SELECT document_id FROM analytics_internal.case_vectors WHERE case_id = to_case), at_most
    )
$$;
COMMENT ON FUNCTION analytics.similar_cases IS 'The same, for the case''s latest first-instance decision.';

CREATE VIEW analytics.repetitive AS
SELECT g.group_id, count(*) OVER (PARTITION BY g.group_id) AS group_size, g.similarity, b.*
FROM analytics.backlog b
JOIN case_groups g USING (case_id)
WHERE EXISTS (SELECT FROM analytics_internal.documents d WHERE d.case_id = b.case_id AND d.released);
COMMENT ON VIEW analytics.repetitive IS 'Pending appeals in the groups that `pauta groups` last found.';
