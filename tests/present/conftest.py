import numpy as np
import pytest

from leakcast import BuriedResult, Result, Scenario
from leakcast.field import GridField
from leakcast.geometry import Frame
from leakcast.numerics.grid import Grid
from leakcast.simulation.result import Seepage, SurfaceFlux


@pytest.fixture
def make_seep(make_buried, make_plume):
    """Build a buried leak's result with no solver, and with a 30 m `blowout` if asked.

    The mole fraction is 0.1 / r about the hole 1 m down, so half LFL reaches 4 m after an hour.
    """

    def make(blowout=False, points=(), given=None, **tables):
        scenario, times = make_buried(**tables), [0.0, 60.0, 3600.0]
        across = np.linspace(-8, 8, 42)
        grid = Grid((across, across, np.linspace(-8, 0, 41)))
        end = np.minimum(0.1 / np.linalg.norm(grid.points - (0, 0, -1), axis=-1), 1)
        field = GridField(grid, Frame(), times, [0 * end, end / 2, end], grid.volumes)
        rates, uplift = np.full(3, 0.01), np.full(3, 2.0 if blowout else 0.1)
        flux = SurfaceFlux(*grid.centres[:2], 1e-3 * end[..., -1])
        seepage = Seepage(field, rates, rates / 2, rates / 10, uplift, 36.0, 0.02, flux)
        jet = Result(scenario.laid_bare(), make_plume(leak=(0, 0, 10)), 2.0) if blowout else None
        at = np.reshape(points, (-1, 3)).astype(float)
        more = {"seepage": seepage, "blowout": jet} | (given or {})
        return BuriedResult(scenario, field, 0.01, points=at, **more)

    return make


class Plumes:
    """Several plumes as one field: the largest of them at each point."""

    def __init__(self, *plumes):
        self.plumes, self.times = plumes, plumes[0].times

    def mole_fraction(self, points, time=None):
        return np.fmax.reduce([plume.mole_fraction(points, time) for plume in self.plumes])

    def history(self, points):
        return np.fmax.reduce([plume.history(points) for plume in self.plumes])

    def lattices(self, time=None):
        return [lattice for plume in self.plumes for lattice in plume.lattices(time)]


@pytest.fixture
def make_incident(make_plume):
    """Build a minute with two leaks and a wind that turns; the second leak is `apart` m north.

    The first blows 30 m east until 20 s. The second blows 12 m west from 30 s.
    """

    def make(apart=40, places=()):
        leaks = [
            {"rate": "2 kg/s", "position": [0, 0, 10], "bearing": 90, "isolated_after": "20 s"},
            {"rate": "0.5 kg/s", "position": [0, apart, 10], "bearing": 270, "start": "30 s"},
        ]
        turn = {"time": "30 s", "wind_speed": "6 m/s", "wind_from": 90}
        scenario = Scenario(
            gas={"name": "methane"},
            leak=[leak | {"pressure": "4 MPag"} for leak in leaks],
            weather={"wind_speed": "3 m/s", "wind_from": 270, "change": [turn]},
            site={"place": [{"name": name, "position": at} for name, at in places]},
            run={"duration": "60 s"},
        )
        field = Plumes(
            make_plume(growth={0: 0, 20: 1, 30: 0, 60: 0}),
            make_plume(12, 270, (0, apart, 10), {0: 0, 20: 0, 30: 0, 60: 1}),
        )
        points, names = np.reshape([at for _, at in places], (-1, 3)), tuple(dict(places))
        flows = {"peak_flows_kg_s": (2.0, 0.5), "leaked_kg": 55.0}
        return Result(scenario, field, 2.0, points=points.astype(float), place_names=names, **flows)

    return make
