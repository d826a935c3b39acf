"""What a ruling says of its own result, read by each language's rules. No model is involved."""

from pauta.rulings.giveaways import remove_outcome_sentences
from pauta.rulings.kinds import Kind
from pauta.rulings.outcomes import Ruling, follows_appeal, read_ruling

__all__ = ["Kind", "Ruling", "follows_appeal", "read_ruling", "remove_outcome_sentences"]
