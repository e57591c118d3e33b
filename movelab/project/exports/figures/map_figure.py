"""The map of a track's segments, on which similar movements lie close together."""

import numpy as np

from movelab.core import ExportError, Progress
from movelab.learning.evaluation.report.report_figures import MOST_IN_LEGEND, scatter_figure
from movelab.learning.evaluation.report.report_style import shown
from movelab.project.editing.study import Study
from movelab.project.exports.export_measures import number_cell
from movelab.project.exports.figures.print_figure import NO_LABEL_COLOUR, FigureRequest, PrintFigure
from movelab.project.exports.figures.profiles import NO_PERSON
from movelab.project.storage.records import SUGGESTED

_HEADER = "recording", "subject", "start_frame", "stop_frame", "label", "origin", "x", "y"


def map_figure(study: Study, request: FigureRequest, progress: Progress) -> PrintFigure:
    """Return the figure for `request.places`. Colours are labels, and symbols are people."""
    ids, places = request.places or ((), np.empty((0, 2)))
    present = [index for index, key in enumerate(ids) if key in study.segment_by_id]
    if not present:
        raise ExportError("There are no segments to map yet.")
    rows, labels, people = [], [], []
    for index in present:
        segment = study.segment_by_id[ids[index]]
        label = study.labels.get(request.label_of(study, segment) or 0)
        person = study.recordings[segment.recording].subject
        named = (label.name, segment.origin or SUGGESTED) if label else ("", "")
        where = study.names[segment.recording], person, segment.start, segment.stop
        rows.append((*where, *named, *map(number_cell, places[index])))
        labels.append(label)
        people.append(person or NO_PERSON)
    suggested = np.array([row[_HEADER.index("origin")] == SUGGESTED for row in rows])
    colours = np.array([label.colour if label else NO_LABEL_COLOUR for label in labels])
    in_front = (colours != NO_LABEL_COLOUR) & ~suggested
    fills = np.char.add(colours, np.where(suggested, "59", "")).tolist()  # 59 is the opacity.
    used = sorted(set(filter(None, labels)))[:MOST_IN_LEGEND]
    keys = [(label.colour, shown(label.name)) for label in used]
    keys += [(NO_LABEL_COLOUR, "no label")] * (None in labels)
    keys += [("none", "pale: suggested")] * bool(suggested.any())
    order = [*study.people, NO_PERSON]
    figure = scatter_figure(places[present], fills, people, order, keys, in_front)
    return PrintFigure(figure, {"": (_HEADER, rows)})
