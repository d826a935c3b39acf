"""Logging in, and the checks that every request passes first."""

import hashlib
import hmac
import re
import secrets

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from pauta.dashboard.context import here, site, typed
from pauta.store import accounts, audit

access = Blueprint("access", __name__)

_COOKIE = "pauta_session"
_PUBLIC = {"static", "health"}
_LOCAL_ADDRESS = re.compile(r"/(?![/\\])[!-~]*")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@access.before_app_request
def guard() -> Response | None:
    """Every page needs a login unless it is listed here, so that a new page can't be left open by mistake."""
    if request.endpoint in _PUBLIC:
        return None
    g.token = request.cookies.get(_COOKIE) or secrets.token_urlsafe(32)
    if request.method not in ("GET", "HEAD", "OPTIONS") and not _comes_from_our_form():
        abort(400)
    with site().reviewer.connect() as connection:
        g.account = accounts.account_of(connection, g.token)
    if g.account is None and request.endpoint != "access.login":
        return redirect(url_for("access.login", next=here() if request.method == "GET" else None))
    return None


@access.after_app_request
def protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.endpoint != "static":
        response.cache_control.no_store = True
    if "token" in g and request.endpoint == "access.login" and g.token != request.cookies.get(_COOKIE):
        # Behind a proxy that ends TLS, only the browser's own word says that the site is https.
        secure = request.is_secure or (request.origin or "").startswith("https:")
        response.set_cookie(_COOKIE, g.token, httponly=True, samesite="Lax", secure=secure)
    return response


@access.app_template_global()
def form_token() -> str:
    """Tied to the cookie, which another site can't read."""
    return hashlib.sha256(f"form {g.token}".encode()).hexdigest()


@access.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("login.html", refused=False)
    with site().reviewer.begin() as connection:
        token = accounts.log_in(connection, typed("name"), request.form.get("password", ""))
        if token and (account := accounts.account_of(connection, token)):
            audit.record(connection, account.name, "log_in")
    if token is None:
        return render_template("login.html", refused=True), 401
    g.token = token
    wanted = request.args.get("next", "")
    return redirect(wanted if _LOCAL_ADDRESS.fullmatch(wanted) else url_for("overview.show"), 303)


@access.post("/logout")
def logout() -> Response:
    with site().reviewer.begin() as connection:
        accounts.log_out(connection, g.token)
    return redirect(url_for("access.login"), 303)


def _comes_from_our_form() -> bool:
    """Browsers say where a request comes from. That also stops a neighbouring site, which could plant a cookie."""
    ours = request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
    return ours and hmac.compare_digest(request.form.get("token", "").encode(), form_token().encode())
