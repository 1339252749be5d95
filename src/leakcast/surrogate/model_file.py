"""A model's file: safetensors for the weights, with its card as JSON. Reading it runs no code."""

import hashlib
import json
from functools import cache
from importlib.resources import as_file, files
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from leakcast.arrays import Floats
from leakcast.errors import InputError
from leakcast.files import replacing
from leakcast.surrogate.card import Card
from leakcast.surrogate.learners import restored
from leakcast.surrogate.model import Model

# Raised with every change to a network's form or features: old weights would mean nothing.
FORMAT = "leakcast model 1"
SHIPPED = ("open-ground", "buried")
_NAMES = " or ".join(SHIPPED)


def write_model(model: Model, path: Path) -> None:
    tensors, details = model.learned.stored()
    tensors = {
        name: np.ascontiguousarray(values, np.uint8 if values.dtype == np.uint8 else np.float32)
        for name, values in tensors.items()
    }
    header = {
        "format": FORMAT,
        "card": model.card.model_dump_json(),
        "details": json.dumps(details),
    }
    with replacing(path) as scratch:
        scratch.write_bytes(save(tensors, header | {"sha256": _digest(tensors, header)}))


def read_model(path: Path) -> Model:
    if not path.is_file():
        raise InputError(f"{path}: is not a file. Give a model from leakcast train, or {_NAMES}.")
    try:
        with safe_open(path, framework="numpy") as file:
            header, names = file.metadata() or {}, file.keys()
            if header["format"] != FORMAT:
                raise ValueError(header["format"])
            tensors = {name: file.get_tensor(name) for name in names}
        if header["sha256"] != _digest(tensors, header):
            raise ValueError(header["sha256"])
        card = Card.model_validate_json(header["card"])
        return Model(restored(card.learner, tensors, json.loads(header["details"])), card)
    except InputError:  # an extra is missing
        raise
    except (SafetensorError, OSError, KeyError, TypeError, ValueError):
        raise InputError(
            f"{path}: is damaged, or is not in the format {FORMAT!r}. "
            "Make it again with leakcast train."
        ) from None


def open_model(model: str | Path) -> Model:
    """From a file, or else by a shipped model's name."""
    is_name = model in SHIPPED and not Path(model).is_file()
    return shipped_model(str(model)) if is_name else read_model(Path(model))


@cache
def shipped_model(name: str = "open-ground") -> Model:
    with as_file(files(__package__) / "models" / f"{name}.safetensors") as path:
        return read_model(path)


def _digest(tensors: dict[str, Floats], header: dict[str, str]) -> str:
    """Without it, a damaged weight or range would give a wrong zone and no error."""
    digest = hashlib.sha256((header["card"] + header["details"]).encode())
    for name in sorted(tensors):
        digest.update(f"{name}{tensors[name].shape}".encode() + tensors[name].tobytes())
    return digest.hexdigest()
