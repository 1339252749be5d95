"""The two networks that turn a closed-form leak into its field.

One looks at the leak and its age, and stretches the cloud. The other looks along a ray, which is a
level line out from the upright through the hole, and gives the curve that the gas follows on it. So
a lattice needs one run for each ray and not for each point, and the gas must fade along every ray.

Both see only the square of the distance along the pipe, and the distance across it times the way
that the hole faces. So each mirror image is exact.
"""

from collections.abc import Sequence
from typing import NamedTuple

from leakcast.surrogate.perceptron import Array, Layer, perceptron
from leakcast.surrogate.soil.prior import Leak

CONTEXT, PLACE_NUMBERS, STEPS = 13, 10, 5
CURVE_NUMBERS = 6 + 3 * STEPS
SKIN_M = 0.02  # the solver's shallowest cells lie about this deep
LEAST_ERROR, MOST_ERROR, MOST_DOUBT = 0.02, 0.6, 0.12


class Network(NamedTuple):
    mean: Array  # of the leak's numbers
    scale: Array
    cloud_layers: Sequence[Layer]
    ray_layers: Sequence[Layer]


class Cloud(NamedTuple):
    """Its arrays may have any leading axes that broadcast with those of the places."""

    lengths: Array  # (..., 3)
    hole: Array  # (..., 3)
    north: Array
    axis_z: Array
    pipe_radius: Array
    context: Array  # (..., n)


class Ray(NamedTuple):
    rise: Array  # from the hole, in the cloud's lengths
    curve: Array  # (..., CURVE_NUMBERS)

    def logit(self, radius: Array) -> Array:
        """log(x / (1 − x)) at a level distance in the cloud's lengths.

        It is a power law, a Gaussian's tail and some smooth steps, in the distance from the hole.
        """
        xp, curve = radius.__array_namespace__(), self.curve
        offset = (self.rise**2 + 1e-3) * xp.exp(_bounded(curve[..., 0], 4))
        away = xp.log(radius**2 + offset) / 2 - curve[..., 1]
        power = 2 * xp.exp(_bounded(curve[..., 3], 3)) * away
        tail = xp.exp(_bounded(curve[..., 4], 4)) * xp.logaddexp(0 * away, 6 * away - 1)
        logit = 4 * curve[..., 2] - 1 - power - tail
        for step in range(STEPS):
            size, sharpness, place = (curve[..., 6 + 3 * step + n] for n in range(3))
            beyond = away - place - 0.4 * (step - STEPS // 2)
            logit = logit - 2 * size * xp.tanh(3 * xp.exp(_bounded(sharpness, 3)) * beyond)
        return logit

    @property
    def usual_error(self) -> Array:
        """The usual size of the logit's error where this ray crosses the flammable band."""
        return LEAST_ERROR + MOST_ERROR * fraction_of(self.curve[..., 5] - 1)

    @property
    def doubt(self) -> Array:
        """Capped, as a ray that misses the cloud learns no error and must not become a zone."""
        return self.curve.__array_namespace__().minimum(self.usual_error, MOST_DOUBT)


def cloud_of(network: Network, leak: Leak) -> Cloud:
    xp = leak.numbers.__array_namespace__()
    output = perceptron(network.cloud_layers, (leak.numbers - network.mean) / network.scale)
    lengths = leak.lengths * xp.exp(_bounded(output[:, :3], 4))
    return Cloud(lengths, leak.hole, leak.north, leak.axis_z, leak.pipe_radius, output[:, 3:])


def ray_of(network: Network, cloud: Cloud, east: Array, north: Array, z: Array) -> Ray:
    """`east` and `north` make a unit vector, in the cloud's lengths."""
    xp, depth = z.__array_namespace__(), -cloud.hole[..., 2]
    below = xp.maximum(-z, SKIN_M)
    rise = (depth - below) / cloud.lengths[..., 2]
    beside = (below + cloud.axis_z) / cloud.pipe_radius
    place = (
        xp.asinh(2 * rise),
        2 / (1 + 8 * rise**2) - 1,
        xp.log(below / depth) / 2,
        2 * xp.exp(-below / cloud.lengths[..., 2]) - 1,
        2 * xp.exp(-below / 0.15),
        xp.tanh(beside / 2),
        2 / (1 + beside**4),
        2 * east**2 - 1,
        2 * xp.sqrt(north**2 + 0.01) - 1,
        north * cloud.north,
    )
    seen = xp.stack(xp.broadcast_arrays(*place), axis=-1)
    context = cloud.context + 0 * seen[..., :1]
    return Ray(rise, perceptron(network.ray_layers, xp.concat([seen, context], axis=-1)))


def read(network: Network, cloud: Cloud, points: Array) -> tuple[Array, Ray]:
    """The logit at (..., 3) site coordinates, and the rays through them."""
    xp = points.__array_namespace__()
    east, north = ((points[..., a] - cloud.hole[..., a]) / cloud.lengths[..., a] for a in (0, 1))
    east = xp.abs(east) + 1e-6
    radius = xp.sqrt(east**2 + north**2)
    ray = ray_of(network, cloud, east / radius, north / radius, points[..., 2])
    return ray.logit(radius), ray


def fraction_of(logit: Array) -> Array:
    return (1 + logit.__array_namespace__().tanh(logit / 2)) / 2


def _bounded(values: Array, most: float) -> Array:
    return most * values.__array_namespace__().tanh(values / most)
