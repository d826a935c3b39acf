"""From a user's data to a model folder."""
