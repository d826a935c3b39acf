"""How far an extracted passage agrees with the annotated one, word by word."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

_WORD = re.compile(r"\w+")


def overlap_scores(extracted: str, annotated: str) -> dict[str, float]:
    """Jaccard's index of the distinct words, and the F1 forms of ROUGE-1, ROUGE-2 and ROUGE-L."""
    ours, theirs = _WORD.findall(extracted.lower()), _WORD.findall(annotated.lower())
    return {
        "jaccard": len({*ours} & {*theirs}) / max(len({*ours, *theirs}), 1),
        "rouge_1": _f1_of(Counter(ours), Counter(theirs)),
        "rouge_2": _f1_of(Counter(pairwise(ours)), Counter(pairwise(theirs))),
        "rouge_l": 2 * common_subsequence(ours, theirs) / max(len(ours) + len(theirs), 1),
    }


def common_subsequence(first: list[str], second: list[str]) -> int:
    """The length of the longest one. Each row of the usual table is the bits of one integer."""
    places: dict[str, int] = defaultdict(int)
    for index, word in enumerate(first):
        places[word] |= 1 << index
    row = full = (1 << len(first)) - 1
    for word in second:
        matched = row & places[word]
        row = ((row + matched) | (row - matched)) & full
    return len(first) - row.bit_count()


def _f1_of[T](ours: Counter[T], theirs: Counter[T]) -> float:
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)
