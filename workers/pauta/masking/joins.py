"""Whether a word goes on with the name before it: across a space, a particle, a dot or the end of a line."""

import re

from pauta.masking.policy import OFFICIALS
from pauta.masking.reading import Reading
from pauta.masking.words import Word

_LONGEST_GAP = 14


def continues(reading: Reading, group: list[Word], word: Word) -> bool:
    last = group[-1]
    gap = reading.lower[last.end : word.start]
    if len(gap) > _LONGEST_GAP:
        return False
    if gap.startswith(".") and _is_shortened(reading, last, word):
        gap = gap[1:]
    if gap in ("", " ", "-", "'") or (gap == " ." and len(word.key) == 1):
        return gap != " " or not (_changes_case(group, word) or _is_second_person(group, word))
    if gap == "\n":
        return _wraps(reading, group, word)
    between = re.sub(r"(?<= st)\.|'|(?<! )-|-(?! )", " ", gap).split()
    return bool(between) and _links(reading, last, between, word)


def _is_shortened(reading: Reading, last: Word, word: Word) -> bool:
    """Whether a dot after `last` is inside the name, as in `J. Doe`, `Wm. Doe` and `Doe.K.`"""
    if len(last.key) == 1 or last.key in reading.lexicon.shortened:
        return True
    if word.start == last.end + 1 and len(word.key) == 1:
        return True
    is_short = len(last.key) <= 4 and word.tag is not None and word.tag is last.tag
    return is_short or (len(last.key) == 2 and last.capitals and not word.capitals)


def _is_second_person(group: list[Word], word: Word) -> bool:
    """Two whole names side by side, as in columns of signatures. The tagger can also split one name by mistake."""
    is_new = word.tag is not None and word.sure and word.tag is not group[-1].tag and word.end < word.tag.end
    return is_new and len(group) > 1 and group[-1].sure and group[-2].tag is group[-1].tag


def _changes_case(group: list[Word], word: Word) -> bool:
    """Where a name in capitals ends and a sentence begins, unless the tagger reads on."""
    last = group[-1]
    changes = last.capitals != word.capitals and len(word.key) > 1 and len(last.key) > 1
    return changes and len(group) > 1 and word.kind != "name" and not (word.tag and word.tag is last.tag)


def _wraps(reading: Reading, group: list[Word], word: Word) -> bool:
    """Whether a name goes on in the next line. If a party's name were joined to a judge's, it would be kept."""
    last = group[-1]
    if reading.goes_on(word.end) and not reading.wraps(last.end) and _follows_office(reading, group[0]):
        return False
    if last.tag and word.tag:
        is_fragment = len(group) == 1 or word.end >= word.tag.end
        return last.tag is word.tag and (is_fragment or not _begins_name(reading, group, word))
    is_heading = reading.text[word.end : word.end + 2].lstrip().startswith(":")
    if last.capitals != word.capitals or "soft" in (word.kind, last.kind) or is_heading:
        return False
    if len(group) == 1 and not last.sure:
        return not reading.starts_line(last.start, allowing=0)
    return reading.wraps(last.end) and not word.sure and not _begins_name(reading, group, word)


def _follows_office(reading: Reading, word: Word) -> bool:
    return any(cue.meaning.before in OFFICIALS for cue in reading.cues_within(word.start - 20, word.start))


def _begins_name(reading: Reading, group: list[Word], word: Word) -> bool:
    given = reading.lexicon.given_names
    return word.key in given and group[-1].key not in given


def _links(reading: Reading, last: Word, between: list[str], word: Word) -> bool:
    """Whether the small words between two capitalized ones are inside a name, as in `Maria das Dores`."""
    lexicon, same_tag = reading.lexicon, word.tag is not None and word.tag is last.tag
    is_surname = word.key in lexicon.surnames and word.key not in lexicon.given_names
    if len(between) == 1 and between[0] in lexicon.conjunctions:
        is_last = not re.match(r" [A-Z]", reading.text[word.end : word.end + 2])
        return between[0] == lexicon.surname_link and is_surname and is_last and (same_tag or not word.tag)
    if not all(part in lexicon.particles or (same_tag and part.isalpha() and len(part) < 4) for part in between):
        return False
    if same_tag or is_surname:
        return True
    thing = reading.thing_at(word.start)
    if word.tag or (thing and thing.start > last.start) or (word.capitals and not last.capitals):
        return last.tag is None and word.tag is not None and last.kind == "name"
    return word.kind != "soft" or last.tag is None
