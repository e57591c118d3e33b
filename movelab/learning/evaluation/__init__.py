"""Measuring how good the suggestions are.

`experiments` compares the classifiers on a study's labels, and `report` writes the results.
`error_bound` and `stretch_bound` give the bounds of an audit.
"""

from movelab.learning.evaluation.experiments import evaluate
from movelab.learning.evaluation.report.evaluation_report import write_report
from movelab.learning.evaluation.report.report_figures import render_figures
from movelab.learning.evaluation.results import Evaluation
