"""Removing the sentences that state an appeal's result, so that a model can't learn to read it off the page."""

from pauta.records import Text
from pauta.rulings.grammar import Grammar, flatten, grammars
from pauta.rulings.sentences import split_sentences
from pauta.rulings.statements import own_matches


def remove_outcome_sentences(text: Text) -> tuple[str, int]:
    """The text without those sentences, otherwise unchanged, and how many there were."""
    rules = grammars(text.language)
    sentences = [text.content[start:end] for start, end in split_sentences(text)]
    kept = [sentence for sentence in sentences if not _gives_away(flatten(sentence), rules)]
    return "".join(kept), len(sentences) - len(kept)


def _gives_away(sentence: str, rules: list[Grammar]) -> bool:
    return any(
        any(own_matches(pattern, sentence, grammar))
        for grammar in rules
        for pattern in (grammar.statements, grammar.giveaways)
    )
