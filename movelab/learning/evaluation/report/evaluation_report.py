"""The page and the tables of an evaluation's report."""

from collections import Counter
from dataclasses import astuple
from pathlib import Path

from movelab.core import Progress, silent
from movelab.learning.evaluation import splits
from movelab.learning.evaluation.report.report_figures import drawings
from movelab.learning.evaluation.report.report_folder import Table, write_folder
from movelab.learning.evaluation.report.report_style import look
from movelab.learning.evaluation.results import Evaluation, in_words
from movelab.learning.evaluation.verdict import percent

_MOST_MIX_UPS = 8
_TIMES = "train_seconds", "predict_seconds"
_SCORE = "runs", "test_accuracy", "test_deviation", "validation_accuracy", *_TIMES
_DRAW = "experiment", "examples_a_class", "repeat", "person"
_OUTCOME = "examples", "test_segments", "test_accuracy", "validation_accuracy", *_TIMES

_TEMPLATE = """
{% macro named(name) -%}
<span class="dot" style="background: {{ look(name).color }}"></span>{{ e.titles[name] }}
{%- endmacro %}
{% macro by_size(curves, heading) %}
{% call(size) table(curves[e.best.classifier], heading, *e.titles.values()) %}
<tr><th>{{ size }}</th>{% for curve in curves.values() %}<td>{{ percent(curve[size].accuracy) }}
<small>± {{ (100 * curve[size].deviation) | round | int }}</small></td>{% endfor %}</tr>
{% endcall %}
{% endmacro %}

{{ summary([
  counted(e.counts | sum, "labelled segment"), counted(e.classes | length, "class", "classes"),
  counted(e.people | length, "named person", "named people"), e.preset ~ " preset, seed " ~ e.seed
], e.verdict, e.notes) }}
{% if e.finding %}<img src="{{ images.finding }}" alt="Finding, on those left out">{% endif %}
{% if e.best %}
{% set most = e.curves[e.best.classifier] | max %}
{% call(name) table(e.curves, "Classifier", "1 label per class", most ~ " per class",
  "Cross-validation*", "New person*", "Training at " ~ most ~ " per class") %}
{% set title %}{{ named(name) }} <small>{{ in_words(e.chosen[name]) }}</small>{% endset %}
{% set curve, new = e.curves[name], e.new_person.get(name) %}
{{ cells(title, [
  percent(curve[1].accuracy), percent(curve[most].accuracy), percent(e.cross_validated(name)),
  percent(new[new | max].accuracy) if new else "–", duration(curve[most].train_seconds)
], "best" if name == e.best.classifier else "") }}
{% endcall %}
<p><small>* With default parameters.</small></p>

<h2>How many labels?</h2>
<p class="soft">Accuracy on the segments held out: the mean and standard deviation of
{{ e.curves[e.best.classifier][1].runs }} random draws of the labels.</p>
<img src="{{ images.learning_curves }}" alt="Test accuracy over the number of examples per class">
{{ by_size(e.curves, "Labelled examples per class") }}

{% if e.new_person %}
<h2>Will it hold for a new person?</h2>
<p class="soft">Accuracy on a person who gave no label: the mean and standard deviation over people
and draws.</p>
<img src="{{ images.new_person }}" alt="Accuracy on each person left out">
{{ by_size(e.new_person, "Examples per class from each other person") }}
{% endif %}

<h2>What is mistaken for what?</h2>
<p class="soft">Each labelled segment is predicted once, by a classifier that did not learn from it.
Where all classifiers make the same mistake, look at the label again.</p>
{% for name in e.titles %}
<details{% if name == e.best.classifier %} open{% endif %}>
<summary>{{ named(name) }} <small>{{ percent(e.cross_validated(name)) }} right</small></summary>
<img class="matrix" src="{{ images['confusion_' ~ name] }}" alt="Confusion matrix">
{% if mix_ups[name] %}
{% call(one) table(mix_ups[name], "True label", "Most often mistaken for", "Segments") %}
{{ cells(one[0][0], [one[0][1], one[1]]) }}
{% endcall %}
{% endif %}
</details>
{% endfor %}

{% if e.sweeps %}
<h2>Do the parameters matter?</h2>
<p class="soft">One parameter at a time with the others at their defaults, at
{{ counted(e.sweeps[0].size, "label") }} per class. Times are medians on one core; prediction is of
the whole test set.</p>
<img src="{{ images.parameters }}" alt="Accuracy and time over each parameter">
{% endif %}

<h2>How well do the classes separate?</h2>
<p class="soft">A t-SNE map of {{ counted(e.map | length, "labelled segment") }}, drawn without
their labels: colour by class, symbol by person. Neighbours on the map move alike; distances between
clusters mean little.</p>
<img src="{{ images.map }}" alt="t-SNE map of the labelled segments">

<h2>Method</h2>
<dl>
<dt>Learning curves</dt>
<dd>A tenth of each class is held out as the test set. Each run learns from random examples of the
others. Of the remainder, up to {{ splits.STOPPING_SIZE }} segments per class stop the LSTM's
training, and the rest choose the parameters.</dd>
{% if e.new_person %}
<dt>New person</dt>
<dd>Each person is left out in turn, and the classifiers learn from the others. Parameters
keep their defaults, since the chosen ones were validated on everyone.</dd>
{% endif %}
<dt>Cross-validation</dt>
<dd>{{ splits.FOLDS }} folds with people mixed, each learning from up to {{ splits.FOLD_SIZE }}
examples per class, with default parameters. Of the classifiers within one standard error or
one point of the top, the one with the best learning curve in validation is recommended.</dd>
<dt>Source</dt>
<dd>The experiments and the nearest-neighbour, HMM and LSTM classifiers follow L. Gutzeit, “A
Comparison of Few-shot Classification of Human Movement Trajectories”, ICPRAM 2021,
doi:10.5220/0010244002430250.</dd>
</dl>
{% endif %}
"""


def write_report(evaluation: Evaluation, folder: Path, progress: Progress = silent) -> Path:
    """Write the report of an evaluation into a folder, and return the path of its page."""
    errors = {
        name: Counter({pair: len(some) for pair, some in cells.items() if pair[0] != pair[1]})
        for name, cells in evaluation.confusion.items()
    }
    return write_folder(
        folder,
        _TEMPLATE,
        _tables(evaluation),
        drawings(evaluation),
        progress,
        title=f"Evaluation of {'the finder and ' if evaluation.finding else ''}the classifiers",
        e=evaluation,
        mix_ups={name: counts.most_common(_MOST_MIX_UPS) for name, counts in errors.items()},
        splits=splits,
        percent=percent,
        in_words=in_words,
        look=look,
        duration=lambda time: f"{1000 * time:.3g} ms" if time < 0.9995 else f"{time:.3g} s",
    )


def _tables(evaluation: Evaluation) -> dict[str, Table]:
    """Return the tables by name. Empty ones are written too, to replace those of an earlier run."""
    curves = (
        (name, in_words(evaluation.chosen[name]), size, *astuple(score))
        for name, curve in evaluation.curves.items()
        for size, score in curve.items()
    )
    sweeps = (
        (sweep.classifier, sweep.parameter, value, sweep.size, *astuple(score))
        for sweep in evaluation.sweeps
        for value, score in sweep.scores.items()
    )
    new_person = (
        (name, size, *astuple(score))
        for name, curve in evaluation.new_person.items()
        for size, score in curve.items()
    )
    by_person = (
        (name, person, max(evaluation.new_person[name]), *astuple(score))
        for name, people in evaluation.by_person.items()
        for person, score in people.items()
    )
    confusion = (
        (name, *pair, len(indices))
        for name, cells in evaluation.confusion.items()
        for pair, indices in cells.items()
    )
    finding = (
        (name, one.found, one.wrong, one.marked, one.missed, one.f1, one.border_ms)
        for name, one in evaluation.finding.items()
    )
    runs = (
        (one.classifier, in_words(dict(one.setting)), *astuple(one.draw), *astuple(outcome)[:-1])
        for one, outcome in evaluation.runs.items()
    )
    found = "left_out", "found", "wrong", "marked", "missed", "f1", "median_border_error_ms"
    return {
        "learning_curves": (("classifier", "parameters", "examples_a_class", *_SCORE), curves),
        "parameters": (("classifier", "parameter", "value", "examples_a_class", *_SCORE), sweeps),
        "new_person": (("classifier", "examples_a_class_and_person", *_SCORE), new_person),
        "by_person": (("classifier", "person", "examples_a_class_and_person", *_SCORE), by_person),
        "confusion": (("classifier", "true_label", "predicted_label", "segments"), confusion),
        "map": (("segment", "x", "y", "label", "person"), map(astuple, evaluation.map)),
        "finding": (found, finding),
        "runs": (("classifier", "parameters", *_DRAW, *_OUTCOME), runs),
    }
