"""The options of any command that reads or learns from a data set's rows."""

from pathlib import Path
from typing import Annotated

import typer

import leakcast
from leakcast.errors import InputError

DataSetFolder = Annotated[Path, typer.Argument(help="A folder from build or import.")]
Method = Annotated[
    str | None, typer.Option("--sample", metavar="METHOD", help="interval, random or adaptive.")
]
Every = Annotated[int | None, typer.Option(metavar="N", help="Take one row in N.")]
Offset = Annotated[int, typer.Option(help="The first row of an interval, counting from 0.")]
Seed = Annotated[int, typer.Option(help="For everything that is drawn at random.")]
OwnSeed = Annotated[int | None, typer.Option(help="By default 0, and the paper's 42 for its MLP.")]
HeldOut = Annotated[
    str | None, typer.Option(metavar="SHARE", help="If no campaign chose them; 20% by default.")
]
Steps = Annotated[
    int | None, typer.Option(help="For our own networks; by default it follows the data's size.")
]
Epochs = Annotated[int | None, typer.Option(help="The most for paper-mlp; 100 by default.")]
Targets = Annotated[
    list[str] | None,
    typer.Option("--target", metavar="NAME", help="A case's own result, in place of its field."),
]


def sampling_of(
    method: str | None, every: int | None, offset: int, seed: int
) -> "leakcast.Sampling | None":
    if method is None and every is None and not offset:
        return None
    if every is None:
        raise InputError("--every: is missing. Give 10 for one row in ten.")
    return leakcast.Sampling(method or "interval", every, offset, seed)
