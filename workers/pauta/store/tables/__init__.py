"""The declared schema. Importing this package declares every table, so that foreign keys always resolve."""

import importlib
import pkgutil

import sqlalchemy as sa

metadata = sa.MetaData()

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
