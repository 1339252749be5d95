"""Shapley values against closed forms, and against every order of the players."""

from itertools import combinations, permutations

import numpy as np
import pytest

from leakcast.surrogate.explanation.game import Game
from leakcast.surrogate.explanation.stand_in import StandIn


def game_of(function, columns, rows=3, background=20):
    drawn = np.random.default_rng(1).uniform(0.5, 2, (rows + background, columns))
    return Game.of(function, drawn[:rows], drawn[rows:])


def singly(columns):
    return [[column] for column in range(columns)]


def tangled(x):
    return np.sin(x[:, :3].prod(axis=1)) + x.max(axis=1) * x[:, -1] / x.mean(axis=1)


def worth(game, row, groups):
    mixed, columns = game.background.copy(), [c for group in groups for c in group]
    mixed[:, columns] = row[columns]
    return game.function(mixed).mean()


@pytest.mark.parametrize("columns", [1, 2, 3, 9, 10, 30])
def test_a_linear_model_gives_each_slope_times_the_step_from_the_mean(columns):
    slopes = np.arange(columns) - 2.5
    game = game_of(lambda x: x @ slopes + 7, columns, background=150)

    wanted = slopes * (game.rows - game.background.mean(axis=0))
    assert game.values(singly(columns)) == pytest.approx(wanted)


def test_a_product_of_two_among_many_is_shared_exactly():
    game = game_of(lambda x: x[:, 0] * x[:, 1], 17)
    (a, b), (c, d) = game.rows.T[:2, :, None], game.background.T[:2]

    values = game.values(singly(17))

    assert values[:, 0] == pytest.approx(((a - c) * (b + d) / 2).mean(axis=1))
    assert values[:, 2:] == pytest.approx(0, abs=1e-12)
    found = game.interaction([0], [1], singly(17)[2:])
    assert found == pytest.approx(((a - c) * (b - d)).mean(axis=1))


def test_groups_get_their_mean_gain_over_every_order():
    groups, game = [[0], [1, 4], [2], [3, 5], [6]], game_of(tangled, 7, rows=1)
    wanted, orders = np.zeros(5), list(permutations(range(5)))
    for order in orders:
        worths = [worth(game, game.rows[0], [groups[n] for n in order[:k]]) for k in range(6)]
        wanted[list(order)] += np.diff(worths) / len(orders)

    assert game.values(groups)[0] == pytest.approx(wanted)


def test_sampled_values_are_near_the_exact_ones_and_sum_exactly():
    game = game_of(tangled, 12, background=50)
    exact = game.values(singly(12), pairs=2**12)

    assert abs(game.values(singly(12)) - exact).max() < 0.015 * abs(exact).max()
    for pairs in (1, None):
        sums = game.values(singly(12), pairs=pairs).sum(axis=1)
        assert sums == pytest.approx(tangled(game.rows) - tangled(game.background).mean(), 1e-12)


def test_exact_values_are_those_of_shap():
    shap, game = pytest.importorskip("shap"), game_of(tangled, 6)
    peer = shap.KernelExplainer(tangled, game.background)  # which lists all 62 sets
    wanted = peer.shap_values(game.rows, l1_reg=False, silent=True)
    assert game.values(singly(6)) == pytest.approx(wanted)


def test_a_feature_that_never_varies_gets_nothing():
    game = game_of(tangled, 12)
    game.rows[:, 1] = game.background[:, 1] = 1
    assert not game.values(singly(12))[:, 1].any()


@pytest.mark.parametrize(("columns", "tolerance"), [(5, 1e-9), (9, 0.01)])
def test_an_interaction_weighs_every_size_of_set_alike(columns, tolerance):
    game, others = game_of(tangled, columns, 1, 200), singly(columns)[2:]

    def together(rest):
        both, first, second, none = (
            worth(game, game.rows[0], [*rest, pair]) for pair in ([0, 1], [0], [1], [])
        )
        return both - first - second + none

    by_size = [np.mean(list(map(together, combinations(others, k)))) for k in range(columns - 1)]
    assert game.interaction([0], [1], others) == pytest.approx(np.mean(by_size), abs=tolerance)


def test_the_stand_in_follows_a_curve_and_knows_how_far_off_it_is():
    def reach(x):
        return x[:, 0] * np.sqrt(x[:, 1]) / (1 + x[:, 2] ** 2)

    known, fresh = np.random.default_rng(0).uniform(0.5, 2, (2, 100, 8))
    stand_in = StandIn.through(known, reach(known))

    miss = np.median(abs(stand_in(fresh) / reach(fresh) - 1))
    assert miss < 0.005
    assert miss / 2 < stand_in.median_miss < 2 * miss
