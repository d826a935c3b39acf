"""The root command. Command modules import heavy packages inside their functions, so that `--help` is instant."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pauta.errors import PautaError

if TYPE_CHECKING:
    from pauta.settings import Settings


class _Root(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (PautaError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Root, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="pauta")
@click.option("--config", type=click.Path(dir_okay=False, path_type=Path), help="A TOML file of settings.")
@click.option("--home", type=click.Path(file_okay=False, path_type=Path), help="Where Pauta keeps its data.")
def cli(config: Path | None, home: Path | None) -> None:
    """Turn a court archive into a database of anonymized decisions, scored for reversal on appeal."""


def current_settings(**flags: Any) -> Settings:
    """The settings of the running command, with its own flags on top."""
    from pauta.settings import load_settings

    return load_settings(**click.get_current_context().find_root().params, **flags)
