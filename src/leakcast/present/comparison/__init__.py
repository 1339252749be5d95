"""Learners side by side, as tables and figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from leakcast.files import staging
from leakcast.present.table import write_rows
from leakcast.surrogate.comparison.plans import Trial
from leakcast.surrogate.comparison.trials import Outcome
from leakcast.surrogate.row_scores import BAND

METRICS = ("mae", "mse", "rmse", "r2", "explained_variance")


@dataclass(frozen=True, eq=False)
class Comparison:
    trials: Sequence[tuple[Trial, Outcome]]
    target: str  # the one that the figures show
    unit: str

    @property
    def scores(self) -> list[dict[str, Any]]:
        """A row for each trial and target."""
        return [
            _row(trial, outcome, target)
            for trial, outcome in self.trials
            for target in outcome.scores
            if target != BAND
        ]

    @property
    def offsets(self) -> dict[str, dict[str, float | None]]:
        """How each score varies with the interval's offset. The deviation is a sample's."""
        rows, spread = [row for row in self.scores if row["group"] == "offsets"], {}
        for metric in METRICS if len(rows) > 1 else ():
            values = np.array([row[metric] for row in rows], float)
            mean, deviation = float(values.mean()), float(values.std(ddof=1))
            if np.isfinite(mean):
                variation = deviation / abs(mean) if mean else None
                spread[metric] = {"mean": mean, "deviation": deviation, "variation": variation}
        return spread

    @property
    def notes(self) -> list[str]:
        return sorted({note for _, outcome in self.trials for note in outcome.notes})

    def to_dict(self) -> dict[str, Any]:
        return {"scores": self.scores, "offsets": self.offsets, "notes": self.notes}

    def save(self, folder: Path) -> None:
        from leakcast.present.comparison.figures import figures

        with staging() as stage:
            write_rows(self.scores, stage(folder / "scores.csv"))
            if spread := self.offsets:
                rows = [{"score": metric} | figures for metric, figures in spread.items()]
                write_rows(rows, stage(folder / "offsets.csv"))
            shown = [
                (trial, outcome) for trial, outcome in self.trials if trial.group == "learners"
            ]
            for name, figure in figures(shown, self.target, self.unit) if shown else ():
                figure.savefig(stage(folder / f"{name}.png"), format="png", dpi=130)
        if not spread:
            (folder / "offsets.csv").unlink(missing_ok=True)


def _row(trial: Trial, outcome: Outcome, target: str) -> dict[str, Any]:
    recipe, scores, band = trial.recipe, outcome.scores[target], outcome.scores.get(BAND)
    assert recipe.sampling is not None
    return {
        "group": trial.group,
        "trial": trial.name,
        "learner": recipe.learner,
        "split": recipe.split,
        "sample": f"{recipe.sampling.method} 1:{recipe.sampling.every}",
        "offset": recipe.sampling.offset,
        "target": target,
        **{metric: getattr(scores, metric) for metric in METRICS},
        "band_rmse": band and band.rmse,
        "training_rows": outcome.training_rows,
        "test_rows": scores.rows,
        "passes": outcome.curve[-1][0],
        "seconds": outcome.seconds,
        "peak_memory_gb": outcome.peak_memory_gb,
        "hardware": outcome.hardware,
    }
