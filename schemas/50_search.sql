-- Search needs no extension, and reads a text the same way under every server locale. Changing how it reads one
-- needs a migration that fills releases.words again.

CREATE FUNCTION analytics.fold(content text) RETURNS text LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS $$
    SELECT lower(regexp_replace(normalize(content COLLATE "C", NFKD), '[\u0300-\u036f]', '', 'g'))
$$;
COMMENT ON FUNCTION analytics.fold IS 'The text in lower case and without accents.';

-- A tsvector holds 1 MB at most. A text with more distinct words than that loses numbers first.
CREATE FUNCTION analytics.words_of(content text) RETURNS tsvector LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS $$
    SELECT array_to_tsvector(ARRAY(
        SELECT word
        FROM (
            SELECT word, sum(octet_length(word)) OVER (ORDER BY word < 'a', word) AS bytes
            FROM (
                SELECT DISTINCT word COLLATE "C"
                -- Folding is the slow part, and most of a text's words are repeats.
                FROM (SELECT DISTINCT unnest(string_to_array(replace(content, E'\n', ' '), ' ')) COLLATE "C") c (chunk),
                    regexp_split_to_table(analytics.fold(chunk), '[^a-z0-9\u00df-\u1fff\u3040-\ud7ff]+') word
                WHERE length(word) BETWEEN 1 AND 100
            ) words
        ) counted
        WHERE bytes < 1000000
    ))
$$;
COMMENT ON FUNCTION analytics.words_of IS 'The distinct folded words of a text, as the search index holds them.';

CREATE FUNCTION analytics.query(terms text) RETURNS tsquery LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS $$
    SELECT string_agg(together, ' | ')::tsquery
    FROM regexp_split_to_table(analytics.fold(terms), '\sor\s') choice,
    LATERAL (
        SELECT string_agg(concat(CASE WHEN m[1] <> '' THEN '!' END, m[2], CASE WHEN m[3] <> '' THEN ':*' END), ' & ')
        FROM regexp_matches(choice, '((?:^|\s)-)?([a-z0-9\u00df-\u1fff\u3040-\ud7ff]{1,100})(\*)?', 'g') m
    ) words (together)
$$;
COMMENT ON FUNCTION analytics.query IS 'Reads search terms: all of the words, "or" between choices, -word, prefix*.';

-- The planner doesn't count the cost of unpacking each document's words, and would skip the index for a common one.
CREATE FUNCTION analytics.matches(terms text) RETURNS bigint[]
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog SET enable_seqscan = off AS $$
    SELECT ARRAY(SELECT document_id FROM public.releases WHERE words @@ analytics.query(terms))
$$;
COMMENT ON FUNCTION analytics.matches IS 'The document_id of each document that search finds.';

CREATE FUNCTION analytics.search(terms text) RETURNS SETOF analytics.documents LANGUAGE sql STABLE AS $$
    SELECT d.*
    FROM unnest(analytics.matches(terms)) AS found (document_id) JOIN analytics.documents d USING (document_id)
    WHERE d.withheld IS DISTINCT FROM 'secret'
$$;
COMMENT ON FUNCTION analytics.search IS
    'The documents whose anonymized text holds the terms, ignoring case and accents.';
