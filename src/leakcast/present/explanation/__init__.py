"""Shapley values as JSON, tables and figures."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from leakcast.arrays import Floats
from leakcast.present.explanation.folder import write_folder
from leakcast.present.explanation.labels import shown_value
from leakcast.surrogate.explanation.question import Explanation

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class _Shown:
    explanation: Explanation

    @property
    def features(self) -> list[str]:
        return [player.name for player in self.explanation.question.players]

    @property
    def base(self) -> float:
        """The mean prediction over the background."""
        return self.explanation.question.game.base

    def _common(self) -> dict[str, Any]:
        question = self.explanation.question
        return {
            "target": question.target,
            "unit": question.unit,
            "base": self.base,
            "background": len(question.game.background),
            "notes": list(question.notes),
        }


class Waterfall(_Shown):
    """How one case's inputs lead from the base to its prediction."""

    @property
    def prediction(self) -> float:
        return float(self.explanation.question.game.at_rows[0])

    @property
    def values(self) -> dict[str, float]:
        """From the largest in size to the smallest."""
        return {player.name: float(values[0]) for player, values in self.explanation.ranked}

    @property
    def steps(self) -> list[dict[str, Any]]:
        (row,) = self.explanation.question.game.rows
        return [
            {
                "feature": player.name,
                "value": player.value(row),
                "value_unit": player.unit,
                "shown": shown_value(player, player.value(row)),
                "shap": float(values[0]),
            }
            for player, values in self.explanation.ranked
        ]

    def to_dict(self) -> dict[str, Any]:
        return self._common() | {"prediction": self.prediction, "steps": self.steps}

    def figures(self) -> dict[str, "Figure"]:
        from leakcast.present.explanation.waterfall import waterfall

        return {"waterfall": waterfall(self.explanation)}

    def save(self, folder: str | Path) -> None:
        ends = {"shap_unit": self.explanation.question.unit, "base": self.base}
        rows = [step | ends | {"prediction": self.prediction} for step in self.steps]
        write_folder(Path(folder), {"waterfall": rows}, self.figures())


class Overview(_Shown):
    """What drives a model over the cases that it learned."""

    @property
    def values(self) -> Floats:
        """(samples, features)"""
        return self.explanation.values

    @property
    def predictions(self) -> Floats:
        return self.explanation.question.game.at_rows

    @property
    def ranking(self) -> list[dict[str, Any]]:
        return [
            {"feature": player.name, "mean_absolute_shap": float(abs(values).mean())}
            for player, values in self.explanation.ranked
        ]

    def to_dict(self) -> dict[str, Any]:
        pair = None
        if found := self.explanation.interaction:
            names = [player.name for player in found.pair]
            pair = {"features": names, "mean_absolute": float(abs(found.values).mean())}
        own = {"samples": len(self.values), "ranking": self.ranking, "interaction": pair}
        return self._common() | own

    def figures(self) -> dict[str, "Figure"]:
        from leakcast.present.explanation.overview import figures

        return figures(self.explanation)

    def save(self, folder: str | Path) -> None:
        unit, folder = {"shap_unit": self.explanation.question.unit}, Path(folder)
        tables = {"ranking": self.ranking, "values": self._values()}
        if self.explanation.interaction:
            tables["interaction"] = self._interactions()
        with_units = {name: [row | unit for row in rows] for name, rows in tables.items()}
        write_folder(folder, with_units, self.figures())
        for ending in ("csv", "png") if "interaction" not in tables else ():
            (folder / f"interaction.{ending}").unlink(missing_ok=True)  # another overview's

    def _values(self) -> list[dict[str, Any]]:
        """A row for each sample and feature, so that no heading holds a user's text."""
        question = self.explanation.question
        return [
            {"sample": n + 1, "prediction": self.predictions[n], "base": self.base}
            | {"feature": player.name, "value": player.value(row), "value_unit": player.unit}
            | {"shap": value}
            for n, row in enumerate(question.game.rows)
            for player, value in zip(question.players, self.values[n], strict=True)
        ]

    def _interactions(self) -> list[dict[str, Any]]:
        assert self.explanation.interaction is not None
        (first, second), values = self.explanation.interaction
        return [
            {"sample": n + 1, "first": first.name, "first_value": first.value(row)}
            | {"second": second.name, "second_value": second.value(row), "interaction": values[n]}
            for n, row in enumerate(self.explanation.question.game.rows)
        ]
