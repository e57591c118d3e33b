"""Which classifier, how many labels, and will it hold for a new person?"""

from movelab.learning.evaluation.experiments import evaluate
from movelab.learning.evaluation.figures import render_figures
from movelab.learning.evaluation.presets import PRESETS, Preset
from movelab.learning.evaluation.report import write_report
from movelab.learning.evaluation.results import Best, Evaluation, Score
from movelab.learning.evaluation.tables import Table, tables

__all__ = [
    "PRESETS",
    "Best",
    "Evaluation",
    "Preset",
    "Score",
    "Table",
    "evaluate",
    "render_figures",
    "tables",
    "write_report",
]
