"""Where leaking gas is flammable.

Names are imported on first use, so that `import leakcast` does not wait for JAX.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from leakcast.api.build import build as build
    from leakcast.api.buried import BuriedResult as BuriedResult
    from leakcast.api.compare import compare as compare
    from leakcast.api.evaluate import evaluate as evaluate
    from leakcast.api.example import example as example
    from leakcast.api.example import list_examples as list_examples
    from leakcast.api.explain import explain as explain
    from leakcast.api.export import export as export
    from leakcast.api.import_files import import_files as import_files
    from leakcast.api.inspect import inspect as inspect
    from leakcast.api.predict import predict as predict
    from leakcast.api.preview import Preview as Preview
    from leakcast.api.preview import preview as preview
    from leakcast.api.release import LeakRate as LeakRate
    from leakcast.api.release import leak_rate as leak_rate
    from leakcast.api.report import report as report
    from leakcast.api.result import Result as Result
    from leakcast.api.rose import wind_rose as wind_rose
    from leakcast.api.rose_result import RoseResult as RoseResult
    from leakcast.api.rows import rows as rows
    from leakcast.api.simulate import simulate as simulate
    from leakcast.api.train import learner as learner
    from leakcast.api.train import train as train
    from leakcast.data.sampling import Sampling as Sampling
    from leakcast.errors import InputError as InputError
    from leakcast.errors import SolverError as SolverError
    from leakcast.scenario import Scenario as Scenario
    from leakcast.scenario import load as load
    from leakcast.tables import read_points as read_points

_HOMES = {
    "BuriedResult": "api.buried",
    "InputError": "errors",
    "LeakRate": "api.release",
    "Preview": "api.preview",
    "Result": "api.result",
    "Sampling": "data.sampling",
    "RoseResult": "api.rose_result",
    "Scenario": "scenario",
    "SolverError": "errors",
    "build": "api.build",
    "compare": "api.compare",
    "evaluate": "api.evaluate",
    "example": "api.example",
    "explain": "api.explain",
    "export": "api.export",
    "import_files": "api.import_files",
    "inspect": "api.inspect",
    "leak_rate": "api.release",
    "learner": "api.train",
    "list_examples": "api.example",
    "load": "scenario",
    "predict": "api.predict",
    "preview": "api.preview",
    "read_points": "tables",
    "report": "api.report",
    "rows": "api.rows",
    "simulate": "api.simulate",
    "train": "api.train",
    "wind_rose": "api.rose",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
