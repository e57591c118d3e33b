"""Retraining: the one step that decides what a track needs, and renews its suggestions."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from movelab.core import Progress, ProjectError, ReadError, counted, part_of, silent
from movelab.project.editing.draft import Draft
from movelab.project.editing.store import Store
from movelab.project.editing.study import Study
from movelab.project.editing.training_segments import overlaps_with_cuts
from movelab.project.steps import cutting
from movelab.project.steps.suggestions import finding
from movelab.project.steps.suggestions.suggesting import Suggester
from movelab.project.steps.suggestions.teaching import kind_of, teacher_of
from movelab.project.storage.records import ACTIONS, BLOCKS

# Blocks are kept if each example overlaps one by the first share, or the mean by the second.
_SAME_OVERLAP, _GOOD_OVERLAP = 0.95, 0.8
# A few actions may match a block by chance. So the average includes one example of this overlap,
# which is what whole actions usually have with blocks.
_CHANCE_OVERLAP = 0.5
_NOT_BLOCKS = "The examples are not blocks, so this is now a track of actions."


@dataclass(frozen=True)
class Retrained:
    """What retraining did.

    Attributes:
        kind: The track's kind now.
        sentence: What was chosen, and how well it did, for the user.
        suggested: How many suggestions the track has.
        unread: The errors of the recordings that were left out.
    """

    kind: str
    sentence: str
    suggested: int
    unread: Sequence[ReadError] = field(default=(), compare=False)

    @property
    def method(self) -> str:
        """Where the borders come from: "blocks" or "learned"."""
        return BLOCKS if self.kind == BLOCKS else "learned"

    @property
    def found(self) -> int:
        """How many actions or events were found. It is 0 with blocks."""
        return 0 if self.kind == BLOCKS else self.suggested


def retrain(
    store: Store,
    suggester: Suggester,
    classifier: str,
    parameters: Mapping[str, int],
    keep_kind: bool,
    keep: Collection[int],
    progress: Progress,
) -> Retrained:
    """Learn from all that people have said on the suggester's track, and suggest anew.

    Unless `keep_kind`, a track of blocks becomes one of actions if the examples are not blocks,
    and else has its cuts fitted to the corrections. Either is one undo step.
    """
    study, track, lead = store.refresh(), suggester.track, ""
    if study.kind(track) != BLOCKS:
        new = None
        with suppress(*[finding.NothingToLearn] * keep_kind):
            new = finding.train_finder(store, track, progress)
        return _saved(store, track, new, keep, lead)
    if not keep_kind:
        if not study.examples(track) and not study.tracks[track].teacher:
            raise finding.NothingToLearn
        model = teacher_of(study, track, part_of(progress, 0, 0)).model
        if (model and kind_of(model) == ACTIONS) or examples_disagree(study, track):
            return _switch_to_actions(store, study, track, progress)
        lead = "Kept the blocks, since they match your examples."
        cutting.fit_usual_cuts(store, track, part_of(progress, 0, 0.5))
        study, progress = store.study, part_of(progress, 0.5, 1)
    made = suggester.suggest(study, classifier, parameters, progress)
    progress(1, "Saving the suggestions")
    store.save_suggestions(track, made)
    count = len(store.study.suggested_columns(track, any_confidence=True)[1])
    sentence = f"{lead} {made.sentence}".strip()
    return Retrained(BLOCKS, sentence, count, suggester.training(study).unread)


def examples_disagree(study: Study, track: int, progress: Progress = silent) -> bool:
    """Return whether a track of blocks has examples that its blocks do not match."""
    progress(0, "Comparing the examples with the blocks")
    if study.kind(track) == BLOCKS:
        with suppress(ReadError):
            overlaps = overlaps_with_cuts(study, study.examples(track))
            known = overlaps[~np.isnan(overlaps)]
            mean = np.append(known, _CHANCE_OVERLAP).mean()
            return bool((known < _SAME_OVERLAP).any() and mean < _GOOD_OVERLAP)
    return False


def _switch_to_actions(store: Store, study: Study, track: int, progress: Progress) -> Retrained:
    """Train first and then change the kind, so that a cancelled search changes nothing."""
    trial = Draft(study, next_id=-100)
    trial.set_kind(track, ACTIONS)
    new = finding.train(
        store, replace(study, tracks=trial.tracks, lanes=trial.lanes), track, progress
    )
    progress(1, "Saving the suggestions")
    with store.edit("Find actions") as draft:
        if track not in draft.tracks:
            raise ProjectError("That track has been deleted meanwhile.")
        draft.set_kind(track, ACTIONS)
    return _saved(store, track, new, (), _NOT_BLOCKS)


def _saved(
    store: Store, track: int, new: finding.NewFinds | None, keep: Collection[int], lead: str
) -> Retrained:
    if new is not None:
        finding.save_finds(store, new, keep)
    study = store.study
    kind, made = study.kind(track), study.suggestions.get(track)
    count = len(study.suggested(track, any_confidence=True))
    found = f"Found {counted(count, kind.removesuffix('s'))}."
    sentence = f"{lead} {found} {made.sentence if made else ''}".strip()
    return Retrained(kind, sentence, count, new.unread if new else ())
