"""What to mask and how: the defaults, and a court's own TOML file."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from pauta.errors import InputError
from pauta.records import Role, Strategy

Kind = Literal[
    "CPF", "RG", "NB", "NIT", "CNH", "CEP", "OAB", "CNPJ", "FISCAL_CODE", "VAT_NUMBER", "LAND_REGISTRY", "PLATE",
    "ID_NUMBER", "IBAN", "ACCOUNT", "PHONE", "EMAIL", "ADDRESS", "BIRTH_DATE", "BIRTH_PLACE", "CASE_NUMBER",
    "ACCESS_CODE", "URL", "ORGANIZATION", "LOCATION", "DATE",
]  # fmt: skip
KINDS: tuple[Kind, ...] = get_args(Kind)
ROLES: tuple[Role, ...] = get_args(Role)
OFFICIALS: frozenset[Role] = frozenset({"judge", "lawyer", "prosecutor", "clerk"})
_KEPT_KINDS: frozenset[Kind] = frozenset({"ORGANIZATION", "LOCATION", "DATE"})


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _upper(value: Any) -> Any:
    return "_".join(value.upper().split()) if isinstance(value, str) else value


class Policy(BaseModel):
    """Each field is described in docs/anonymization.md."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    strategy: Annotated[Strategy, BeforeValidator(_lower)] = "pseudonyms"
    keep_roles: frozenset[Annotated[Role, BeforeValidator(_lower)]] = OFFICIALS
    keep_kinds: frozenset[Annotated[Kind, BeforeValidator(_upper)]] = _KEPT_KINDS
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    health_data: Annotated[Literal["record", "review", "secret"], BeforeValidator(_lower)] = "record"

    def strictest(self) -> Policy:
        """The policy of a secret case: it masks everyone, every identifier, places and private bodies."""
        return self.model_copy(
            update={"keep_roles": frozenset(), "keep_kinds": self.keep_kinds & {"DATE"}, "allow": ()}
        )


def load_policy(path: Path | str | None) -> Policy:
    """The policy in a TOML file, or the default one."""
    if path is None:
        return Policy()
    try:
        return Policy(**tomllib.loads(Path(path).read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        problems = "; ".join(f"{problem['loc'][0]}: {problem['msg']}" for problem in error.errors())
        raise InputError(f"Invalid policy in {path} ({problems}). See docs/anonymization.md.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"Can't read the policy file {path}: {error}") from None
