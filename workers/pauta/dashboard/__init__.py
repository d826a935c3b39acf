"""The dashboard: server-rendered pages over the schema `analytics`, and the reviewers' desk."""
