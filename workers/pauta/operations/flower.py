"""Flower, read-only and behind a login. Left to its defaults it lets anyone on the network run tasks."""

import logging
from collections.abc import Callable
from pathlib import Path

from flower.app import Flower
from flower.options import default_options
from flower.urls import settings as web_settings
from flower.views import BaseHandler
from tornado.web import ErrorHandler

from pauta.jobs.app import QUEUES, make_app
from pauta.listening import listening, url
from pauta.local.home import secret
from pauta.settings import Settings

USER = "pauta"

_OPTIONS = {
    "read_only": True,
    "enable_events": False,  # Workers send them unasked.
    "purge_offline_workers": 600,  # A worker's name holds its process id, so a stopped one never comes back.
    "max_tasks": 10_000,
    "tasks_columns": "name,state,args,started,runtime,worker",
}


def password_file(settings: Settings) -> Path:
    return settings.home / "flower-password"


def serve(settings: Settings, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Until interrupted. `announce` is given the address and the login once it is open."""
    flower = _application(settings, host, port)
    with listening(host, port):
        port = flower.start_http_server()
    password = "in PAUTA_FLOWER_PASSWORD" if settings.flower_password else f"in {password_file(settings)}"
    announce(f"{url(host, port)} (user {USER}, password {password})")
    try:
        flower.start()
    finally:
        flower.stop()


def _application(settings: Settings, host: str, port: int) -> Flower:
    login = f"{USER}:{settings.flower_password or secret(password_file(settings))}"
    for name, value in {**_OPTIONS, "address": host, "port": port, "basic_auth": [login]}.items():
        setattr(default_options, name, value)
    # Flower would list only the queues of the workers it has met, and hide the very one that nobody serves.
    BaseHandler.get_active_queue_names = lambda _: list(QUEUES)
    logging.getLogger("flower.inspector").setLevel(logging.ERROR)  # It warns when no worker is up yet.
    flower = Flower(capp=make_app(settings), options=default_options, **web_settings)
    # The one page with content that Flower serves without a login.
    flower.add_handlers(".*", [("/metrics", ErrorHandler, {"status_code": 404})])
    return flower
