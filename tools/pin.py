"""Prints constraints.txt: the installed version of everything that Pauta and its tests need."""

import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def needed(lines: list[str], extras: set[str], found: dict[str, set[str]]) -> None:
    for requirement in map(Requirement, lines):
        name = canonicalize_name(requirement.name)
        applies = not requirement.marker or any(requirement.marker.evaluate({"extra": each}) for each in extras | {""})
        if applies and not (name in found and requirement.extras <= found[name]):
            found.setdefault(name, set()).update(requirement.extras)
            needed(metadata.requires(name) or [], requirement.extras, found)


if __name__ == "__main__":
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    optional = [line for lines in project["optional-dependencies"].values() for line in lines]
    packages: dict[str, set[str]] = {}
    needed(project["dependencies"] + optional, set(), packages)
    print("# The versions Pauta is tested with. Written by `make pin`.")
    for package in sorted(packages):
        print(f"{package}=={metadata.version(package).partition('+')[0]}")
