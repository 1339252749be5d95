"""How each kind of ground holds and passes gas, and where each kind lies."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from leakcast.arrays import Floats, Indices
from leakcast.scenario import Material, Soil
from leakcast.scenario.soil_classes import SOIL_CLASSES

GRAIN_DENSITY_KG_M3 = 2650.0
WATER_DENSITY_KG_M3 = 1000.0


@dataclass(frozen=True, eq=False)
class Ground:
    """One material. The arrays hold its values along x, y and z."""

    air_porosity: float
    permeability_m2: Floats  # to gas
    inertia_per_m: Floats  # Forchheimer's β
    diffusivity_m2_s: Floats  # per unit of bulk area
    density_kg_m3: float

    @classmethod
    def of(cls, material: Material, free_diffusivity_m2_s: float) -> "Ground":
        """In moist soil β takes the gas's own permeability and porosity."""
        porosity, saturation = np.array(material.porosity), material.water_saturation
        air = porosity * (1 - saturation)
        if material.particle_size:
            dry = ergun_permeability_m2(np.array(material.particle_size), porosity)
        elif material.texture:
            dry = np.full(3, SOIL_CLASSES[material.texture].permeability_m2)
        else:
            dry = np.array(material.permeability)
        permeability = dry * relative_permeability(saturation, material.texture)
        tortuous = free_diffusivity_m2_s * relative_diffusivity(air, porosity)
        pores = float(porosity.mean())
        return cls(
            float(air.mean()),
            permeability,
            ergun_inertia_per_m(permeability, air),
            np.array(material.diffusivity) if material.diffusivity else tortuous,
            (1 - pores) * GRAIN_DENSITY_KG_M3 + pores * saturation * WATER_DENSITY_KG_M3,
        )


def ergun_permeability_m2(particle_m: Any, porosity: Any) -> Any:
    """Ergun (1952), for uniform grains. This and the next three take any library's arrays."""
    return particle_m**2 * porosity**3 / (150 * (1 - porosity) ** 2)


def ergun_inertia_per_m(permeability_m2: Any, porosity: Any) -> Any:
    """Forchheimer's β, from the same source."""
    return 1.75 / (150 * permeability_m2 * porosity**3) ** 0.5


def relative_diffusivity(air_porosity: Any, porosity: Any) -> Any:
    """Millington and Quirk (1961), with the air-filled share of the bulk volume."""
    return air_porosity ** (10 / 3) / porosity**2


def relative_permeability(saturation: Any, texture: str | None = None) -> Any:
    """Mualem and van Genuchten's model for the gas (Parker et al. 1987); sand's if no class."""
    soil = SOIL_CLASSES[texture or "sand"]
    residual, m = soil.residual_water / soil.porosity, 1 - 1 / soil.pore_size_index
    wet = (saturation - residual + abs(saturation - residual)) / 2 / (1 - residual)
    return (1 - wet) ** 0.5 * (1 - wet ** (1 / m)) ** (2 * m)


@dataclass(frozen=True, eq=False)
class Strata:
    """The ground across the pipe. It is the same all along it."""

    grounds: tuple[Ground, ...]
    regions: Floats  # for each ground: lowest y, highest y, lowest z, highest z. Later ones win.

    @classmethod
    def of(cls, soil: Soil, axis_y: float, free_diffusivity_m2_s: float) -> "Strata":
        parts: list[Material] = [soil, *soil.layers]
        regions = [(-np.inf, np.inf, -np.inf, np.inf)]
        regions += [(-np.inf, np.inf, -layer.bottom, -layer.top) for layer in soil.layers]
        if trench := soil.trench:
            parts.append(trench)
            half = trench.width / 2
            regions.append((axis_y - half, axis_y + half, -trench.bottom, -trench.top))
        grounds = tuple(Ground.of(part, free_diffusivity_m2_s) for part in parts)
        return cls(grounds, np.array(regions))

    def index_at(self, y: Floats | float, z: Floats | float) -> Indices:
        """Which of `grounds` lies at each place."""
        index = np.zeros(np.broadcast(y, z).shape, np.intp)
        for number, (south, north, bottom, top) in enumerate(self.regions):
            index[(south <= y) & (y <= north) & (bottom <= z) & (z <= top)] = number
        return index

    def boundaries(self, axis: int) -> Floats:
        """Where the ground changes along an axis."""
        ends = self.regions[:, 2 * axis - 2 : 2 * axis] if axis else np.empty(0)
        return np.unique(ends[np.isfinite(ends)])
