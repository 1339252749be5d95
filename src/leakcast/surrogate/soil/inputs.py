"""Which buried leaks the learner can describe, and all that could change their fields."""

from collections.abc import Mapping

import numpy as np

from leakcast.data.inputs import Value, values_of
from leakcast.data.rows import Table
from leakcast.release import gas_properties
from leakcast.scenario import Scenario
from leakcast.soil.ground import Ground, ergun_permeability_m2, relative_permeability
from leakcast.surrogate.coverage import NO_EFFECT

# The air solver is given the weather as it is. Only its pressure reaches into the soil.
_NOT_IN_SOIL = (*NO_EFFECT, "weather.", "site.north", "leak.position", "leak.elevation")
_TEXTURES = ("soil.class", "soil.permeability")


def unlearnable(scenario: Scenario) -> str | None:
    soil, leak = scenario.soil, scenario.leaks[0]
    if soil is None or not scenario.is_buried:
        return "the leak is not in soil"
    applies = {
        "the soil has layers or a trench": soil.layers or soil.trench,
        "the cover has edges": soil.cover_extent,
        "the site has obstacles": scenario.site.prisms,
        "the leak is given by its rate, and not by its pressure and hole": leak.rate,
        "the pipe has no pressure": not leak.pressure or leak.pressure <= scenario.ambient.pressure,
        "the run has no duration": scenario.run.duration is None,
        "the gas does not burn": not gas_properties(scenario).limits,
    }
    return next((reason for reason, holds in applies.items() if holds), None)


def unsuited(table: Table, scenarios: Mapping[int, Scenario]) -> str | None:
    """Why the learner cannot be trained on a data set."""
    if "time" not in table.places or len(scenarios) < len(table.headers):
        return "its rows are not the timed fields of scenarios"
    for number, scenario in scenarios.items():
        if reason := unlearnable(scenario):
            return f"in case {number} {reason}"
        if not (scenario.soil and scenario.soil.particle_size):
            return f"case {number} does not give its soil's particle_size"
    values = values_of(next(iter(scenarios.values())))
    for name in next(iter(table.headers.values())).inputs:
        if name not in values and f"{name}.x" not in values:
            return f"its input {name} is not a number or a name that a scenario holds"
    return None


def inputs_of(scenario: Scenario) -> dict[str, Value]:
    """In SI. A soil's class or permeability becomes the grains that the solver treats alike."""
    soil, values = scenario.soil, values_of(scenario)
    assert soil is not None
    inputs = {k: v for k, v in values.items() if not k.startswith((*_NOT_IN_SOIL, *_TEXTURES))}
    porosity, permeability = np.array(soil.porosity), Ground.of(soil, 1).permeability_m2
    of_a_metre = ergun_permeability_m2(1, porosity) * relative_permeability(soil.water_saturation)
    for axis, size in zip("xyz", np.sqrt(permeability / of_a_metre).tolist(), strict=True):
        inputs[f"soil.particle_size.{axis}"] = size
    # The axes are not varied independently, so how far they differ is an input too.
    return inputs | {
        "the ratio of the soil's permeabilities": float(permeability.max() / permeability.min()),
        "the spread of the soil's porosities": float(np.ptp(porosity)),
        "weather.pressure": scenario.ambient.pressure,
    }
