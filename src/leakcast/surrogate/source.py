"""A data set as training sees it. What is slow to work out is kept for the next training."""

from dataclasses import dataclass, field
from functools import cached_property

from leakcast.data.batches import Rows
from leakcast.data.rows import Table
from leakcast.data.sampling import Sampling
from leakcast.data.store import DataSet
from leakcast.errors import InputError
from leakcast.scenario import Scenario
from leakcast.simulation import solver_version
from leakcast.surrogate.jet.examples import unsuited as against_jet
from leakcast.surrogate.learners import JET, SOIL
from leakcast.surrogate.soil.inputs import unsuited as against_soil
from leakcast.surrogate.zones import lacks_zones

USUAL_ROWS = 10_000_000  # a default sample is about this large at most
LEAST_FOCUS = 4  # and is one row in this many or fewer, which leaves room to favour the cloud
KEPT_SAMPLES = 2  # each has a scratch file


@dataclass(frozen=True, eq=False)
class Source:
    dataset: DataSet
    targets: tuple[str, ...] = ()
    _samples: dict[Sampling, Rows] = field(default_factory=dict)

    @cached_property
    def table(self) -> Table:
        return Table(self.dataset, Sampling(), self.targets)

    @cached_property
    def scenarios(self) -> dict[int, Scenario]:
        headers = self.table.headers.items()
        return {n: Scenario.model_validate(h.scenario) for n, h in headers if h.scenario}

    @cached_property
    def fingerprint(self) -> int:
        return self.dataset.fingerprint()

    @cached_property
    def lacks_zones(self) -> str | None:
        return lacks_zones(self.table, self.scenarios)

    def check_version(self) -> None:
        built = self.dataset.manifest.solver_version
        for version in {solver_version(scenario) for scenario in self.scenarios.values()}:
            if built not in (None, version):
                raise InputError(
                    f"{self.dataset.folder}: was built by version {built} of the solver, "
                    f"and this is version {version}. Build it again in a new folder."
                )

    def against(self, learner: str) -> str | None:
        """Why a learner does not suit."""
        if learner == JET:
            return self._against_jet
        return against_soil(self.table, self.scenarios) if learner == SOIL else None

    def usual_sampling(self, seed: int) -> Sampling:
        if not self.table.places:
            return Sampling()
        stored = sum(entry.rows for entry in self.table.entries.values())
        every = max(stored // USUAL_ROWS, LEAST_FOCUS if stored > 100_000 else 1)
        return Sampling("adaptive", every, seed=seed)

    def rows(self, sampling: Sampling) -> Rows:
        kept = self._samples.pop(sampling, None)
        while len(self._samples) >= KEPT_SAMPLES:
            del self._samples[next(iter(self._samples))]
        self._samples[sampling] = kept or Rows.of(self.table.sampled(sampling))
        return self._samples[sampling]

    @cached_property
    def _against_jet(self) -> str | None:
        if any(scenario.soil is not None for scenario in self.scenarios.values()):
            return "its cases are not all leaks in air"
        return self.lacks_zones or against_jet(self.table, self.scenarios)
