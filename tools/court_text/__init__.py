"""Court-style text with invented people, for training the tagger."""
