"""Looking after an installation: watching it, checking it, and backing it up."""
