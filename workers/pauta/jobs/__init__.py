"""Work in motion: the producer, the Celery workers, and the sweeper that keeps them fed."""
