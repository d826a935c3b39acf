"""What every page draws on: the site's connections, the visitor's account, and paging."""

from dataclasses import dataclass
from typing import cast
from urllib.parse import urlencode

import sqlalchemy as sa
from flask import current_app, g, request

from pauta.dashboard.snapshot import Snapshots
from pauta.store.accounts import Account
from pauta.store.originals import Originals

_LONGEST_ARGUMENT = 500


@dataclass(frozen=True, slots=True)
class Site:
    """Only the login and the review pages use `reviewer`. All the others have no more rights than an analyst."""

    analyst: sa.Engine
    reviewer: sa.Engine
    snapshots: Snapshots
    originals: Originals


@dataclass(frozen=True, slots=True)
class Page:
    """The page that the request asks for, or the nearest one that exists."""

    number: int
    last: int
    total: int
    rows: slice

    @classmethod
    def of(cls, total: int, size: int) -> Page:
        last = max(-(-total // size), 1)
        number = min(max(request.args.get("page", 1, type=int), 1), last)
        return cls(number, last, total, slice((number - 1) * size, number * size))


def site() -> Site:
    return cast(Site, current_app.extensions["pauta"])


def account() -> Account:
    return cast(Account, g.account)


def typed(name: str) -> str:
    """A value from the address or a form, fit for PostgreSQL, which takes no NUL."""
    return request.values.get(name, "").replace("\0", " ").strip()[:_LONGEST_ARGUMENT]


def here(**changes: object) -> str:
    """This page's address with some of its arguments changed. None removes one."""
    arguments = {name: value for name, value in (request.args.to_dict() | changes).items() if value not in (None, "")}
    return request.script_root + request.path + (f"?{urlencode(arguments)}" if arguments else "")
