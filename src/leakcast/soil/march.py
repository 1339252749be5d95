"""Follow a buried leak through time, on a grid that grows with its cloud.

Steps are implicit and of second order (BDF2). They lengthen as the leak ages, so a year costs
little more than an hour, and the steady state is where they lead.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from leakcast.arrays import Floats
from leakcast.errors import SolverError
from leakcast.numerics.compilation import compiled
from leakcast.soil.domain import Domain
from leakcast.soil.equations import State, Step, Update, improve
from leakcast.soil.hole import Hole
from leakcast.soil.layout import Fineness, Layout

LONGEST_S = 1e15  # a run for the steady state gives up here
# A step is a share of the leak's age, which grows as the gas's drift slows.
PACE, STEP_SHARES = 0.2, (0.2, 1.5)
MOST_UPDATES = 12
FLOW_TOLERANCE = 0.015
RATE_TOLERANCE = 5e-3
BALANCE_TOLERANCE = 2e-3
# A step whose updates stay this far apart is taken again at half the length, and later ones are
# shortened too. That happens where a thin layer of gas slides far under a cover.
WORST_SHIFT, WORST_BALANCE = 0.05, 5e-3
LEAST_CAUTION, RECOVERY = 1 / 16, 1.03
SETTLED = 0.01  # the most that the gas's extent may move while the leak's age grows tenfold


class Watch(NamedTuple):
    """What a run must hold and resolve."""

    cloud: float  # the mole fraction at the cloud's edge
    trace: float  # the lowest that is of interest
    points: Floats  # (n, 3)
    soonest_s: float = math.inf  # the first time that is of interest, if it is before the end


@dataclass(frozen=True, eq=False)
class Moment:
    """The end of a step. Amounts are m³ at ambient pressure, for the whole and not the part."""

    time_s: float
    domain: Domain
    state: State
    rate: float
    vented: Floats  # m³/s through the top of each of the domain's columns
    leaked: float = 0.0
    lost: float = 0.0
    agreed: bool = True  # whether the step's updates came to agree
    settled: bool = False

    @property
    def held(self) -> float:
        amounts = (1 + np.asarray(self.state.excess)) * np.asarray(self.state.fraction)
        return self.domain.setting.copies * float(np.vdot(self.domain.pores, amounts))

    def on(self, domain: Domain) -> "Moment":
        return replace(self, domain=domain, state=domain.adopt(self.state, self.domain))


def march(
    hole: Hole, watch: Watch, fineness: Fineness, duration_s: float | None
) -> Iterator[Moment]:
    """Each moment from the start to the end, or until it settles. It needs float64."""
    end = duration_s or LONGEST_S
    domain, rate, first = _start(hole, watch, fineness, duration_s)
    before = now = Moment(0.0, domain, domain.at_rest(), rate, np.zeros(domain.grid.shape[:2]))
    yield now
    if rate == 0:
        yield replace(now, time_s=end, settled=True)
        return
    resting: Floats = np.zeros((2, 2, 3))
    resting_since, length, caution = first, first, 1.0
    while now.time_s < end and not (now.settled and duration_s is None):
        left = end - now.time_s
        time = end if left <= length * 1.05 else now.time_s + min(length, left / 2)
        after = _advance(before, now, time)
        if not after.agreed and caution > LEAST_CAUTION:
            caution, length = caution / 2, (time - now.time_s) / 2
            continue
        before, now, caution = now, after, min(caution * RECOVERY, 1.0)
        old, new = (np.asarray(moment.state.fraction) for moment in (before, now))
        length = now.time_s - before.time_s
        drift = np.max(np.abs(new - old) / (new + watch.trace)) * now.time_s / length
        cloud, trace = extents = domain.extents(new, watch[:2])
        if not np.allclose(extents, resting, rtol=SETTLED, atol=0):
            resting, resting_since = extents, time
        escaping = (now.lost - before.lost) / (now.leaked - before.leaked)
        now = replace(now, settled=time >= 10 * resting_since and escaping > 1 - SETTLED / 3)
        yield now
        share = float(np.clip(PACE / math.sqrt(drift + 1e-9), *STEP_SHARES))
        length = min(2 * length, caution * max(fineness.step * share * time, first))
        if not domain.layout.holds(cloud, trace):
            (rich,) = domain.extents(new, [4 * watch.cloud])
            domain = Domain(hole, domain.layout.refitted(cloud, rich, trace), fineness)
            before = replace(before, state=before.state._replace(flux=()))  # no longer needed
            before, now = before.on(domain), now.on(domain)


def _start(
    hole: Hole, watch: Watch, fineness: Fineness, duration_s: float | None
) -> tuple[Domain, float, float]:
    """A first domain, rate and time step, from how a point source fills uniform soil."""
    setting, end = hole.setting, duration_s or LONGEST_S
    ground, depth = setting.hole_ground, setting.pipe.depth
    rate = hole.rate(*hole.shell(np.full(3, depth))[1:])
    spreading = float(ground.diffusivity_m2_s.max()) / ground.air_porosity
    # The cloud's final radius if it were only pushed, and if it only diffused.
    pushed = math.cbrt(rate * end / (2 * ground.air_porosity))
    diffused = rate / (4 * math.pi * spreading * ground.air_porosity * watch.cloud)
    final = max(min(pushed, diffused), min(diffused, math.sqrt(spreading * end)))
    size = max(min(0.25 * depth, final / 8), hole.radius_m, 0.002)
    # The first step fills a ball of about half that size. Later ones forget its error.
    filling = 0.4 * ground.air_porosity * size**3 / (rate + 1e-300)
    first = min(filling, size**2 / (4 * spreading), end / 30, watch.soonest_s / 4)

    offsets = watch.points - setting.hole
    probed = 3 * np.abs(offsets).max(axis=0, initial=0)
    # Under a cover, a boundary within the reach of diffusion would drain the cloud.
    sealed = 5 * math.sqrt(spreading * duration_s) if duration_s and setting.soil.is_covered else 0
    least = np.tile(np.maximum(probed, max(20 * setting.pipe.bottom, sealed)), (2, 1))
    sizes = np.full((2, 3), size)
    layout = Layout(sizes, sizes, sizes, least)
    return Domain(hole, layout, fineness), rate, float(first * fineness.step)


def _advance(before: Moment, now: Moment, time_s: float) -> Moment:
    domain, length = now.domain, time_s - now.time_s
    ratio = length / (now.time_s - before.time_s) if now.time_s else 0.0
    memory, span = ratio**2 / (1 + 2 * ratio), length * (1 + ratio) / (1 + 2 * ratio)
    # The gas spreads about evenly in the logarithm of time.
    trend = (
        math.log(time_s / now.time_s) / math.log(now.time_s / before.time_s)
        if before.time_s
        else 0.0
    )
    old, new = ((moment.state.excess, moment.state.fraction) for moment in (before, now))
    step, guess = _extrapolated(old, new, np.array([memory, span, trend]))
    # The last step's pressure gives a better first guess than the rate that raised it.
    rate = domain.throttled(now.state.potential, now.rate) if now.time_s else now.rate
    update, rate, agreed = solve_step(domain, step, now.state._replace(fraction=guess), rate)
    copies = domain.setting.copies
    leaked = now.leaked + memory * (now.leaked - before.leaked) + span * rate
    lost = now.lost + memory * (now.lost - before.lost) + span * copies * update.lost
    return Moment(time_s, domain, update.state, rate, update.vented, leaked, lost, agreed)


@compiled
def _extrapolated(
    before: tuple[Array, Array], now: tuple[Array, Array], factors: Floats
) -> tuple[Step, Array]:
    """BDF2 as a backward Euler step, and a first guess of x at its end, from s − 1 and x twice."""
    (old_excess, old_x), (excess, x), (memory, span_s, trend) = before, now, factors
    old, new = (1 + old_excess) * old_x, (1 + excess) * x
    excess = jnp.maximum(excess + memory * (excess - old_excess), -0.5)
    step = Step(span_s, excess, (new + memory * (new - old)) / (1 + excess))
    return step, jnp.clip(x + trend * (x - old_x), 0, 1)


def solve_step(domain: Domain, step: Step, guess: State, rate: float) -> tuple[Update, float, bool]:
    """Update the flow, the gas and the leak's rate in turn, and say whether they came to agree."""
    setting = domain.setting
    for _ in range(MOST_UPDATES):
        used = rate
        update = improve(
            domain.medium, domain.gases, domain.solvers, step, used * domain.inlet, guess
        )
        balance = setting.copies * (update.gathering + update.lost) / used - 1
        if not math.isfinite(balance):
            raise SolverError("The soil solver broke down. Try another run.resolution.")
        guess, rate = update.state, domain.throttled(update.state.potential, used)
        steady_flow = update.shift < FLOW_TOLERANCE and abs(rate / used - 1) < RATE_TOLERANCE
        if steady_flow and abs(balance) < BALANCE_TOLERANCE:
            break
    return update, used, update.shift < WORST_SHIFT and abs(balance) < WORST_BALANCE
