"""Pauta: court documents in, anonymized and scored rows out."""
