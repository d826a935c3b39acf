"""`pauta users`: the dashboard's accounts."""

import secrets
import sys

import click

from pauta.cli.administer import administering, print_table
from pauta.cli.base import cli

_ROLES = click.Choice(["analyst", "reviewer"], case_sensitive=False)


@cli.group()
def users() -> None:
    """Manage the dashboard's accounts."""


@users.command()
@click.argument("name")
@click.option("--role", type=_ROLES, default="analyst", show_default=True, help="Only reviewers see originals.")
def add(name: str, role: str) -> None:
    """Make an account. The password is asked for, or read from standard input; if it is empty, one is made."""
    from pauta.store import accounts, audit

    given = _ask_password()
    secret = given or secrets.token_urlsafe(12)
    with administering() as connection:
        name = accounts.add_account(connection, name, role, secret)
        audit.record(connection, audit.operator(), "add_account", account=name, role=role)
    click.echo(f"Added the {role} {name}." + ("" if given else f"\nPassword: {secret}"))


@users.command()
@click.argument("name")
def password(name: str) -> None:
    """Give an account a new password, as `add` does, and end its sessions."""
    from pauta.store import accounts, audit

    given = _ask_password()
    secret = given or secrets.token_urlsafe(12)
    with administering() as connection:
        name = accounts.set_password(connection, name, secret)
        audit.record(connection, audit.operator(), "set_password", account=name)
    click.echo(f"Changed the password of {name}." + ("" if given else f"\nPassword: {secret}"))


@users.command("role")
@click.argument("name")
@click.argument("role", type=_ROLES)
def change_role(name: str, role: str) -> None:
    """Change an account's role, at once."""
    from pauta.store import accounts, audit

    with administering() as connection:
        name = accounts.set_role(connection, name, role)
        audit.record(connection, audit.operator(), "set_role", account=name, role=role)
    click.echo(f"{name} now has the role {role}.")


@users.command()
@click.argument("name")
def remove(name: str) -> None:
    """Delete an account and end its sessions. The audit trail keeps what it did."""
    from pauta.store import accounts, audit

    with administering() as connection:
        name = accounts.remove_account(connection, name)
        audit.record(connection, audit.operator(), "remove_account", account=name)
    click.echo(f"Removed {name}.")


@users.command("list")
def list_users() -> None:
    """List the accounts."""
    from pauta.store import accounts

    with administering() as connection:
        print_table(["name", "role", "created_on"], accounts.list_accounts(connection))


def _ask_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    prompt = "Password (or Enter, to have one made)"
    given: str = click.prompt(prompt, default="", show_default=False, hide_input=True, err=True)
    if given and given != click.prompt("Again", hide_input=True, err=True):
        raise click.ClickException("The two passwords differ. Nothing was changed.")
    return given
