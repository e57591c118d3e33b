"""The Review page: each label's suggestions across all recordings, a page at a time."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QAction
from typing_extensions import override

from movelab.core import counted
from movelab.gui import theme, widgets
from movelab.gui.pages.page import Page
from movelab.gui.panels.label_list import CountedList, with_keys
from movelab.gui.state.suggestion_updater import SuggestionUpdater
from movelab.gui.views.cards import Cards
from movelab.project import BLOCKS, Draft, Label, StoredSegment, Study, Suggestion
from movelab.project.front_end import UNFAMILIAR

Card = tuple[StoredSegment, Suggestion]
PICKED_OUT = -1
_NONE_YET = "No suggestions yet. Label a few segments on the Label page; G leads you to them."
_UPDATING = "Updating the suggestions…"
_ALL_DONE = "Nothing is left to review here."


class _Group(NamedTuple):
    """How many suggestions one label has, and its first page."""

    waiting: int
    page: list[Card]


class ReviewPage(Page):
    """Shows suggestions as cards. The user picks out the wrong ones and accepts the rest."""

    def __init__(self, updater: SuggestionUpdater, actions: Mapping[str, QAction]) -> None:
        super().__init__(updater.session)
        self.updater = updater
        self.label: int | None = None
        self._track = self.session.track
        self._waiting = 0
        self._grouped: dict[int, _Group] = {}
        self._grouper = self.session.new_background()
        self.groups = CountedList("Suggested labels", "")
        self.groups.setFixedWidth(225)
        self.groups.itemPressed.connect(lambda _: self.load(self.groups.current_id()))
        self.person = widgets.choice("Show one person's suggestions", self.reload, width=10)
        self.title = widgets.ShortenedText("large")
        self.note = widgets.ShortenedText("muted")
        self.cards = Cards(self.session)
        self.cards.opened.connect(self.opened)
        self.cards.picks_changed.connect(self._show_note)
        self.accept_button = widgets.action_button(actions["accept_page"], "", "primary")
        bulk = widgets.action_button(actions["accept_above"], "Accept all above…")
        audit = widgets.action_button(actions["audit"], "Audit the rest…")
        top = widgets.row(
            self.title, self.note, self.person, self.accept_button, spacing=10, grow=self.note
        )
        main = widgets.column(top, self.cards, grow=self.cards)
        self.setLayout(widgets.row(widgets.column(self.groups, bulk, audit), main, grow=main))
        updater.worker.busy_changed.connect(self._on_worker)

    @override
    def targets(self) -> list[StoredSegment]:
        """Return the picked cards' segments, or else that of the card with the focus."""
        cards = self.cards
        chosen = cards.picked or ({cards.focused} if cards.focused is not None else set())
        return [cards.now(index) for index in sorted(chosen)]

    @override
    def finds_in_view(self) -> list[int]:
        return [segment.id for segment, _ in self.cards.cards]

    def accept_page(self) -> None:
        """Accept all but the picked-out cards, and show the next page once suggestions are new."""
        cards, accepted = self.cards, []
        if not cards.cards or self.label == PICKED_OUT:
            return
        right = [(cards.now(index), cards.cards[index][1].label) for index in self._open_cards()]

        def change(draft: Draft) -> None:
            accepted.append(self.session.accept(draft, right))

        def now() -> None:
            saved = self.session.apply(f"Accept {counted(len(right), 'suggestion')}", change)
            if saved and (changed := len(right) - accepted[0]):
                count = counted(changed, "suggestion")
                self.session.message.emit(f"{count} changed with your labels, and will return.")
            self.label = None
            self.enter()

        cards.show_cards((), _UPDATING)
        self.updater.with_current_suggestions(now)

    def _open_cards(self) -> list[int]:
        """Return the cards that are neither picked out nor labelled."""
        indices = set(range(len(self.cards.cards))) - self.cards.picked
        return [index for index in sorted(indices) if self.cards.now(index).label is None]

    @override
    def enter(self) -> None:
        """Show a new page as soon as the suggestions follow from the latest labels."""
        self._grouper.drop()
        self.cards.show_cards((), _UPDATING)
        if self.session.kind == BLOCKS:
            self.updater.when_fresh(lambda: self.updater.with_current_suggestions(self.reload))
        else:
            self.reload()

    def step(self, by: int) -> None:
        """Go to the next (1) or the previous (-1) label's suggestions."""
        if keys := list(self._grouped):
            self.load(keys[(keys.index(self.label) + by) % len(keys) if self.label in keys else 0])

    def reload(self) -> None:
        """Show a new page of the same label."""
        self.load(self.label)

    def load(self, label: int | None) -> None:
        """Show a page of that label's suggestions, or else the safest page of any label.

        The page then stays as it is, whatever happens to the suggestions.
        """
        study, track = self.session.study, self.session.track
        person, capacity = self.person.currentData(), self.cards.capacity
        self._grouper.request(
            lambda _: _groups(study, track, person, capacity), partial(self._show_page, label)
        )

    def _show_page(self, label: int | None, groups: dict[int, _Group]) -> None:
        study, track, self._grouped = self.session.study, self.session.track, groups
        options = [("Everybody", None), *((name, name) for name in study.people)]
        widgets.fill(self.person, options, self.person.currentData())
        rows = with_keys(study, track)
        if PICKED_OUT in groups:
            rows.append(("", Label(PICKED_OUT, track, "Picked out", theme.current.danger)))
        self.groups.show_rows(rows, {key: group.waiting for key, group in groups.items()})
        labels = [one for _, one in rows]
        pages = {key: group.page for key, group in groups.items()}
        # Safe pages first: each teaches the classifier, and so settles some of the doubtful cards.
        safest = max(pages, key=lambda key: (key != PICKED_OUT, _worth(pages[key])), default=None)
        self.label = label if label in pages else safest
        self.groups.choose(self.label)
        self.title.setText(next((one.name for one in labels if one.id == self.label), "Review"))
        self._waiting, self._track = groups[self.label].waiting if self.label else 0, track
        empty = _ALL_DONE if self.session.tally.labelled else _NONE_YET
        self.cards.show_cards(pages.get(self.label or 0, []), empty)

    @override
    def follow(self) -> None:
        if self._track != self.session.track:
            self._track = self.session.track
            self.enter()
        elif self.cards.empty == _ALL_DONE and not self.cards.cards:
            self.reload()  # Training may have found more.

    def _on_worker(self) -> None:
        """If the update failed or was cancelled, the stored suggestions are still worth showing."""
        if self.updater.worker.running is None and self.cards.empty == _UPDATING:
            self.reload()

    def _show_note(self) -> None:
        shown, picked = len(self.cards.cards), len(self.cards.picked)
        self.accept_button.setText(f"Accept {len(self._open_cards())}  ⏎")
        self.accept_button.setVisible(bool(shown) and self.label != PICKED_OUT)
        advice = "Click the wrong ones; hover to play."
        if picked or self.label == PICKED_OUT:
            advice = "A label's key, or L, labels the picked ones."
        self.note.setText(f"{shown} of {self._waiting:,}, surest first. {advice}" if shown else "")


def _groups(study: Study, track: int, person: str | None, capacity: int) -> dict[int, _Group]:
    """Return the suggestions by label id, the surest first.

    Unfamiliar segments come only when no others are left.
    """
    wanted = {key for key, one in study.recordings.items() if person in (None, one.subject)}
    columns, rows = study.suggested_columns(track)
    chosen, groups = np.isin(columns.recording, list(wanted)), {}
    for label in np.unique(rows["label"][chosen]).tolist():
        own = np.flatnonzero(chosen & (rows["label"] == label))
        unfamiliar = rows["flags"][own] & UNFAMILIAR > 0
        first = own[unfamiliar == unfamiliar.all()]
        first = first[np.argsort(-rows["confidence"][first], kind="stable")[:capacity]]
        segments = study.segments_in(track, columns.where(first))
        page = [(one, said) for one in segments if (said := study.suggestion(one))]
        groups[label] = _Group(len(own), page)
    if cards := [card for card in _picked_out(study, track) if card[0].recording in wanted]:
        groups[PICKED_OUT] = _Group(len(cards), cards[:capacity])
    return groups


def _picked_out(study: Study, track: int) -> list[Card]:
    """Return the blocks whose suggestion was rejected, and that have no other and no label."""
    cards = {}
    for row in study.rejections.values():
        if row.track == track and row.label and study.kind(track) == BLOCKS:
            block = study.segment_at(row.recording, track, row.start)
            is_open = block and not block.label and not study.is_fully_marked(row.recording, track)
            if block and is_open and block.stop == row.stop and not study.suggestion(block):
                cards[block.id] = block, Suggestion(row.label, 0, False)
    return list(cards.values())


def _worth(page: list[Card]) -> float:
    """Return the expected number of right cards, minus that of the wrong ones."""
    return sum(2 * suggestion.confidence - 1 for _, suggestion in page)
