"""Anonymization: from a text and a tagger's entities to masked text. It needs no model."""

from pauta.masking.anonymize import anonymize
from pauta.masking.offsets import apply_spans, masked_range
from pauta.masking.policy import KINDS, ROLES, Policy, load_policy

__all__ = ["KINDS", "ROLES", "Policy", "anonymize", "apply_spans", "load_policy", "masked_range"]
