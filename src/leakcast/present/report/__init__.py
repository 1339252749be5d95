"""A result as one HTML page, which needs no network and prints on A4 or Letter."""

from datetime import UTC, datetime
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from leakcast.present import wording
from leakcast.present.case import case, period
from leakcast.present.report import figures, inputs, summary, tables
from leakcast.present.scene import Findings
from leakcast.release.fire import HARMFUL_FLUX_W_M2
from leakcast.simulation import solver_version

_PAGES = Environment(
    loader=PackageLoader(__name__, "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def report(findings: Findings) -> str:
    scene = findings.scene
    return _PAGES.get_template("page.html").render(
        scene=scene,
        media=findings.parts,
        case=case(scene, findings.jet),
        period=period(scene),
        tiles=summary.tiles(findings),
        in_short=summary.in_short(findings),
        map=figures.site_map(findings),
        views=figures.views(findings),
        chart=figures.chart(findings),
        distances=tables.distances(findings),
        places=tables.places(findings),
        buildings=tables.buildings(findings),
        leaks=tables.leaks(findings),
        checks=tables.checks(findings),
        inputs=inputs.as_typed(scene.scenario),
        assumed=findings.answer["assumed"],
        fallback_reason=findings.answer.get("fallback_reason"),
        wording=wording,
        harmful_flux_kw_m2=HARMFUL_FLUX_W_M2 / 1000,
        version=version("leakcast"),
        solver_version=solver_version(scene.scenario),
        made=datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
    )
