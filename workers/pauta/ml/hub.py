"""Finding a pretrained model: in a folder, in the Hugging Face cache, or on the hub."""

import hashlib
import os
from pathlib import Path

from pauta.errors import InputError, OutageError
from pauta.ml.cache import digest

_SMALL_FILES = ["config.json", "tokenizer*", "vocab.*", "merges.txt", "*.model", "*_tokens*.json"]
_WEIGHTS = ["model.safetensors", "pytorch_model.bin"]


def model_folder(name: str, revision: str | None = None) -> Path:
    """Where the model's files are. The network is used only when they aren't on this machine."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import errors, snapshot_download

    for offline in (True, False):
        for weights in _WEIGHTS:
            try:
                files = [*_SMALL_FILES, weights]
                folder = Path(
                    snapshot_download(name, revision=revision, allow_patterns=files, local_files_only=offline)
                )
            except (errors.RepositoryNotFoundError, errors.RevisionNotFoundError, errors.HFValidationError):
                raise InputError(f"{name} is neither a model folder nor a model on the Hugging Face hub.") from None
            except OSError as error:
                if offline:
                    continue
                raise OutageError(
                    f"Can't download the model {name} ({type(error).__name__}). Run `pauta fetch` while online."
                ) from None
            if (folder / weights).exists():
                return folder
    raise InputError(f"The model {name} has neither {' nor '.join(_WEIGHTS)}.")


def revision_of(name: str) -> str:
    """What pins a model's weights: the hub's commit, or for a folder a hash of them."""
    folder = model_folder(name)
    if not Path(name).is_dir():
        return folder.name
    for weights in _WEIGHTS:
        if (folder / weights).exists():
            with (folder / weights).open("rb") as file:
                return digest(hashlib.file_digest(file, "sha256").hexdigest())
    raise InputError(f"The folder {name} has neither {' nor '.join(_WEIGHTS)}.")


def quiet_transformers() -> None:
    """Its reports on unused weights and its progress bars mean nothing to Pauta's users. Call before importing it."""
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    from transformers.utils import logging

    logging.disable_progress_bar()
