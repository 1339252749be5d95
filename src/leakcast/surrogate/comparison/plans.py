"""Which trials a comparison runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from leakcast.data.sampling import Sampling
from leakcast.surrogate.recipe import EFFORTS, Recipe, settings_of

PAPERS = ("buried",)
SPLITS = ("row", "scenario")
PAPER_LEARNERS = ("paper-mlp", "xgboost", "lightgbm")
PAPER_SAMPLE, PAPER_OFFSETS = Sampling("interval", 10), (0, 1, 2)
SPARSER = 10  # how many times fewer rows the trials of adaptive sampling get


@dataclass(frozen=True)
class Trial:
    recipe: Recipe
    tested_on: Sampling
    group: str = "learners"  # the table that it is shown in

    @property
    def name(self) -> str:
        """It names the trial's files."""
        recipe, sampling = self.recipe, self.recipe.sampling
        assert sampling is not None
        parts: list[object] = [recipe.learner, recipe.split, f"{sampling.method}-{sampling.every}"]
        parts += [sampling.offset and f"offset-{sampling.offset}"]
        parts += [getattr(recipe, name) and f"{getattr(recipe, name)}-{name}" for name in EFFORTS]
        return "_".join(str(part) for part in parts if part)


def side_by_side(usual: Recipe, learners: Sequence[str], splits: Sequence[str]) -> list[Trial]:
    """The networks come first, so that the trees' memory does not count as theirs."""
    assert usual.sampling is not None
    return [
        Trial(_for(usual, learner, split=split), usual.sampling)
        for learner in sorted(learners, key=lambda name: settings_of(name) == ["seed"])
        for split in splits
    ]


def buried_paper(usual: Recipe, own: str, offset_epochs: int | None) -> list[Trial]:
    """The paper's three learners and its three offsets; then ours, and ours on fewer rows."""
    usual = replace(usual, sampling=PAPER_SAMPLE)
    capped = _for(usual, "paper-mlp", split="row", epochs=offset_epochs or usual.epochs)
    shifted = (replace(PAPER_SAMPLE, offset=offset) for offset in PAPER_OFFSETS)
    offsets = [Trial(replace(capped, sampling=sample), sample, "offsets") for sample in shifted]
    # Only the scenario split keeps one sample's test rows out of another's training rows.
    every, seed = SPARSER * PAPER_SAMPLE.every, usual.seed or 0
    samples = PAPER_SAMPLE, Sampling("adaptive", every, seed=seed), Sampling("interval", every)
    sampled = [
        Trial(_for(usual, own, split="scenario", sampling=sample), PAPER_SAMPLE, "sampling")
        for sample in samples
    ]
    networks = side_by_side(usual, (own, PAPER_LEARNERS[0]), SPLITS)
    return [*networks, *sampled, *offsets, *side_by_side(usual, PAPER_LEARNERS[1:], SPLITS)]


def _for(usual: Recipe, learner: str, **changes: object) -> Recipe:
    unused = {name: None for name in EFFORTS if name not in settings_of(learner)}
    return replace(usual, learner=learner, **unused | changes)  # type: ignore[arg-type]
