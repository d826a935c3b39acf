"""fsspec URLs, such as `s3://bucket/folder`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pauta.errors import InputError, OutageError


def is_url(path: str) -> bool:
    return bool(re.match(r"[A-Za-z][\w+:]+://", path))


def public_url(url: str) -> str:
    """The URL without a login or a signed query. A local path stays as it is."""
    return re.sub(r"(?<=://)[^/]*@|\?.*", "", url) if is_url(url) else url


def filesystem(url: str) -> tuple[Any, str]:
    """The file system of a URL, and the path within it. Listings are never cached: others write there too."""
    import fsspec

    options = {} if url.startswith("http") else {"use_listings_cache": False}
    try:
        files, path = fsspec.url_to_fs(url, **options)
    except (ImportError, ValueError) as error:
        raise InputError(f"Can't open {public_url(url)}: {error}") from None
    except OSError as error:
        raise OutageError(f"Can't reach {public_url(url)} ({type(error).__name__}).") from None
    return files, path


@contextmanager
def reaching(root: str, *also: type[Exception]) -> Iterator[None]:
    """Each protocol's library has its own errors for a server that is away, and they quote file names."""
    try:
        yield
    except Exception as error:
        if isinstance(error, also) or not type(error).__module__.startswith(("builtins", "pauta")):
            raise OutageError(f"Can't read {root} ({type(error).__name__}). Check the URL and credentials.") from None
        raise
