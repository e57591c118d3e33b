"""Using a model on recordings that are in no project."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from movelab.core import MovelabError, Progress, ReadError, Recording, silent
from movelab.core.arguments import AnyPath, Paths, as_paths
from movelab.formats import Answers, NotARecording, read
from movelab.formats.labels import write_csv
from movelab.formats.labels.listing import BORDERS, Item, Listing
from movelab.formats.labels.segment_table import HEADER, table_rows
from movelab.formats.labels.xlsx import write_xlsx
from movelab.kinematics import Body, find_bodies, find_body
from movelab.kinematics.signals.gaps import fill_gaps_in_place
from movelab.learning import Corpus
from movelab.learning.finder.finder_types import Find, Marks, Source
from movelab.learning.first_examples import train_from_segments
from movelab.learning.naming.border_confidence import border_chances
from movelab.learning.shared_model import FinderModel, SharedModel, read_model
from movelab.project.editing.store import FIRST_TRACK
from movelab.project.editing.study import Study
from movelab.project.exports.protection import protected_folder
from movelab.project.recordings.describing import describe
from movelab.project.recordings.file_search import recording_files
from movelab.project.steps.adding import NOTHING_FOUND
from movelab.project.steps.suggestions.teaching import (
    check_parts,
    cutting_of,
    driver_among,
    kind_of,
    person_of,
)
from movelab.project.storage.records import EVENTS, MARKS, SUGGESTED
from movelab.segmentation import segment


class Applied(NamedTuple):
    """How many recordings were searched, how much was found, and which files were left out."""

    recordings: int
    found: int
    failed: list[ReadError]


class LoadedModel:
    """What a track has learned, from a `.movelab-model` file.

    Attributes:
        labels: The names of its classes.
        kind: "blocks", "actions" or "events".
    """

    def __init__(self, path: Path) -> None:
        self.path, self._model = path, read_model(path)
        self.labels, self.kind = list(self._model.classes), kind_of(self._model)

    def find(self, recording: Recording | AnyPath, person: str | None = None) -> list[Find]:
        """Return the suggestions for a recording or its file, in time order.

        Each has `start` and `stop` in rows, a `label`, and a `confidence` from 0 to 1. Of several
        people, it follows `person`, or else the one whom the model's track followed, by their place
        in the file. Raises `MovelabError` if the recording lacks what the model needs.
        """
        if not isinstance(recording, Recording):
            recording = read(recording)
        return self._found(recording, *self._people(recording, person))

    def _people(self, recording: Recording, person: str | None) -> tuple[Body, list[Body]]:
        """Return the body to follow, and the others."""
        bodies = find_bodies(recording)
        person = person or person_of(self._model, bodies)
        body = find_body(recording, person) if person else bodies[0]
        return body, [one for one in bodies if one.person != body.person]

    def _found(self, recording: Recording, body: Body, others: list[Body]) -> list[Find]:
        model = self._model
        if not recording.gaps_filled:
            recording = replace(recording, positions=recording.positions.copy())
            fill_gaps_in_place(recording)
        source = Source(recording, body, recording.subject, others)
        if isinstance(model, FinderModel):
            found = model.finder.find(source, Marks())
        else:
            check_parts(model, body.roles, self.path)
            if not model.learned_borders:
                return _named_blocks(model, recording, body)
            (found,) = train_from_segments(model, [source], [Marks()]).finds
        return sorted((one for one in found if not one.weak), key=lambda s: s.start)

    def apply(
        self,
        paths: Paths,
        out: AnyPath,
        *,
        person: str | None = None,
        overwrite: bool = False,
        rate: float | None = None,
        length_unit: str | None = None,
        progress: Progress = silent,
    ) -> Applied:
        """Write the segment table for files and folders. A bad file stops no other.

        `rate` and `length_unit` are for tables of positions, as in `movelab.read`.
        """
        named, out = [path.resolve() for path in as_paths(paths)], Path(out)
        if out.suffix.lower() not in (".csv", ".xlsx"):
            raise MovelabError(f"The table's name ends in .csv or .xlsx, and {out.name} does not.")
        files, study = recording_files(named), Study(self.path.resolve())
        rows, finds, failed = {}, {}, []
        with protected_folder(study, out.parent, None, overwrite, out) as stage:
            for key, file in enumerate(files):
                progress(key / len(files), f"Searching {file.name}")
                try:
                    row, prepared = describe(study, key, file, Answers(rate, length_unit))
                    body, others = self._people(prepared.recording, person)
                    finds[key] = self._found(prepared.recording, body, others)
                    rows[key] = row._replace(subject=body.person if others else None)
                except ReadError as error:
                    failed += [error] * (file in named or not isinstance(error, NotARecording))
                except MovelabError as error:
                    failed.append(ReadError(file, str(error), ""))
            if not rows:
                raise MovelabError(str(failed[0]) if failed else NOTHING_FOUND)
            names = replace(study, recordings=rows).names
            listings = (
                Listing(
                    *(names[key], row.subject or "", row, self._items(finds[key])),
                    *(row.content_hash, row.anchors),
                )
                for key, row in rows.items()
            )
            write = write_csv if out.suffix.lower() == ".csv" else write_xlsx
            write(stage / out.name, HEADER, table_rows(listings, with_fingerprints=True))
        return Applied(len(rows), sum(map(len, finds.values())), failed)

    def _items(self, finds: Iterable[Find]) -> list[Item]:
        track, borders = EVENTS if self.kind == EVENTS else FIRST_TRACK, BORDERS[False, False]
        return [
            Item(track, one.start, one.stop, one.label, SUGGESTED, one.confidence, borders=borders)
            for one in finds
        ]


def load_model(path: AnyPath) -> LoadedModel:
    """Return the model in a `.movelab-model` file. Reading it runs no code."""
    return LoadedModel(Path(path))


def _named_blocks(model: SharedModel, recording: Recording, body: Body) -> list[Find]:
    way, driver = cutting_of(model), driver_among(model, recording.point_names)
    cuts = segment(recording, way.method, way.unit, driver=driver, body=body, settings=way.settings)
    blocks = [one for one in cuts if not one.rest]
    pairs = [(recording, one) for one in blocks]
    corpus = Corpus(pairs, bodies={recording: body}, borrowed=model.examples, with_paper=False)
    labels = dict(enumerate(model.labels, len(blocks)))
    result = corpus.suggest(labels, marks=MARKS)
    borders = border_chances(result.classes, corpus.seconds, np.array([*labels]), model.overlaps)
    chances = (result.confidence * borders).tolist()
    return [
        Find(one.start, one.stop, name, chance)
        for one, name, chance in zip(blocks, result.labels, chances, strict=False)
        if name and name not in MARKS
    ]
