import numpy as np
import pytest
from scipy import stats

from leakcast import InputError
from leakcast.data.campaign import Campaign

RANGE = 'leak.pressure.range = ["1 MPa abs", "5 MPa abs"]'


def megapascals(draws):
    return np.array([draw.scenario.leaks[0].pressure / 1e6 for draw in draws])


def test_a_sobol_design_reaches_both_ends_and_held_out_cases_are_uniform(make_campaign):
    draws = Campaign.load(make_campaign(("count = 10", 'count = 256\nheld_out = "50 %"'))).draws

    designed = megapascals(draw for draw in draws if not draw.header.held_out)
    held_out = megapascals(draw for draw in draws if draw.header.held_out)

    assert (len(designed), designed.min(), designed.max()) == (128, 1, 5)
    assert np.diff(np.sort(designed)).max() < 0.08  # 128 random draws leave a gap of about 0.16
    assert held_out.min() > 1 and held_out.max() < 5
    assert stats.kstest(held_out, stats.uniform(1, 4).cdf).pvalue > 0.01


def test_a_log_range_is_centred_on_the_geometric_mean(make_campaign):
    changes = ("count = 10", "count = 64\nheld_out = 0"), (".range", ".log_range")
    draws = Campaign.load(make_campaign(*changes)).draws
    assert np.median(megapascals(draws)) == pytest.approx(5**0.5, rel=0.02)


def test_levels_and_a_height_are_varied(make_campaign):
    vary = 'gas.name.levels = ["methane", "hydrogen"]\n"leak.position.z" = { range = [1, 3] }'
    scenarios = [draw.scenario for draw in Campaign.load(make_campaign((RANGE, vary))).draws]

    assert {scenario.gas.name for scenario in scenarios} == {"methane", "hydrogen"}
    heights = [scenario.leaks[0].position[2] for scenario in scenarios]
    assert 1 <= min(heights) < 1.5 < 2.5 < max(heights) <= 3


@pytest.mark.parametrize("design", ["sobol", "random"])
def test_cases_follow_from_the_seed_and_not_the_count(make_campaign, design):
    def pressures(*changes):
        path = make_campaign(("seed", f'design = "{design}"\nseed'), *changes)
        return megapascals(Campaign.load(path).draws)[:10]

    assert np.array_equal(pressures(), pressures(("count = 10", "count = 40")))
    assert not np.array_equal(pressures(), pressures(("seed = 3", "seed = 4")))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("count = 10", "count = 0", "campaign.count"),
        ("count = 10", "count = 2.5", "campaign.count"),
        ("count = 10", "cont = 10", "Did you mean 'count'"),
        ("seed = 3", "", "campaign.seed: is missing"),
        ("seed = 3", "seed = 3\nheld_out = 20", "campaign.held_out"),
        (RANGE, "", "does not say what varies"),
        (".range", ".between", "does not say what varies"),
        ("leak.pressure.", "leak.presure.", "Did you mean 'pressure'"),
        ("leak.pressure.", "leak.bearing.z.", "no such place"),
        ('"1 MPa abs"', '"10 bara"', "mixes units"),
        ('"1 MPa abs"', '"9 MPa abs"', "lower end first"),
        ('"1 MPa abs", ', "", "two ends"),
        ("MPa abs", "MPa", "ambiguous"),
        ('"5 MPa abs"', '"106 MPa abs"', "out of range"),
        (RANGE, "weather.wind_from.log_range = [0, 90]", "cannot reach zero"),
        (RANGE, RANGE + '\nleak.pressure.levels = ["1 barg"]', "given twice"),
    ],
)
def test_a_bad_campaign_is_explained(make_campaign, old, new, message):
    with pytest.raises(InputError, match=message):
        Campaign.load(make_campaign((old, new)))


def test_a_latin_hypercube_has_one_case_in_each_slice_of_a_range(make_campaign):
    change = ("count = 10", 'count = 40\nheld_out = 0\ndesign = "Latin hypercube"')
    pressures = megapascals(Campaign.load(make_campaign(change)).draws)
    # Two slices are on each end, and 36 between.
    assert np.histogram(pressures, 36, (1, 5))[0].tolist() == [3, *[1] * 34, 3]


def test_a_factorial_design_has_every_combination(make_campaign):
    vary = RANGE + '\nleak.pressure.steps = 3\nweather.stability.levels = ["d", "F"]'
    campaign = Campaign.load(make_campaign(("count = 10", 'design = "factorial"'), (RANGE, vary)))

    found = [tuple(draw.header.inputs.values()) for draw in campaign.draws]
    assert found == [(pascals, level) for pascals in (1e6, 3e6, 5e6) for level in "DF"]
    assert campaign.units == {"leak.pressure": "Pa abs"}


@pytest.mark.parametrize(
    "table",
    [
        "leak.diameter [mm],weather.stability\n12.5,F\n30,D\n",
        "My runs\n\nCase;Leak.Diameter (mm);weather.stability\r\na;12,5;f\r\n\r\nb;30;d\r\n",
        "leak.diameter\tweather.stability\n1.25 cm\tF\n0.03 m\tD\n",
    ],
)
def test_a_table_of_cases_gives_those_cases(make_campaign, tmp_path, table):
    (tmp_path / "runs.csv").write_text(table)
    path = make_campaign(("count = 10", 'cases = "runs.csv"'), ("[vary]", ""), (RANGE, ""))
    found = [tuple(draw.header.inputs.values()) for draw in Campaign.load(path).draws]
    assert found == [(pytest.approx(0.0125), "F"), (pytest.approx(0.03), "D")]


def test_a_table_marks_its_held_out_cases_as_people_type_that(make_campaign, tmp_path):
    vary = '[vary]\nleak.pressure.range = ["1 MPa abs", "5 MPa abs"]'
    path = make_campaign(("count = 10", 'cases = "runs.csv"'), (vary, ""))
    rows = "leak.diameter [mm];Held out\n5;Yes\n6;\n7;N\n8;TRUE\n9;"
    (tmp_path / "runs.csv").write_text(rows + "x")

    held = [draw.header.held_out for draw in Campaign.load(path).draws]

    assert held == [True, False, False, True, True]
    (tmp_path / "runs.csv").write_text(rows + "0,2")
    with pytest.raises(InputError, match="line 6: held_out is '0,2'"):
        Campaign.load(path)
