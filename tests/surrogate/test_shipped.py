"""If these fail after a change to the solver, raise its version and run `make models`."""

import pytest

import leakcast
from leakcast.hazard import Cloud
from leakcast.surrogate.model_file import shipped_model


@pytest.mark.parametrize(
    ("gas", "pressure", "diameter", "height", "wind", "wind_from", "stability"),
    [
        ("natural-gas", "4 MPag", "25 mm", 1.5, "3 m/s", 270, "D"),
        ("methane", "7 MPag", "80 mm", 2.0, "2 m/s", 300, "F"),
        ("natural-gas", "2 MPag", "10 mm", 2.5, "5 m/s", 190, "E"),
    ],
)
def test_the_shipped_model_agrees_with_todays_solver(
    make_scenario, gas, pressure, diameter, height, wind, wind_from, stability
):
    scenario = make_scenario(
        {"name": gas},
        {"pressure": pressure, "diameter": diameter, "position": [40, -7, height]},
        {"wind_speed": wind, "wind_from": wind_from, "stability": stability},
    )

    predicted, solved = leakcast.predict(scenario), leakcast.simulate(scenario)

    assert predicted.source == "surrogate", predicted.fallback_reason
    assert predicted.mass_flow_kg_s == solved.mass_flow_kg_s
    # About four times the model's median error, so a drift of the solver beyond it shows.
    for name in ("lfl", "half_lfl"):
        distance = getattr(solved.distance_m, name)
        assert getattr(predicted.distance_m, name) == pytest.approx(distance, rel=0.06)
        widest = shipped_model().card.scores[f"bound_{name}_distance_ratio"].most
        assert distance <= getattr(predicted.upper_bound_m, name) < widest * distance
    assert predicted.flammable_mass_kg == pytest.approx(solved.flammable_mass_kg, rel=0.2)
    for level in (solved.limits.ufl, solved.limits.lfl, solved.limits.lfl / 2):
        footprint = Cloud.of(solved.field).plan(level)
        assert (footprint - Cloud.of(predicted.bound).plan(level)).area < 0.01 * footprint.area
