"""Which language a text is in."""

from collections import Counter
from functools import cache

from pauta.convert.characters import normalize, words
from pauta.languages import knowledge

_SAMPLES = 8
_SAMPLE_LENGTH = 750
_MIN_LETTERS = 12
_DECISIVE_SHARE = 0.05
_DECISIVE_LEAD = 3
_DECISIVE_VARIETY = 3
_KNOWN_LANGUAGE_BONUS = 3


def detect_language(text: str) -> str | None:
    """An ISO 639-1 code, or None for a text with next to no letters.

    Counting a language's own small words settles nearly every decision, and spares loading the general model.
    """
    sample = words(normalize(_sample(text)))
    if sum(map(len, sample)) < _MIN_LETTERS:
        return None
    return _by_common_words(sample) or _by_model(sample)


def _sample(text: str) -> str:
    """Stretches from all over, since a cover page or a long quotation may be in another language."""
    if len(text) <= _SAMPLES * _SAMPLE_LENGTH:
        return text
    return " ".join(text[start : start + _SAMPLE_LENGTH] for start in range(0, len(text), len(text) // _SAMPLES + 1))


@cache
def _language_of_word() -> dict[str, str]:
    return {word: code for code, topic in knowledge("convert").items() for word in topic["common_words"].split()}


def _by_common_words(sample: list[str]) -> str | None:
    owner = _language_of_word()
    found = [word for word in sample if word in owner]
    for language, count in Counter(map(owner.get, found)).most_common(1):
        varied = len({word for word in found if owner[word] == language}) >= _DECISIVE_VARIETY
        if varied and count >= _DECISIVE_SHARE * len(sample) and count >= _DECISIVE_LEAD * (len(found) - count):
            return language
    return None


def _by_model(sample: list[str]) -> str | None:
    import py3langid

    # The bonus, in log-odds, settles near ties with close relatives such as Galician and Nigerian Pidgin.
    scores: dict[str, float] = dict(py3langid.rank(" ".join(sample)))
    language = max(scores, key=lambda code: scores[code] + _KNOWN_LANGUAGE_BONUS * (code in knowledge("convert")))
    return None if language == "zxx" else language
