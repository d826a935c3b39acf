"""The steps a document goes through. They know nothing of queues or databases."""
