"""What Pauta keeps: rows in PostgreSQL, and the originals beside them."""
