"""The models: a frozen trunk, with a tagger and uBERT reading it in one pass."""
