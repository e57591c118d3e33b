"""A report as a folder: one self-contained page, figures for a paper, and CSV tables.

The templates are code and not data files, so that the installers hold them.
"""

from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from movelab import __version__
from movelab.core import Progress, counted
from movelab.formats.labels import write_csv
from movelab.learning.evaluation.report.report_figures import saved
from movelab.learning.evaluation.report.report_style import styled

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Table: TypeAlias = tuple[Sequence[str], Iterable[Sequence[object]]]
"""The column names and the rows of a CSV file."""

# A page gives `table` its rows and the columns' titles, and calls `cells` for each row.
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{{ title }}</title>
<style>
:root { --ink: #1c2128; --soft: #59636e; --line: #dde1e6; --accent: #0072b2; --tint: #eef6fb; }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 3rem 1.5rem 4rem; max-width: 58rem; color: var(--ink);
  background: #fff; font: 16px/1.55 system-ui, "Segoe UI", Roboto, Helvetica, Arial, sans-serif;
  overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 2rem; line-height: 1.2; letter-spacing: -.02em; }
h2 { margin: 3rem 0 .4rem; font-size: 1.3rem; break-after: avoid; }
p { margin: .5rem 0; }
.soft, small, footer { color: var(--soft); }
.verdict { margin: 1.6rem 0; padding: .6rem 1.3rem; border-left: 4px solid var(--accent);
  border-radius: 0 8px 8px 0; background: var(--tint); font-size: 1.05rem; }
.notes { padding-left: 1.2rem; color: var(--soft); font-size: .93rem; }
.scroll { overflow-x: auto; }
table { width: 100%; margin: 1rem 0; border-collapse: collapse; font-size: .92rem;
  font-variant-numeric: tabular-nums; overflow-wrap: normal; break-inside: avoid; }
th, td { padding: .45rem .6rem; border-bottom: 1px solid var(--line); text-align: right; }
td { white-space: nowrap; }
thead th { color: var(--soft); font-weight: 500; vertical-align: bottom; }
th:first-child { text-align: left; font-weight: 500; white-space: normal; }
tbody small { font-weight: 400; white-space: nowrap; }
.best { background: var(--tint); }
.best td, .best th { font-weight: 650; }
.dot { display: inline-block; width: .65em; height: .65em; margin-right: .5em; border-radius: 50%; }
img { display: block; width: 100%; margin: 1.2rem auto; break-inside: avoid; }
img.matrix { width: auto; max-width: 100%; zoom: 1.2; }
details { border-bottom: 1px solid var(--line); }
summary { padding: .6rem 0; cursor: pointer; }
dt { margin-top: .7rem; font-weight: 600; }
dd { margin: 0; }
footer { margin-top: 3rem; padding-top: 1rem; border-top: 1px solid var(--line); font-size: .85em; }
@media print { body { padding: 0; font-size: 11pt; print-color-adjust: exact; } }
</style>
{% macro table(rows) %}
<div class="scroll"><table>
<thead><tr>{% for title in varargs %}<th>{{ title }}</th>{% endfor %}</tr></thead>
{% for row in rows %}{{ caller(row) }}{% endfor %}
</table></div>
{% endmacro %}
{% macro cells(name, values, kind="") %}
<tr class="{{ kind }}"><th>{{ name }}</th>{% for one in values %}<td>{{ one }}</td>{% endfor %}</tr>
{% endmacro %}
{% macro summary(about, verdict, notes) %}
<h1>{{ title }}</h1>
<p class="soft">{{ about | join(" · ") }}</p>
<div class="verdict">{% for line in verdict.splitlines() %}<p>{{ line }}</p>{% endfor %}</div>
<ul class="notes">{% for note in notes %}<li>{{ note }}</li>{% endfor %}</ul>
{% endmacro %}
"""
_FOOT = """<footer>Made with movelab {{ version }}. The folder of this page holds the numbers as
CSV, and the figures as PDF, SVG and PNG.</footer>
</html>
"""


def write_folder(
    folder: Path,
    template: str,
    tables: Mapping[str, Table],
    figures: Mapping[str, Callable[[], "Figure"]],
    progress: Progress,
    **values: object,
) -> Path:
    """Write the tables, the figures and report.html, and return the path of that page.

    The Jinja `template` sees `values`, which must hold a `title`, and each figure in `images`.
    """
    from jinja2 import Environment, StrictUndefined

    for name, table in tables.items():
        write_csv(folder / f"{name}.csv", *table)
    images = {}
    with styled():
        for done, (name, draw) in enumerate(figures.items()):
            progress(done / len(figures), "Drawing the figures")
            figure = draw()
            for kind in ("png", "pdf", "svg"):
                (folder / f"{name}.{kind}").write_bytes(content := saved(figure, kind))
                figure.set_layout_engine("none")  # Laid out once is enough.
            images[name] = "data:image/svg+xml;base64," + b64encode(content).decode()
    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    page = jinja.from_string(_HEAD + template + _FOOT)
    text = page.render(values, images=images, counted=counted, version=__version__)
    (path := folder / "report.html").write_text(text, encoding="utf-8")
    return path
