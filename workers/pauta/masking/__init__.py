"""Anonymization: from a text and a tagger's entities to masked text. It needs no model."""

from pauta.masking.anonymize import anonymize
from pauta.masking.offsets import MaskedOffsets, apply_spans
from pauta.masking.policy import KINDS, ROLES, Policy, load_policy

__all__ = ["KINDS", "ROLES", "MaskedOffsets", "Policy", "anonymize", "apply_spans", "load_policy"]
