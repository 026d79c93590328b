"""The experiment as one HTML file that needs no network."""

from tashif.paper import plots
from tashif.paper.run import Experiment
from tashif.paper.tables import published, rung_labels, shown, tables
from tashif.viewer.html_templates import html_templates


def html_report(experiment: Experiment) -> str:
    figures = experiment.figures
    templates = html_templates("tashif.paper", shown=shown)
    cers = [cell["cer"] or 0 for cells in figures["archive"].values() for cell in cells]
    shares = [o[key] or 0 for o in figures["operators"].values() for key in ("proposed", "archive")]
    return templates.get_template("report.html").render(
        figures=figures,
        paper=published(),
        tables=tables(figures),
        plots=plots.plots(figures),
        frame={"left": plots.LEFT, "right": plots.RIGHT, "top": plots.TOP, "bottom": plots.BOTTOM},
        rungs=rung_labels(figures["settings"]["search"]["budget"]),
        hottest=max(cers) or 1,
        widest=max(shares) or 1,
        run=experiment.followed,
        ancestors=experiment.ancestors,
    )
