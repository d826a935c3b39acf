"""One spelling for each character, so that a name looks the same wherever it appears."""

import re
import unicodedata

# Compatibility forms are unfolded selectively: NFKC would also turn "1º" into "1o" and footnote marks into digits.
_COMPATIBILITY = re.compile("[\ufb00-\ufb06\uff01-\uff5e\u0132\u0133\U0001d400-\U0001d7ff]")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ud800-\uf8ff\ufe00-\ufe0f\ufeff\ufffc-\uffff]"
)
_SOFT_BREAK = re.compile(r"\xad(?=[ \t]*(?:\n|$))")
_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_HYPHEN = re.compile("[\u2010\u2011]")
# Sorting a pile of combining marks takes quadratic time, and no writing needs so many.
_PILE = re.compile(r"([^\w\x00-\x7f]{40})[^\w\x00-\x7f]+")
_WORD = re.compile(r"[^\W\d_]+")


def normalize(page: str) -> str:
    """Composed accents, no ligatures, no control or invisible characters, and `\\n` for every line end."""
    page = _SOFT_BREAK.sub("-", _LINE_END.sub("\n", page))
    page = _HYPHEN.sub("-", _INVISIBLE.sub("", page))
    page = _COMPATIBILITY.sub(lambda found: unicodedata.normalize("NFKC", found[0]), page)
    return page if unicodedata.is_normalized("NFC", page) else unicodedata.normalize("NFC", _PILE.sub(r"\1", page))


def tidy(page: str) -> str:
    """Single spaces, and at most one blank line in a row."""
    lines = "\n".join(" ".join(line.split()) for line in page.split("\n"))
    return re.sub(r"\n\n\n+", "\n\n", lines).strip()


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())
