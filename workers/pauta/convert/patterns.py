"""The regular expressions in `languages/*/convert.toml`."""

import re
from functools import cache

from pauta.languages import knowledge


def listed(key: str) -> list[str]:
    """The patterns of every language: a page's stamps are needed before its language is known."""
    return [pattern for topic in knowledge("convert").values() for pattern in topic.get(key, [])]


@cache
def any_of(key: str, template: str = "{}") -> re.Pattern[str]:
    """Case is ignored, and a space in a pattern stands for any white space or none: stamps wrap and lose spaces."""
    choices = "|".join(f"(?:{pattern})" for pattern in listed(key)).replace(" ", r"\s{0,4}+")
    return re.compile(template.replace("{}", f"(?:{choices})"), re.IGNORECASE | re.MULTILINE)
