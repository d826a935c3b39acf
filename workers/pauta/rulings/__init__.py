"""What a ruling says of its own result, read by each language's rules. No model is involved."""

from pauta.rulings.giveaways import remove_outcome_sentences

__all__ = ["remove_outcome_sentences"]
