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
                FROM (SELECT DISTINCT unnest(string_to_array(replace(content, E'\n', ' '), ' ')) COLLATE "C" AS chunk) c,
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

CREATE VIEW analytics.words AS SELECT document_id, words FROM releases;
COMMENT ON VIEW analytics.words IS 'The search index. Match it with: words @@ analytics.query(''terms'').';

CREATE FUNCTION analytics.search(terms text) RETURNS SETOF analytics.documents LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT d.*
    FROM analytics.words w JOIN analytics.documents d USING (document_id)
    WHERE w.words @@ analytics.query(terms) AND d.withheld IS NULL
$$;
COMMENT ON FUNCTION analytics.search IS 'The documents whose anonymized text holds the terms, ignoring case and accents.';
