"""What a long fit has done so far, kept in a file so that it can go on after an interruption."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import jax
import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from leakcast.files import replacing

Tree = TypeVar("Tree")


@dataclass(frozen=True)
class Checkpoint:
    """With no path, nothing is kept. `key` names the data and settings that the fit is for."""

    path: Path | None = None
    key: str = ""

    def save(self, state: object) -> None:
        if self.path:
            leaves = {str(n): np.array(leaf) for n, leaf in enumerate(jax.tree.leaves(state))}
            with replacing(self.path) as scratch:
                scratch.write_bytes(save(leaves, {"key": self.key}))

    def resumed(self, start: Tree) -> Tree:
        """The saved state if it is this fit's, and otherwise the one given."""
        fresh, shape = jax.tree.flatten(start)
        if self.path:
            with suppress(OSError, SafetensorError), safe_open(self.path, "numpy") as file:
                if file.metadata() == {"key": self.key}:
                    leaves = (file.get_tensor(str(n)) for n in range(len(fresh)))
                    start = jax.tree.unflatten(shape, leaves)
        return start

    def remove(self) -> None:
        if self.path:
            self.path.unlink(missing_ok=True)
