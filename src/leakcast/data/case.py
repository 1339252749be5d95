"""One case of a data set: what it is, and its field if it has one."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict

from leakcast.data.inputs import Value
from leakcast.data.stored_field import StoredField
from leakcast.scenario import Scenario


class Record(BaseModel):
    """Something that is stored as JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Header(Record):
    name: str
    inputs: dict[str, Value] = {}  # what differs from case to case, in the data set's units
    targets: dict[str, float] = {}  # results that are one number for the whole case
    series: dict[str, list[float]] = {}  # results at each of the series "time_s"
    scenario: dict[str, Any] | None = None  # its tables; the inputs are then keys of it
    # True for a random draw that must never be trained on. None leaves the choice to a split.
    held_out: bool | None = None
    converged: bool = True
    origin: dict[str, Any] = {}  # such as the files that it was imported from


@dataclass(frozen=True, eq=False)
class Case:
    header: Header
    field: StoredField

    @cached_property
    def scenario(self) -> Scenario:
        """Only for a case whose header has one."""
        return Scenario.model_validate(self.header.scenario)
