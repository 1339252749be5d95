"""A campaign: a base scenario, what varies, and the cases that follow from a seed."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BeforeValidator, Field, SkipValidation, model_validator

from leakcast import units
from leakcast.data import designs
from leakcast.data.case import Header
from leakcast.data.fixed_lattice import FixedLattice
from leakcast.data.inputs import inputs_for, si_unit, with_keys
from leakcast.data.store import MAX_CASES
from leakcast.data.variation import read_variations
from leakcast.errors import naming
from leakcast.scenario import Scenario
from leakcast.scenario.paths import anchor_files
from leakcast.scenario.reading import read_tables
from leakcast.scenario.section import KeyProblem, Section, default
from leakcast.scenario.values import between, one_of

DRAWN = ("sobol", "latin-hypercube", "random")

_Whole = BeforeValidator(units.number)


class Draw(NamedTuple):
    """One case to simulate."""

    number: int
    header: Header
    scenario: Scenario


@dataclass(frozen=True)
class Campaign:
    draws: list[Draw]
    lattice: FixedLattice | None
    snapshots: int | None  # how many of each run's times are stored, if not all
    origin: dict[str, Any]  # what the data set records of it

    @classmethod
    def load(cls, path: Path) -> "Campaign":
        """The campaign in a TOML or JSON file, with every case checked."""
        tables = read_tables(path)
        plan = _Plan.read(tables, "campaign")
        lattice = None if plan.lattice is None else FixedLattice.read(plan.lattice)
        draws = []
        for number, (values, held_out) in enumerate(plan.choices(path.parent)):
            with naming(f"case {number}"):
                scenario = plan.scenario_for(values, path.parent)
                if lattice:
                    lattice.check(scenario)
            inputs = inputs_for(scenario, values)
            header = Header(
                name=str(number), inputs=inputs, scenario=scenario.source, held_out=held_out
            )
            draws.append(Draw(number, header, scenario))
        stored = {"lattice": lattice and asdict(lattice), "snapshots": plan.snapshots or None}
        return cls(draws, lattice, plan.snapshots or None, {"campaign": tables} | stored)

    @property
    def units(self) -> dict[str, str]:
        inputs = self.draws[0].header.inputs
        return {key: si_unit(key) for key, value in inputs.items() if not isinstance(value, str)}


class _Plan(Section):
    """A campaign's file."""

    design: Annotated[str, one_of(*DRAWN, "factorial")] = default("sobol")
    count: Annotated[int, Field(ge=1, le=MAX_CASES), _Whole] = 0
    seed: Annotated[int, Field(ge=0, lt=2**32), _Whole] = 0
    held_out: Annotated[float, between(units.fraction, "0 %", "100 %")] = default("20 %")
    scenario: dict[str, Any]
    vary: SkipValidation[object] = None
    lattice: SkipValidation[object] = None
    snapshots: Annotated[int, Field(ge=1, le=100), _Whole] = 0
    cases: str | None = None

    def scenario_for(self, values: dict[str, Any], folder: Path) -> Scenario:
        tables = with_keys(self.scenario, values)
        anchor_files(tables, folder)
        return Scenario.model_validate(tables)

    def choices(self, folder: Path) -> list[designs.Choice]:
        if self.cases is not None:
            return designs.listed(folder / self.cases)
        variations = read_variations(self.vary, "vary")
        for end in (0, 1):  # no case need fall on an end, and a mistake there should still show
            self.scenario_for({v.key: v.at(end) for v in variations}, folder)
        if self.design == "factorial":
            return designs.factorial(variations)
        return designs.drawn(variations, self.design, self.count, self.held_out, self.seed)

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        given = self.model_fields_set
        if {"lattice", "snapshots"} <= given:
            raise KeyProblem("snapshots", "has no effect with a lattice. Give lattice.time.")
        if self.cases is not None:
            for key in sorted(given & {"count", "design", "held_out", "vary"}):
                raise KeyProblem(key, "has no effect with a table of cases. Remove one of them.")
        elif self.design in DRAWN:
            for key in sorted({"count", "seed"} - given):
                raise KeyProblem(key, "is missing, and a drawn design needs it. Add it.")
        else:
            for key in sorted(given & {"count", "held_out"}):
                raise KeyProblem(key, "has no effect where every case is listed. Remove it.")
        return self
