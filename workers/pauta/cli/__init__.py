"""The `pauta` command. Each module here adds its commands to `base.cli`."""

import importlib
import pkgutil

from pauta.cli.base import cli


def main() -> None:
    try:
        for module in pkgutil.iter_modules(__path__):
            importlib.import_module(f"{__name__}.{module.name}")
    except KeyboardInterrupt:  # From here on, click answers Ctrl-C with no traceback.
        raise SystemExit(1) from None
    cli(prog_name="pauta")
