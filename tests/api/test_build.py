import json

import pytest

import leakcast
from leakcast import InputError, SolverError, simulation
from leakcast.data.store import DataSet

FEW = ("count = 10", "count = 4")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_an_interrupted_build_resumes_and_solves_nothing_twice(
    make_campaign, plume_solver, tmp_path
):
    def interrupt(_, share):
        if share == 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        leakcast.build(make_campaign(FEW), tmp_path / "data", interrupt, workers=0)
    built = leakcast.build(make_campaign(FEW), tmp_path / "data", workers=0)

    assert (built.solved, built.kept, len(plume_solver)) == (2, 2, 4)


def test_a_damaged_case_and_a_larger_count_are_made_good(make_campaign, plume_solver, tmp_path):
    leakcast.build(make_campaign(FEW), tmp_path / "data", workers=0)
    (tmp_path / "data/case-000001.nc").write_bytes(b"\x89HDF")
    said = []

    built = leakcast.build(
        make_campaign(("count = 10", "count = 7")),
        tmp_path / "data",
        lambda *now: said.append(now),
        workers=0,
    )

    assert (built.solved, built.kept) == (4, 3)
    assert DataSet.open(tmp_path / "data").read(1).scenario == plume_solver[1]
    assert said[-2][0].startswith("6 of 7 cases") and said[-2][0].endswith("left")


def test_a_failure_is_recorded_and_tried_again(make_campaign, plume_solver, tmp_path, monkeypatch):
    solve, folder = simulation.run, tmp_path / "data"

    def fail_the_second(scenario, *_):
        solved = solve(scenario)
        if len(plume_solver) == 2:
            raise SolverError("it blew up")
        return solved

    monkeypatch.setattr(simulation, "run", fail_the_second)

    assert leakcast.build(make_campaign(FEW), folder, workers=0).failed == {
        1: "SolverError: it blew up"
    }
    assert DataSet.open(folder).numbers() == [0, 2, 3]
    assert "it blew up" in json.loads((folder / "case-000001.failed").read_text())["cause"]
    assert leakcast.build(make_campaign(FEW), folder, workers=0).solved == 1
    assert DataSet.open(folder).failures() == {}


def test_nothing_is_overwritten(make_campaign, plume_solver, tmp_path, monkeypatch):
    folder = tmp_path / "data"
    leakcast.build(make_campaign(FEW), folder, workers=0)
    before = contents(folder)

    for change in (("seed = 3", "seed = 4"), ("25 mm", "26 mm"), ("5 MPa", "6 MPa")):
        with pytest.raises(InputError, match="another campaign"):
            leakcast.build(make_campaign(FEW, change), folder, workers=0)
    with pytest.raises(InputError, match="other files"):
        leakcast.build(make_campaign(FEW), tmp_path)
    with pytest.raises(InputError, match="cannot be made a data set"):
        leakcast.build(make_campaign(FEW), folder / "dataset.json")
    monkeypatch.setattr("leakcast.api.build.solver_version", lambda _: -1)
    with pytest.raises(InputError, match="another version of the solver"):
        leakcast.build(make_campaign(FEW), folder, workers=0)

    assert contents(folder) == before


def test_a_full_disk_stops_the_build_and_loses_nothing(make_campaign, plume_solver, tmp_path):
    resource, folder = pytest.importorskip("resource"), tmp_path / "data"
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)

    def fill_the_disk(_, share):
        if share == 0.5:
            resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, usual[1]))

    try:
        with pytest.raises(OSError):
            leakcast.build(make_campaign(FEW), folder, fill_the_disk, workers=0)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)

    assert len(contents(folder)) == 1 + 2 * 2
    built = leakcast.build(make_campaign(FEW), folder, workers=0)
    assert (built.kept, built.solved, built.failed) == (2, 2, {})


def test_a_stated_lattice_is_what_every_case_stores(make_campaign, plume_solver, tmp_path):
    lattice = '[lattice]\nx = { range = ["5 m", "20 m"], steps = 4 }\ny = [0, 1]\nz = [10]\n[vary]'

    leakcast.build(make_campaign(FEW, ("[vary]", lattice)), tmp_path / "data", workers=0)

    case = DataSet.open(tmp_path / "data").read(3)
    length = 20 * (case.header.inputs["leak.pressure"] / 1e6) ** 0.5
    (block,) = case.field.blocks
    assert block.mole_fraction.shape == (1, 4, 2, 1)
    on_axis = [0.025 * length / x for x in (5, 10, 15, 20)]
    assert block.mole_fraction[0, :, 0, 0] == pytest.approx(on_axis, rel=0.01)
    assert case.header.targets["half_lfl_distance_m"] == pytest.approx(length, rel=0.01)
    with pytest.raises(InputError, match="another campaign"):
        leakcast.build(make_campaign(FEW), tmp_path / "data", workers=0)


def test_a_data_set_keeps_the_files_that_its_cases_were_solved_with(plume_solver, tmp_path):
    def rates(folder, rate):
        (folder / "rates.csv").write_text(f"time [s],rate [kg/s]\n0,{rate}\n10,0\n")

    (old := tmp_path / "old").mkdir()
    rates(old, 1)
    (old / "runs.csv").write_text("weather.wind_speed [m/s]\n2\n4\n")
    (old / "campaign.toml").write_text(
        'cases = "runs.csv"\n[scenario.weather]\nwind_from = 270\n'
        '[[scenario.leak]]\nrate_file = "rates.csv"\n'
    )
    leakcast.build(old / "campaign.toml", old / "data", workers=0)
    new = old.rename(tmp_path / "new")

    assert leakcast.build(new / "campaign.toml", new / "data", workers=0).kept == 2
    rates(new, 5)
    assert DataSet.open(new / "data").read(1).scenario.leaks[0].rate == 1
    with pytest.raises(InputError, match="another campaign"):
        leakcast.build(new / "campaign.toml", new / "data", workers=0)
    rates(next((new / "data/files").iterdir()), 5)
    assert leakcast.inspect(new / "data")["damaged"] == [0, 1]
