"""What a worker does with the jobs of each stage: read from the ledger, call the pipeline, store behind the fence."""
