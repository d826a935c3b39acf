"""Putting the dashboard together, and serving it."""

import logging
from collections.abc import Callable

import sqlalchemy as sa
from flask import Flask, g, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from waitress.server import create_server
from werkzeug import Response
from werkzeug.exceptions import HTTPException
from werkzeug.routing import IntegerConverter

from pauta.dashboard import wording
from pauta.dashboard.access import access
from pauta.dashboard.context import Site, here, site
from pauta.dashboard.pages import backlog, case, documents, overview, quality, review
from pauta.dashboard.snapshot import Snapshots
from pauta.errors import DocumentError, OutageError
from pauta.listening import listening, url
from pauta.settings import Settings
from pauta.store.accounts import list_accounts
from pauta.store.analytics import analyst_engine, reviewer_engine
from pauta.store.originals import Originals
from pauta.store.upgrade import check_schema

_LARGEST_FORM_BYTES = 1 << 16
_A_YEAR_SECONDS = 365 * 24 * 3600

log = logging.getLogger(__name__)


class _Id(IntegerConverter):
    regex = "[0-9]{1,18}"  # What fits PostgreSQL's bigint.


def create_app(settings: Settings) -> Flask:
    analyst, reviewer = analyst_engine(settings), reviewer_engine(settings)
    with reviewer.connect() as connection:
        check_schema(connection)
        if not list_accounts(connection):
            log.warning("Nobody can log in yet. Make an account with: pauta users add NAME --role reviewer")
    app = Flask(__name__)
    app.extensions["pauta"] = Site(analyst, reviewer, Snapshots(analyst), Originals(settings))
    app.url_map.converters["id"] = _Id
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(here=here, languages=wording.languages)
    app.context_processor(lambda: {"t": wording.wording(), "account": g.get("account")})
    app.register_blueprint(access)
    for page in (overview, backlog, documents, case, quality, review):
        app.register_blueprint(page.blueprint)
    app.add_url_rule("/health", "health", _health)
    app.after_request(_remember_language)
    app.register_error_handler(Exception, _explain)
    return app


def serve(settings: Settings, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Until interrupted. `announce` is given the address once it is open."""
    app = create_app(settings)
    with listening(host, port):
        server = create_server(app, host=host, port=port, ident="Pauta", max_request_body_size=_LARGEST_FORM_BYTES)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns whenever a request waits for a thread.
    announce(url(host, int(getattr(server, "effective_port", port))))
    with app.extensions["pauta"].snapshots.kept_fresh():
        server.run()


def _health() -> str:
    with site().analyst.connect() as connection:
        connection.execute(sa.select(1))
    return "ok"


def _remember_language(response: Response) -> Response:
    if (chosen := request.args.get("lang", "")) in wording.languages():
        response.set_cookie(wording.COOKIE, chosen, max_age=_A_YEAR_SECONDS, httponly=True, samesite="Lax")
    return response


def _explain(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        status = error.code or 500
    else:
        log.error("A page failed", exc_info=error, extra={"fields": {"page": request.endpoint}})
        status = 503 if isinstance(error, OutageError | DocumentError) else 500
    return render_template("error.html", status=str(status if status in (400, 403, 409, 500, 503) else 404)), status
