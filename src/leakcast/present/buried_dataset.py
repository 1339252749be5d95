"""What a buried leak adds to a dataset: the surface flux, and the rate and reach over time."""

import numpy as np
import xarray as xr

from leakcast.present.scene import BuriedScene


def with_seepage(data: xr.Dataset, buried: BuriedScene) -> xr.Dataset:
    """These keep the solver's own columns and times, which the field's lattice may not have."""
    seepage, spread, flux = buried.seepage, buried.spread, buried.seepage.surface_flux
    by_level, columns = ("level", "age"), ("column_y", "column_x")
    is_predicted = buried.soil.source == "surrogate"
    below, surface = (
        np.reshape(list(rows.values()), (-1, len(spread.times_s)))
        for rows in (spread.below_m, spread.surface_m)
    )
    variables = {
        "age": ("age", spread.times_s, "time since the leak began", "s"),
        "column_x": ("column_x", flux.east_m, "distance east", "m"),
        "column_y": ("column_y", flux.north_m, "distance north", "m"),
        "surface_flux": (
            columns,
            flux.kg_m2_s.T,
            "gas leaving the ground at the end" + ", in an assumed shape" * is_predicted,
            "kg m-2 s-1",
        ),
        "mass_flow": ("age", seepage.mass_flow_kg_s, "leak rate", "kg s-1"),
        "surface_flow": ("age", seepage.vented_kg_s, "gas leaving the ground", "kg s-1"),
        "reach": (by_level, below, "reach at any depth", "m"),
        "surface_reach": (by_level, surface, "reach at the surface", "m"),
    }
    added = {
        name: (dimensions, values, {"long_name": meaning, "units": units})
        for name, (dimensions, values, meaning, units) in variables.items()
    }
    names = "level", np.array(list(spread.below_m), str), {"long_name": "limit or threshold"}
    return data.assign(added).assign_coords(level_name=names)
