"""`Project`: the one entry to a study, for the window, the command line and scripts alike."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from movelab.core import MovelabError, Progress, ProjectError, ReadError, part_of, silent
from movelab.core.arguments import AnyPath, Paths, as_names, as_paths
from movelab.formats import Answers
from movelab.kinematics import Body
from movelab.learning.classifiers.classifier_table import find_classifier
from movelab.project.editing import borders, store
from movelab.project.editing.draft import Draft
from movelab.project.editing.names import checked_name
from movelab.project.editing.study import Study
from movelab.project.exports.measured_points import (
    MeasuredPoint,
    measured_points,
    set_measured_point,
)
from movelab.project.recordings import bodies, copying, relinking, video_search, videos
from movelab.project.recordings.people import assigning
from movelab.project.recordings.summing_up import summed_up_errors
from movelab.project.recordings.video_search import FoundVideos
from movelab.project.recordings.videos import VideoInfo
from movelab.project.steps import adding, audits, cutting
from movelab.project.steps.events import EventSegments, event_counts, import_events, segment_between
from movelab.project.steps.segment_list import (
    SegmentInfo,
    describe_segment,
    label_segments,
    segments_of,
)
from movelab.project.steps.suggestions import finding, guiding, retraining, reviewing, teaching
from movelab.project.steps.suggestions.suggesting import Suggester
from movelab.project.storage import backups, cache_clearing
from movelab.project.storage.database import checked_path, true_cause
from movelab.project.storage.records import BLOCKS, EVENTS, StoredSegment
from movelab.project.storage.stored_suggestions import FINDER
from movelab.segmentation import Fit, Settings

if TYPE_CHECKING:
    from movelab.learning.evaluation import Evaluation
    from movelab.project.exports.exporting import WrittenFiles
    from movelab.project.imports.importing import ImportPlan
    from movelab.project.imports.reading import ImportOptions
    from movelab.project.steps.comparing.blind_copy import BlindCopy
    from movelab.project.steps.comparing.comparison import Comparison


class Project:
    """A study in one file, made if there is none. Each edit is saved at once and can be undone.

    Wherever a `track` is named, None means the first. Labels and borders are saved under the name
    of `annotator`, or else under the name that the user has given to movelab.
    """

    def __init__(self, path: AnyPath, create: bool = True, *, annotator: str | None = None) -> None:
        self.path = checked_path(Path(path))
        if create and not self.path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            store.create(self.path)
        self.store = store.Store(
            self.path, annotator=annotator and checked_name(annotator, "person")
        )
        self._suggesters: dict[int, Suggester] = {}
        self._opened_at = self.store.study.revision

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self.close()
        if error and (cause := true_cause(self.path, error)) is not error:
            raise cause from error

    def close(self) -> None:
        """Close the file, after adding a backup if anything has changed."""
        if self.store.study.revision != self._opened_at:
            self.back_up()
            self._opened_at = self.store.study.revision  # Closing twice is no error.
        self.store.close()

    @property
    def study(self) -> Study:
        """The content as it is now, with whatever other programs have written."""
        return self.store.refresh()

    def _id(self, track: str | None) -> int:
        return self.study.track_named(track).id

    def edit(self, title: str) -> AbstractContextManager[Draft]:
        """Yield a draft for a `with` block. Its changes are one undo step, unless it raises."""
        return self.store.edit(title)

    def undo(self) -> str | None:
        """Take back the last edit, also one from before a restart, and return its title."""
        step = self.store.undo()
        return step.title if step else None

    def redo(self) -> str | None:
        """Repeat the edit that was last undone, and return its title, or None if there is none."""
        step = self.store.redo()
        return step.title if step else None

    def add(
        self,
        *paths: Paths,
        unit: str | None = None,
        rate: float | None = None,
        length_unit: str | None = None,
        progress: Progress = silent,
    ) -> adding.Added:
        """Add and segment files, and the recordings in folders. A bad file stops no other.

        `rate`, in Hz, and `length_unit` are for tables of positions that do not state them.
        Trained finders search the new recordings. The others keep their suggestions.
        """
        tracks = [key for key, row in self.study.tracks.items() if row.kind != BLOCKS]
        stage = part_of(progress, 0, 0.8 if tracks else 1)
        answers = Answers(rate, length_unit)
        added = adding.add(self.store, as_paths(*paths), unit, answers, stage)
        for key in tracks if added.recordings else ():
            if new := finding.search_new_recordings(self.store, key, part_of(progress, 0.8, 1)):
                self.save_finds(new)
                added.warnings += summed_up_errors(new.unread)
        return added

    def segment(
        self,
        method: str | None = None,
        unit: str | None = None,
        *,
        coarseness: float | None = None,
        settings: Settings | None = None,
        driver: str | None = None,
        recordings: Iterable[str] | None = None,
        track: str | None = None,
        progress: Progress = silent,
    ) -> list[ReadError]:
        """Cut again, keeping every label and every border that a person set.

        What is not given stays as each recording had it. A track of a new name is made.
        Returns the errors of the recordings that could not be read.
        """
        change = cutting.CuttingChange(method, unit, settings, coarseness)
        names = None if recordings is None else as_names(recordings)
        return cutting.segment_again(self.store, change, driver, names, track, progress)

    def events(self, progress: Progress = silent) -> dict[str, int]:
        """Return the names of the events on tracks and in files, and how often each occurs."""
        return event_counts(self.study, progress)

    def import_events(self, track: str = EVENTS, progress: Progress = silent) -> str:
        """Put the events of the recordings' files on a track, and return what was done, in words.

        The track is made if need be. A recording that has events on it already is left alone.
        """
        return import_events(self.store, track, progress)

    def segment_between(
        self,
        start: str,
        stop: str,
        label: str,
        *,
        recordings: Iterable[str] | None = None,
        track: str | None = None,
        progress: Progress = silent,
    ) -> EventSegments:
        """Label each stretch from an event `start` to the next event `stop`, as one undo step.

        The result lists the stretches that were left out, such as those with a missing event.
        """
        names = None if recordings is None else as_names(recordings)
        return segment_between(self.store, start, stop, label, names, track, progress)

    def fit_segmentation(self, track: str | None = None, progress: Progress = silent) -> Fit:
        """Return the settings that best repeat the corrections, for `segment(settings=...)`."""
        return cutting.fit(self.study, self._id(track), progress)

    def retrain(
        self,
        track: str | None = None,
        *,
        classifier: str = "graph",
        parameters: Mapping[str, int] | None = None,
        keep_kind: bool = False,
        keep: Collection[int] = (),
        progress: Progress = silent,
    ) -> retraining.Retrained:
        """Learn from all labels and corrections, and suggest anew. See the result's `sentence`.

        Blocks are named by `classifier`. If the examples are not blocks, the track becomes one of
        actions, unless `keep_kind`. Finds whose ids are in `keep` stay as they are.
        """
        settings = find_classifier(classifier).settings(parameters)
        suggester = self.suggester(self._id(track))
        return retraining.retrain(
            self.store, suggester, classifier, settings, keep_kind, keep, progress
        )

    def find_actions(
        self, track: str | None = None, progress: Progress = silent
    ) -> retraining.Retrained:
        """Find actions like the labelled examples: `retrain` with the default classifier."""
        return self.retrain(track, progress=progress)

    def train_finder(
        self, track: str | None = None, progress: Progress = silent
    ) -> finding.NewFinds | None:
        """Do the slow half of `retrain` for actions or events. None means that nothing is new."""
        with suppress(finding.NothingToLearn):
            return finding.train_finder(self.store, self._id(track), progress)
        return None

    def save_finds(self, new: finding.NewFinds, keep: Collection[int] = ()) -> None:
        """Save what `train_finder` found. Finds whose ids are in `keep` stay as they are."""
        finding.save_finds(self.store, new, keep)

    def examples_disagree(self, track: str | None = None, progress: Progress = silent) -> bool:
        """Return whether `retrain` would turn a track of blocks into one of actions."""
        return retraining.examples_disagree(self.study, self._id(track), progress)

    def segments(self, track: str | None = None) -> list[SegmentInfo]:
        """Return a track's segments, recording by recording, with labels and suggestions."""
        study = self._to_list(track)
        segments = study.segments(study.track_named(track).id)
        return [describe_segment(study, segment) for segment in segments]

    def _to_list(self, track: str | None) -> Study:
        key, study = self._id(track), self.study
        # Suggestions of format 1 do not say what they came from. They are listed as saved.
        if key not in study.suggestions or not study.suggestions[key].basis:
            return study
        try:
            return self.with_current_suggestions([key])
        except MovelabError:  # The labels can be listed even if nothing can be suggested.
            return study.without_stale_suggestions()

    def label(self, segments: Iterable[SegmentInfo], name: str | None) -> None:
        """Give segments a label, which is made if need be. None clears theirs."""
        with self.edit(f"Label as “{name}”" if name else "Clear labels") as draft:
            label_segments(draft, segments, name)

    def reject(self, segments: Iterable[SegmentInfo]) -> None:
        """Say that the suggestions for these segments are wrong, so that they do not come back."""
        with self.edit("Reject suggestions") as draft:
            draft.reject(segments_of(draft.base, segments))

    def set_note(self, segments: Iterable[SegmentInfo], note: str) -> None:
        """Give segments a note. An empty one removes theirs."""
        with self.edit("Change a note") as draft:
            draft.set_note(segments_of(draft.base, segments), note)

    def set_recording_note(self, recording: str, note: str) -> None:
        """Give a recording a note. An empty one removes its note."""
        with self.edit("Change a note") as draft:
            draft.set_recording_note(draft.base.recording_named(recording).id, note)

    def mark(
        self, recording: str, start: int, stop: int, name: str, track: str | None = None
    ) -> None:
        """Draw a segment from row `start` to `stop` (excluded) of a recording, and label it.

        If the two are equal it is an event. It goes on the first track of events, or a new one.
        """
        start, stop = _whole_row(start), _whole_row(stop)
        with self.edit(f"Mark “{name}”") as draft:
            if start == stop:
                known = (row.name for row in draft.tracks.values() if row.kind == EVENTS)
                key = draft.track_named(track or next(known, EVENTS), EVENTS).id
                draft.set_kind(key, EVENTS)
            else:
                key = draft.base.track_named(track).id
            place = draft.base.recording_named(recording).id, key, start, stop
            borders.draw(draft, *place, draft.label_named(key, name).id)

    def set_subject(self, recordings: Iterable[str], subject: str | None) -> None:
        """Set the person of the recordings of these names. None means that it is not known."""
        with self.edit("Change person") as draft:
            draft.set_subject(_ids(draft.base, recordings), subject)

    def set_people(self, people: str | Mapping[str, str | None]) -> None:
        """Set the people in one step: by a pattern such as "{person}/*", "guess" or "none".

        A map gives the person for each of some recordings' names instead.
        """
        with self.edit("Change the people") as draft:
            assigning.set_people(draft, people)

    def suggester(self, track: int) -> Suggester:
        """Return the object that makes the suggestions for the track of that id."""
        if track not in self.store.study.tracks:
            raise ProjectError("That track has been deleted meanwhile.")
        return self._suggesters.setdefault(track, Suggester(track))

    def suggest(
        self,
        classifier: str = "graph",
        *,
        parameters: Mapping[str, int] | None = None,
        track: str | None = None,
        progress: Progress = silent,
    ) -> int:
        """Do `retrain`, but keep the track's kind and cuts. Return how many suggestions it has."""
        return self.retrain(
            track, classifier=classifier, parameters=parameters, keep_kind=True, progress=progress
        ).suggested

    def with_current_suggestions(
        self, tracks: Iterable[int] | None = None, progress: Progress = silent
    ) -> Study:
        """Return the study with no stale suggestion for a block in it. No finder is trained.

        Where labels have changed on these tracks (all, for None), the same classifier suggests
        again first.
        """
        study = self.study
        for key in study.tracks if tracks is None else tracks:
            if study.kind(key) == BLOCKS and not study.suggestions_are_current(key):
                made, name = study.suggestions[key], study.tracks[key].name
                classifier = "graph" if made.classifier == FINDER else made.classifier
                self.suggest(classifier, parameters=made.parameters, track=name, progress=progress)
        return self.study.without_stale_suggestions()

    def next_segment(
        self, track: str | None = None, progress: Progress = silent
    ) -> StoredSegment | None:
        """Return `next_to_label` as a row of the study. A block of the guide has the id 0."""
        return guiding.next_segment(self.study, self.suggester(self._id(track)), progress)

    def next_to_label(self, track: str | None = None) -> SegmentInfo | None:
        """Return the segment whose label would help most, or None if nothing is left."""
        segment = self.next_segment(track)
        return segment and describe_segment(self._to_list(track), segment)

    def accept(self, confidence: float, track: str | None = None) -> int:
        """Accept the suggestions that have at least this confidence, and return how many.

        If labels have changed since the suggestions were made, they are made again first.
        """
        if not 0 <= confidence <= 1:
            raise ProjectError(f"Expected a confidence from 0 to 1, got {confidence:g}.")
        key = self._id(track)
        study = self.with_current_suggestions([key])
        if not study.suggestions_are_current(key):
            self.suggest(track=track)
            study = self.study
        return self.accept_these(key, reviewing.at_least(study, key, confidence))

    def accept_these(
        self, track: int, seen: Iterable[tuple[int, int]], progress: Progress = silent
    ) -> int:
        """Accept (segment id, label id) pairs that are still suggested. Return how many were."""
        self.with_current_suggestions([track], progress)
        with self.edit("Accept suggestions") as draft:
            return reviewing.accept(draft, track, seen)

    def mark_fully(
        self, recordings: Iterable[str], marked: bool = True, track: str | None = None
    ) -> None:
        """Say that every action in these recordings is labelled, so that the rest is background."""
        with self.edit("Mark as fully marked" if marked else "Mark as not fully marked") as draft:
            key = draft.base.track_named(track).id
            draft.set_fully_marked(_ids(draft.base, recordings), key, marked)

    def learn_from(
        self, other: AnyPath | None, track: str | None = None, progress: Progress = silent
    ) -> None:
        """Let the labels of another project or a `.movelab-model` suggest here too, from now on.

        A track that nobody has worked on is also cut in the same way. None stops the learning.
        """
        with self.store.one_step():
            path = None if other is None else Path(other)
            teaching.learn_from(self.store, path, track, part_of(progress, 0, 0.2))
            if path and self.study.recordings and self.study.track_named(track).kind != BLOCKS:
                self.suggest(track=track, progress=part_of(progress, 0.2, 1))

    def plan_import(
        self,
        *paths: Paths,
        usual_track: str | None = None,
        progress: Progress = silent,
        **options: Any,
    ) -> "ImportPlan":
        """Read label files or projects, and return what importing them would do.

        `usual_track` takes the segments whose file names none. See also `import_labels`.
        """
        from movelab.project.imports.importing import plan_import
        from movelab.project.imports.reading import ImportOptions

        relinking.refuse_changed(study := self.study)
        files, reading = as_paths(*paths), ImportOptions(**options)
        return plan_import(study, files, reading, usual_track, self.store, progress)

    def apply_import(self, plan: "ImportPlan", overwrite: bool = False) -> None:
        """Save a planned import as one undo step."""
        from movelab.project.imports.importing import apply_import

        with self.edit("Import labels") as draft:
            apply_import(draft, plan, overwrite=overwrite)

    def import_labels(self, *paths: Paths, overwrite: bool = False, **options: Any) -> "ImportPlan":
        """Import label files or projects as one step. Read `problems`, `conflicts` and `guesses`.

        A row that conflicts with the user's own work goes in only with `overwrite`. `options` are
        the fields of `ImportOptions`, such as `track`, `columns` and `unit`.
        """
        plan = self.plan_import(*paths, **options)
        self.apply_import(plan, overwrite)
        return plan

    def export(
        self,
        out: AnyPath,
        format: str | None = None,
        *,
        include_suggested: bool = False,
        overwrite: bool = False,
        track: str | None = None,
        curves: Iterable[str] = (),
        points: Iterable[str] = (),
        progress: Progress = silent,
    ) -> "WrittenFiles":
        """Write the labels in a format, and return a list of the files written, with `.notes`.

        Without `format`, the ending of `out` decides. A file is replaced only if it is an unchanged
        export of this project, or with `overwrite`.
        """
        from movelab.project.exports.export_model import model_track
        from movelab.project.exports.export_table import EXPORT_FORMATS, find_format
        from movelab.project.exports.exporting import export

        relinking.refuse_changed(study := self.study)
        if find_format(Path(out), format) is EXPORT_FORMATS["model"]:
            # The model is the finder, so that must have learned the labels as they are now.
            if (row := model_track(study, track)).kind != BLOCKS:
                self.suggest(track=row.name, progress=progress)
        elif include_suggested:
            study = self.with_current_suggestions(progress=progress)
        return export(
            study,
            Path(out),
            format,
            include_suggested=include_suggested,
            overwrite=overwrite,
            track=track,
            curves=curves,
            points=points,
            preferences=self.store,
            progress=progress,
        )

    def start_audit(
        self,
        size: int = audits.USUAL_SIZE,
        *,
        confidence: float = 0,
        seed: int | None = None,
        track: str | None = None,
    ) -> audits.TrackAudit:
        """Draw `size` random blocks or stretches of time, to be labelled blind.

        The audit covers what an export would hold now, but for suggestions below `confidence`.
        """
        self.with_current_suggestions([key := self._id(track)])
        audits.start_audit(self.store, key, size, confidence, seed)
        return self.audit(track)

    def audit(self, track: str | None = None) -> audits.TrackAudit:
        """Return a track's newest audit, to go on with it or to read its `result`."""
        return audits.TrackAudit(self.store, self._id(track))

    def evaluate(
        self,
        out_folder: AnyPath | None = None,
        *,
        preset: str = "quick",
        classifiers: Sequence[str] | None = None,
        seed: int = 0,
        track: str | None = None,
        overwrite: bool = False,
        progress: Progress = silent,
    ) -> "Evaluation":
        """Run the paper's experiments on the labels, and score finding on people left out.

        Only `overwrite` lets the report replace files that a person may have changed.
        """
        from movelab.project.steps.evaluating import evaluate_track, save_report

        suggester = self.suggester(self._id(track))
        names = None if classifiers is None else as_names(classifiers)
        stage = part_of(progress, 0, 0.9)
        result = evaluate_track(self.store, suggester, preset, names, seed, stage).evaluation
        if out_folder is not None:
            save_report(self.store, result, Path(out_folder), overwrite, part_of(progress, 0.9, 1))
        return result

    def blind_copy(
        self,
        path: AnyPath,
        share: float = 1,
        *,
        seed: int | None = None,
        progress: Progress = silent,
    ) -> "BlindCopy":
        """Write a project for a second annotator: the label names, but no labels or borders.

        It gets a random `share` of each person's recordings.
        """
        from movelab.project.steps.comparing.blind_copy import make_blind_copy

        return make_blind_copy(self.study, Path(path), share, seed, progress)

    def compare(
        self,
        other: "Project | Paths",
        out_folder: AnyPath | None = None,
        *,
        track: str | None = None,
        other_track: str | None = None,
        tolerance_ms: float = 100,
        options: "ImportOptions | None" = None,
        overwrite: bool = False,
        progress: Progress = silent,
    ) -> "Comparison":
        """Return how well a colleague's project or label files agree: see `.kappa` and `.f1`.

        Neither's labels change. With `out_folder`, the report is written there.
        """
        from movelab.project.steps.comparing import comparison, comparison_report, versions

        paths = as_paths(other.path if isinstance(other, Project) else other)
        relinking.refuse_changed(study := self.study)
        stage = part_of(progress, 0, 0.5)
        both = versions.read_versions(study, paths, track, other_track, options, stage)
        result = comparison.Comparison(both, tolerance_ms)
        if out_folder is not None:
            stage = part_of(progress, 0.5, 1)
            comparison_report.save_comparison(
                self.store, result, Path(out_folder), overwrite, stage
            )
        return result

    def figure(
        self,
        out: AnyPath,
        kind: str = "profile",
        *,
        overwrite: bool = False,
        progress: Progress = silent,
        **options: Any,
    ) -> "WrittenFiles":
        """Write a profile, timeline, map or pose as PDF, SVG or PNG, and its numbers as CSV.

        `options` are the fields of `FigureRequest`, such as `curves`. Returns the files.
        """
        from movelab.project.exports.figures.print_figure import FigureRequest
        from movelab.project.steps.drawing import draw_figure

        request = FigureRequest(**options)
        relinking.refuse_changed(study := self.study)
        if request.include_suggested:
            study = self.with_current_suggestions(progress=progress)
        suggester = self.suggester(study.track_named(request.track).id)
        return draw_figure(
            study, Path(out), kind, request, suggester, self.store, overwrite, progress
        )

    def correct_body(
        self,
        recording: str,
        roles: Mapping[str, Sequence[str]],
        up: Sequence[float],
        side: str | None = None,
    ) -> None:
        """Say which points are which part of the body, for all recordings of this marker set."""
        with self.edit("Correct the body") as draft:
            bodies.correct_body(draft, draft.base.recording_named(recording).id, roles, up, side)

    def bodies(self, recording: str) -> list[Body]:
        """Return the body of each person in a recording. The one whose hands move most is first."""
        study = self.study
        return study.bodies(study.recording_named(recording).id)

    def follow(
        self, person: str | None, track: str | None = None, progress: Progress = silent
    ) -> list[str]:
        """Let a track follow one of several people, by prefix or number. Blocks are cut again.

        None follows whoever moves most. A track of a new name is made. Returns warnings.
        """
        return cutting.follow(self.store, person, track, progress)

    def measured_points(self, track: str | None = None) -> dict[str, MeasuredPoint]:
        """Return each label's measured role or point: its `name`, and whether it was `chosen`."""
        points = measured_points(self.study, self._id(track))
        return {label: point for label, point in points.items() if label}

    def set_measured_point(self, label: str, point: str | None, track: str | None = None) -> None:
        """Choose the role or point to measure for a label. None goes back to the proposal."""
        with self.edit("Change a measured point") as draft:
            set_measured_point(draft, draft.base.track_named(track).id, label, point)

    def relink(self, *places: Paths, progress: Progress = silent) -> relinking.Relinking:
        """Find moved recordings in these files and folders, and point the project at them.

        New exports are only reported; `accept_reexports` moves the labels over to them.
        """
        found = relinking.search(self.study, as_paths(*places), progress)
        with self.edit("Relink recordings") as draft:
            relinking.apply_found(draft, found)
        return found

    def accept_reexports(self, reexports: Iterable[relinking.Reexport]) -> None:
        """Switch to the new exports that `relink` reported, and move the segments with them."""
        with self.edit("Switch to new exports") as draft:
            for reexport in reexports:
                relinking.apply_reexport(draft, reexport)

    def videos(self, recording: str | None = None) -> list[VideoInfo]:
        """Return the videos of one recording, or of all."""
        return videos.described(self.study, recording)

    def find_videos(self, *places: Paths, progress: Progress = silent) -> FoundVideos:
        """Attach videos by their names, and relink moved ones. Looks beside the recordings too."""
        progress(0, "Looking for videos")
        found = video_search.search_all(self.study, as_paths(*places))
        with self.edit("Find videos") as draft:
            video_search.apply_found(draft, found)
        return found

    def attach_video(
        self,
        recording: str,
        path: AnyPath,
        *,
        camera: str | None = None,
        offset: float | None = None,
    ) -> None:
        """Attach a video. `offset` is the time in it, in seconds, at the recording's row 0."""
        with self.edit("Attach a video") as draft:
            key = draft.base.recording_named(recording).id
            video = videos.attach(draft, key, Path(path), camera)
            if offset is not None:
                videos.set_offset(draft, video, offset)

    def set_video_offset(self, recording: str, offset: float, camera: str | None = None) -> None:
        """Set the time in a video at row 0, in seconds. Name the camera if there are several."""
        with self.edit("Set a video's offset") as draft:
            videos.set_offset(draft, videos.video_of_camera(draft.base, recording, camera), offset)

    def remove_video(self, recording: str, camera: str | None = None) -> None:
        """Take a video out of the project. Its file stays."""
        with self.edit("Remove a video") as draft:
            del draft.videos[videos.video_of_camera(draft.base, recording, camera).id]

    def clear_cache(self) -> int:
        """Remove this study's movements and names from the cache. Return the bytes freed."""
        hashes = [stored.content_hash for stored in self.study.recordings.values()]
        return cache_clearing.clear_study(self.path, hashes)

    def back_up(self) -> None:
        """Add a rotating backup. Where none can be written, the project itself is unharmed."""
        with suppress(OSError, ProjectError):
            backups.back_up(self.store.connection, self.path)

    def save_copy(self, path: AnyPath) -> None:
        """Write a copy that finds the same recordings from its own folder."""
        copying.save_copy(self.store, Path(path))


def _ids(study: Study, recordings: Iterable[str]) -> list[int]:
    return [study.recording_named(name).id for name in as_names(recordings)]


def _whole_row(given: float) -> int:
    """Allow for the rounding of seconds times the rate, but do not take seconds for rows."""
    if not round(float(given), 3).is_integer():
        raise ProjectError(f"Expected whole rows, got {given}. Use round(seconds * rate).")
    return round(float(given))
