"""What a point source in uniform soil does, in closed form. It runs on any library's arrays.

It is only rough. Its job is to put every leak in the same scaled terms, and to give the ratios
that say which process leads. All values are SI, and volumes are at ambient pressure.
"""

import math
from typing import NamedTuple

from scipy.constants import g as gravity

from leakcast.scenario.buried import DISCHARGE_COEFFICIENTS, OUTWARD
from leakcast.soil import ground
from leakcast.soil.hole import OPENING
from leakcast.surrogate.perceptron import Array
from leakcast.surrogate.soil.columns import Columns

CHOKED = 0.67  # a choked flow of methane, over that of a liquid with the same drop in Φ
EDGE = 0.1  # the mole fraction whose distance is the cloud's length


class Leak(NamedTuple):
    """For each row, as it stands at the row's time."""

    rate: Array  # m³/s
    uplift: Array
    lengths: Array  # (n, 3): the cloud's semi-axes
    hole: Array  # (n, 3): where it is on the site
    north: Array  # 1 if the hole faces north, -1 south, and otherwise 0
    axis_z: Array  # of the pipe
    pipe_radius: Array
    numbers: Array  # (n, m): ratios and their logarithms


def leak_of(columns: Columns, rows: Array) -> Leak:
    xp, gases = rows.__array_namespace__(), columns.gases

    def number(key: str) -> Array:
        return columns.number(rows, key)

    def per_axis(key: str) -> Array:
        return xp.stack([number(f"{key}.{axis}") for axis in "xyz"], axis=1)

    def log_mean(values: Array) -> Array:
        return xp.exp(xp.mean(xp.log(values), axis=1))

    porosity, wet = per_axis("soil.porosity"), number("soil.water_saturation")[:, None]
    air, warmth = porosity * (1 - wet), number("soil.temperature") / columns.usual.ambient[1]
    permeabilities = ground.ergun_permeability_m2(per_axis("soil.particle_size"), porosity)
    permeabilities = permeabilities * ground.relative_permeability(wet)
    diffusivities = ground.relative_diffusivity(air, porosity) * warmth[:, None] ** 1.75
    diffusivities = gases.diffusivity * diffusivities
    permeability, diffusivity = log_mean(permeabilities), log_mean(diffusivities)
    inertia = log_mean(ground.ergun_inertia_per_m(permeabilities, air)) * gases.gas_density / warmth
    pores, mobility = xp.mean(air, axis=1), permeability / (gases.gas_viscosity * warmth**0.87)

    # The hole's flow falls off elliptically with the Φ that Darcy and Forchheimer raise outside it.
    excess, radius = number("leak.pressure") / gases.pressure - 1, number("leak.diameter") / 2
    potential = gases.pressure * excess * (1 + excess / 2)
    speed = xp.sqrt(2 * potential / gases.gas_density) * (CHOKED + (1 - CHOKED) / (1 + excess))
    is_own = "leak.discharge_coefficient" in columns.features.inputs
    is_own |= "discharge_coefficient" in columns.usual.leaks[0].model_fields_set
    coefficient = (
        number("leak.discharge_coefficient")
        if is_own
        else columns.chosen(rows, "leak.shape", DISCHARGE_COEFFICIENTS)
    )
    free = coefficient * math.pi * radius**2 * speed * warmth
    mouth = columns.chosen(rows, "leak.shape", OPENING) * 2 / math.pi * radius
    viscous = free / (2 * math.pi * mouth * mobility * potential)
    inertial = inertia * free**2 / (12 * math.pi**2 * mouth**3 * potential)
    throttle = 2 / (viscous + xp.sqrt(viscous**2 + 4 * (1 + inertial)))
    rate, time = free * throttle, number("time") + 1e-6

    north, up = (
        columns.chosen(rows, "leak.direction", {name: way[n] for name, way in OUTWARD.items()})
        for n in (0, 1)
    )
    pipe_radius = number("pipe.diameter") / 2
    axis_z = -number("pipe.depth") - pipe_radius
    depth = -axis_z - up * pipe_radius

    pushed = (3 * rate * time / (4 * math.pi * pores)) ** (1 / 3)
    diffused, steady = xp.sqrt(4 * diffusivity * time / pores), rate / (4 * math.pi * diffusivity)
    spread = 1 / xp.sqrt(1 / (0.5 * diffused) ** 2 + (EDGE / steady) ** 2)
    share = pushed / (pushed + spread) * steady / (steady + pushed)  # that the flow accounts for
    length = xp.sqrt(spread**2 + 1 / (1 / pushed**2 + (EDGE / steady) ** 2) + radius**2)
    flowing = xp.log(permeabilities / permeability[:, None]) / 2
    mixing = xp.log(diffusivities / diffusivity[:, None]) / 2
    stretch = xp.exp(0.7 * share[:, None] * flowing + (1 - share[:, None]) * mixing)

    rising = mobility * (gases.air_density - gases.gas_density) * gravity / warmth
    buoyancy = xp.abs(rising) * xp.exp(2 * flowing[:, 2]) / rate  # per m²
    squeeze = rate / (4 * math.pi * mobility * gases.pressure)  # where Φ is an atmosphere
    weight = (1 - pores) * ground.GRAIN_DENSITY_KG_M3 * gravity * depth
    uplift = gases.pressure * (xp.sqrt(1 + 16 * squeeze / depth) - 1) / weight
    ratios = (
        viscous,
        inertial,
        excess,
        length / depth,
        pushed / diffused,
        steady / depth,
        buoyancy * depth**2,
        buoyancy * length**2,
        squeeze / length,
        mobility * gases.pressure * time / (pores * depth**2),
        inertia * mobility * rate / length**2,
        pipe_radius / length,
        radius / pipe_radius,
        depth,
        pores,
        mouth / radius,
    )
    plain = throttle, throttle * viscous, share, up, xp.abs(north), pipe_radius / depth
    plain += (xp.tanh(pipe_radius / length), xp.tanh(length * stretch[:, 2] / depth))  # type: ignore[assignment]
    numbers = [xp.log(xp.stack(ratios, axis=1)), xp.stack(plain, axis=1), flowing, mixing]
    numbers += [rows[:, column : column + 1] for column in columns.others]
    hole = xp.stack([number("leak.position.x"), number("leak.position.y"), -depth], axis=1)
    lengths = length[:, None] * stretch
    return Leak(rate, uplift, lengths, hole, north, axis_z, pipe_radius, xp.concat(numbers, axis=1))
