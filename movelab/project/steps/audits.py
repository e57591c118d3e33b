"""The audit: a person labels a random sample of a track's result, without seeing the result.

On blocks, the sample is of segments. On actions and events, it is of stretches of time.
"""

import json
import secrets
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from movelab.core import ProjectError
from movelab.learning.evaluation.error_bound import AuditResult, block_result, draw_sample
from movelab.project.editing import audit_stretches, borders
from movelab.project.editing.finds import Rejections
from movelab.project.editing.store import Store
from movelab.project.editing.study import Study
from movelab.project.storage.records import ACCEPTED, BLOCKS, MANUAL, Audit, StoredSegment

USUAL_SIZE = 60


class AuditQuestion(NamedTuple):
    """Rows `start` to `stop` (excluded) of the recording of that name."""

    recording: str
    start: int
    stop: int


class TrackAudit:
    """A track's newest audit. Each answer is saved at once, and is one undo step."""

    def __init__(self, store: Store, track: int) -> None:
        self._store, self._track = store, track

    @property
    def questions(self) -> list[AuditQuestion]:
        """The blocks or the stretches of time that are left, in the order to answer them."""
        study, audit = self._store.refresh(), self._audit()
        if audit.errors is not None:
            return []
        if not audit.of_time:
            left = unanswered(study, audit)
            return [AuditQuestion(study.names[s.recording], s.start, s.stop) for s in left]
        return [
            AuditQuestion(study.names[s.recording], *audit_stretches.rows_to_mark(study, audit, s))
            for s in audit_stretches.drawn_stretches(study, audit, marked=False)
        ]

    def answer(self, given: str | Iterable[tuple[int, int, str]]) -> None:
        """Answer the first question. The last answer finishes the audit.

        A block takes a label. A stretch takes (start, stop, label) of all that touches it.
        """
        audit = self._audit()
        if not self.questions:
            raise ProjectError("The audit has no question left.")
        if isinstance(given, str) == audit.of_time:
            raise ProjectError("Give a block a label, and a stretch its (start, stop, label) rows.")
        with self._store.one_step():
            with self._store.edit("Answer the audit") as draft:
                if isinstance(given, str):
                    label = draft.label_named(audit.track, given).id
                    draft.set_label(unanswered(draft.base, audit)[:1], label)
                else:
                    stretch = audit_stretches.drawn_stretches(draft.base, audit, marked=False)[0]
                    blank = audit.plan["track"]
                    for start, stop, name in given:
                        place = stretch.recording, blank, int(start), int(stop)
                        borders.draw(draft, *place, draft.label_named(blank, name).id)
                    audit_stretches.close_stretch(draft, audit, stretch)
            if not self.questions:
                self.end()

    def end(self) -> None:
        """Finish the audit. Blocks that are left count as wrong, and stretches are left out."""
        audit = self._audit()
        if audit.errors is not None:
            raise ProjectError("No audit is open.")
        # Ending early counts as a further audit: one could see the result, undo, and go on.
        if audit.of_time and self.questions:
            audit = audit._replace(attempt=next_attempt(self._store, audit.track))
            self._store.set_preference(f"audits begun {audit.track}", audit.attempt)
        with self._store.edit("Finish the audit") as draft:
            if audit.of_time:
                audit_stretches.finish(draft, audit, _covered(audit))
                return
            frozen, segments = dict(json.loads(audit.frozen)), draft.base.segment_by_id
            given = {key: one.label for key, one in segments.items() if one.origin == MANUAL}
            errors = sum(given.get(key) != frozen[key] for key in json.loads(audit.sample))
            draft.audits[audit.id] = audit._replace(errors=errors)

    @property
    def result(self) -> AuditResult:
        """The bounds, and a sentence for a methods section."""
        audit = self._audit(finished=True)
        if audit.of_time:
            return AuditResult(*audit.plan["result"])
        audits = self._store.study.audits.values()
        attempt = audit.attempt or sum(a.track == audit.track and a.id <= audit.id for a in audits)
        population, size = len(json.loads(audit.frozen)), len(json.loads(audit.sample))
        return block_result(population, size, audit.errors or 0, attempt, _covered(audit))

    def accept(self) -> int:
        """Accept the suggestions as they were audited, whatever has been learned since.

        What a person has labelled or rejected since then stays so. Recordings with actions or
        events are finished too. Returns how many were accepted.
        """
        audit = self._audit(finished=True)
        with self._store.edit("Accept what was audited") as draft:
            if audit.of_time:
                return audit_stretches.accept_and_finish(draft, audit)
            study, by_label = draft.base, defaultdict(list)
            frozen = dict(json.loads(audit.frozen))
            for key, stored in study.recordings.items():
                rejected = Rejections(study.rejected(key, audit.track), stored.rate)
                for one in study.lane(key, audit.track):
                    label = frozen.get(one.id, 0)
                    if not one.label and label in study.labels and not rejected.cover(one, label):
                        by_label[label].append(one)
            for label, segments in by_label.items():
                draft.set_label(segments, label, ACCEPTED)
            return sum(map(len, by_label.values()))

    def _audit(self, finished: bool = False) -> Audit:
        if (audit := latest_audit(self._store.refresh(), self._track)) is None:
            raise ProjectError("This track has no audit. Start one first.")
        if finished and audit.errors is None:
            raise ProjectError("The audit has no result until its whole sample is labelled.")
        return audit


def next_attempt(store: Store, track: int) -> int:
    """Return the number of a track's next audit. Audits that were undone count too."""
    kept = sum(audit.track == track for audit in store.study.audits.values())
    return max(kept, int(store.preference(f"audits begun {track}", 0))) + 1


def to_audit(study: Study, track: int, confidence: float) -> dict[int, int]:
    """Return the label ids that an export would hold, by segment id; no block labelled by hand."""
    columns, (suggested, rows) = study.columns(track), study.suggested_columns(track, True)
    labels = columns.label.copy()
    labels[np.isin(columns.id, suggested.id)] = rows["label"] * (rows["confidence"] >= confidence)
    if study.kind(track) == BLOCKS:
        labels[(columns.label > 0) & (columns.accepted == 0)] = 0
    else:
        labels[np.isin(labels, [key for key, one in study.labels.items() if one.is_mark])] = 0
    return dict(zip(columns.id[labels > 0].tolist(), labels[labels > 0].tolist(), strict=True))


def start_audit(
    store: Store, track: int, size: int, confidence: float = 0, seed: int | None = None
) -> None:
    """Note the track's result as it is now, and draw the sample."""
    attempt, seed = next_attempt(store, track), secrets.randbits(32) if seed is None else seed
    if not 0 <= confidence <= 1 or seed < 0:
        raise ProjectError("The confidence must be from 0 to 1, and the seed cannot be negative.")
    with store.edit("Start an audit") as draft:
        study = draft.base
        if (last := latest_audit(study, track)) and last.errors is None:
            raise ProjectError("An audit of this track is open. Answer it or end it first.")
        if study.kind(track) == BLOCKS and not study.suggestions_are_current(track):
            raise ProjectError("The labels have changed since the suggestions. Retrain first.")
        if not (result := to_audit(study, track, confidence)):
            raise ProjectError("There is nothing to audit yet.")
        plan, sample = {"confidence": confidence}, []
        if study.kind(track) != BLOCKS:
            found = [(one, result[one.id]) for one in study.segments(track) if one.id in result]
            plan |= audit_stretches.begin(draft, track, found, size, seed)
        elif 0 < size <= len(result):
            sample = np.take(list(result), draw_sample(len(result), size, seed)).tolist()
        else:
            raise ProjectError(f"There are {len(result)} suggestions, so {size} cannot be drawn.")
        key, texts = draft.new_id(), (json.dumps([*result.items()]), json.dumps(sample))
        draft.audits[key] = Audit(key, track, *texts, None, attempt, json.dumps(plan))
    store.set_preference(f"audits begun {track}", attempt)  # Outside undo.


def latest_audit(study: Study, track: int) -> Audit | None:
    """Return the newest audit of a track, or the one that is marked on it, or None."""
    track = study.audit_tracks.get(track, track)
    return max((one for one in study.audits.values() if one.track == track), default=None)


def unanswered(study: Study, audit: Audit) -> list[StoredSegment]:
    """Return the segments of the sample that no person has chosen a label for."""
    segments = (study.segment_by_id.get(key) for key in json.loads(audit.sample))
    return [segment for segment in segments if segment is not None and segment.origin != MANUAL]


def _covered(audit: Audit) -> str:
    """Return the words for what an audit covers."""
    if audit.details is None:
        return "the suggestions that were sure enough to show, and not all that an export holds"
    least = audit.plan["confidence"]
    sure = f" with a confidence of at least {100 * least:g}%" if least else ""
    return f"all that were {'marked, ' * audit.of_time}accepted or suggested{sure} when it began"
