"""Learning from a teacher: another project, or a model that one has exported."""

import re
from collections.abc import Collection, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from movelab.core import MovelabError, Progress, ProjectError, ReadError, part_of, silent
from movelab.core.atomic import whole_file
from movelab.kinematics import Body
from movelab.kinematics.signals.drivers import POINT
from movelab.learning.shared_model import (
    ASK_FOR_PERSON,
    MODEL_SUFFIX,
    FinderModel,
    SharedModel,
    read_model,
    write_model,
)
from movelab.project.editing.store import Store
from movelab.project.editing.study import Study
from movelab.project.editing.training_segments import segment_keys
from movelab.project.exports.export_model import finder_model, model_examples, model_of, model_track
from movelab.project.steps import cutting
from movelab.project.storage import cache
from movelab.project.storage.records import ACTIONS, BLOCKS, EVENTS, Cutting, Track

_TITLE = "Learn from another project"


class Teacher(NamedTuple):
    """What a track learns from, besides its own labels.

    Attributes:
        model: None while the other project has no label.
        key: A text that changes whenever the model's segments do.
        unread: The errors of the other project's recordings that could not be read.
    """

    model: SharedModel | FinderModel | None
    key: str
    unread: list[ReadError]

    @property
    def segments(self) -> SharedModel | None:
        """The model, if it is one of labelled segments."""
        return self.model if isinstance(self.model, SharedModel) else None


def teacher_of(study: Study, track: int, progress: Progress = silent) -> Teacher:
    """Return a track's teacher. Raises `ProjectError` if it can no longer be used."""
    row = study.tracks[track]
    if row.teacher is None:
        return Teacher(None, "", [])
    try:
        return _read_teacher(study, study.resolve(row.teacher), row.name, progress)
    except MovelabError as error:
        raise ProjectError(
            f"The project or model that this track learns from cannot be used: {error} "
            "Choose another, or stop learning from it."
        ) from error


def learn_from(
    store: Store, other: Path | None, track: str | None, progress: Progress = silent
) -> None:
    """Let a project or a model teach a track from now on, as one undo step. None stops that.

    The track gets the teacher's classes and kind. If nobody has worked on it yet, it is also cut
    in the teacher's way, so that its segments are like the teacher's examples.
    """
    study = store.refresh()
    row = study.track_named(track)
    if other is None:
        with store.edit("Stop learning") as draft:
            draft.tracks[row.id] = draft.tracks[row.id]._replace(teacher=None)
        return
    if other.exists() and other.samefile(study.path):
        raise ProjectError("Choose another project than this one to learn from.")
    model = _read_teacher(study, other.resolve(), row.name, part_of(progress, 0, 0.5)).model
    with store.one_step(_TITLE):
        if model and model.person and not row.person:
            people = map(study.bodies, study.one_of_each_marker_set())
            if person := person_of(model, min(people, key=len, default=[])):
                cutting.follow(store, person, row.name, silent)
        way = row.driver, row.cutting
        if model and (model.driver, model.cutting) != way and _is_untouched(study, row):
            try:
                loaded = map(study.load, study.one_of_each_marker_set())
                driver = driver_among(model, [name for one in loaded for name in one.point_names])
                change, stage = cutting.CuttingChange(*cutting_of(model)), part_of(progress, 0.5, 1)
                cutting.segment_again(store, change, driver, None, row.name, stage)
            except MovelabError as error:
                raise ProjectError(
                    f"{other.name} does not fit these recordings. {error}"
                ) from error
        with store.edit(_TITLE) as draft:
            row = draft.base.track_named(row.name)
            draft.tracks[row.id] = row._replace(teacher=draft.base.relative(other))
            for name in model.classes if model else ():
                draft.label_named(row.id, name)
            if model and (kind := kind_of(model)) != BLOCKS:
                draft.set_kind(row.id, kind)
            elif model and row.kind == EVENTS:
                raise ProjectError(
                    f"The track “{row.name}” holds events, and {other.name} does not."
                )


def person_of(model: SharedModel | FinderModel, bodies: Sequence[Body]) -> str:
    """Return whom a model follows among these people. "" means whoever moves most."""
    if len(bodies) > 1 and model.person == ASK_FOR_PERSON:
        names = " or ".join(one.person for one in bodies)
        raise ProjectError(f"The model is about one of several people. Choose first: {names}.")
    return model.person * (len(bodies) > 1)


def kind_of(model: SharedModel | FinderModel) -> str:
    """Return the kind of track that a model comes from."""
    if isinstance(model, FinderModel):
        return EVENTS if model.finder.instants else ACTIONS
    return ACTIONS if model.learned_borders else BLOCKS


def _is_untouched(study: Study, track: Track) -> bool:
    """Return whether a track is cut in the default way, and has no label or edited border."""
    default = Track(track.id, track.name)
    return (
        track.driver == default.driver
        and all(study.cutting(key, track.id) == Cutting() for key in study.recordings)
        and all(segment.is_automatic for segment in study.segments(track.id))
    )


def cutting_of(model: SharedModel | FinderModel) -> Cutting:
    """Return a model's way of cutting. Raises `ProjectError` if it cannot be used."""
    try:
        way = Cutting.from_json(model.cutting)
        way.settings.check()
    except (ValueError, TypeError) as error:
        raise ProjectError("Its way of cutting is damaged, or is from a newer movelab.") from error
    return way


def driver_among(model: SharedModel | FinderModel, points: Sequence[str]) -> str:
    """Return a model's driver for these points, whose names may begin with a person's."""
    name = model.driver.removeprefix(POINT)
    if name == model.driver or name in points:
        return model.driver
    ending = re.compile(rf"[\W_]{re.escape(name)}$")
    return POINT + next(filter(ending.search, points), name)


def check_parts(model: SharedModel, roles: Collection[str], path: Path) -> None:
    """Raise `ProjectError` if a body with these roles lacks the parts that the model is about."""
    if roles and (missing := model.missing_parts(roles)):
        raise ProjectError(
            f"{path.name} does not fit these recordings. Its movements are mostly of the "
            f"{' and '.join(missing)}, and no point here has that role. If the points were "
            "recorded, correct the body first."
        )


def _read_teacher(study: Study, path: Path, track_name: str, progress: Progress) -> Teacher:
    if path.suffix.lower() == MODEL_SUFFIX:
        teacher = Teacher(read_model(path), cache.digest(cache.content_hash(path)), [])
    else:
        with closing(Store(path, read_only=True)) as other:
            teacher = _project_as_teacher(other, track_name, progress)
    if teacher.segments:
        roles = {role for key in study.one_of_each_marker_set() for role in study.body(key).roles}
        check_parts(teacher.segments, roles, path)
    return teacher


def _project_as_teacher(store: Store, track_name: str, progress: Progress) -> Teacher:
    """Return the model of the labelled track of the same name, or else of the first with labels."""
    other = store.study
    named = (row for row in other.labelled_tracks if row.name == track_name)
    track = next(named, model_track(other, None))
    if found := finder_model(store, track.id):
        return Teacher(found, "", [])
    examples, unread = model_examples(other, track.id, part_of(progress, 0, 0.1))
    if not examples:
        return Teacher(None, "", unread)
    key = cache.digest(segment_keys(other, examples))
    labels = [(one.label, one.origin) for one in examples]
    version = cache.digest(key, labels, other.labels, other.overrides, track)
    file = cache.project_folder(other.path) / f"{track.id}-{version}{MODEL_SUFFIX}"
    with suppress(ReadError):
        return Teacher(read_model(file), key, unread)
    model = model_of(other, examples, part_of(progress, 0.1, 1))
    # Without the cache it only takes longer next time.
    with suppress(OSError):
        for older in file.parent.glob(f"{track.id}-*{MODEL_SUFFIX}"):
            older.unlink()
        with whole_file(file, durable=False) as draft:
            write_model(draft, model)
    return Teacher(model, key, unread)
