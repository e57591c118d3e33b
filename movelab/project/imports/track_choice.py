"""Which track each imported segment goes on. On one track, segments never overlap."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import count, pairwise
from operator import attrgetter

from movelab.core.problems import Problem
from movelab.project.editing.lanes import overlapping
from movelab.project.editing.names import checked_name, known_spelling, name_key
from movelab.project.editing.study import Study
from movelab.project.imports.incoming import FileTrack, Incoming, Lanes, ReadSegments
from movelab.project.storage.records import EVENTS

# Rounding makes neighbours overlap by so many rows.
_ROUNDING_ROWS = 1


class TrackChooser:
    """Puts segments on tracks.

    Args:
        usual: The track for segments whose file names none.
        asked: The track that the user wants everything on, or None.
    """

    def __init__(self, study: Study, usual: str, asked: str | None) -> None:
        self._study, self._usual, self._asked = study, usual, asked
        self._known = [track.name for track in study.tracks.values()]
        self._in_project = {name_key(track.name): track for track in study.tracks.values()}
        self._with_spans: set[str] = set()
        self._guesses: list[str] = []

    def on_tracks(self, read: ReadSegments[FileTrack]) -> ReadSegments[str]:
        """Return the same with names for the tracks, and with sentences on how they were chosen."""
        names = self._track_names(
            {key: rows for key, rows in read.lanes.items() if not key[1].events}
        )
        self._with_spans = set(map(name_key, names.values()))
        names |= self._track_names({key: rows for key, rows in read.lanes.items() if key[1].events})
        # A colleague's track may have no segments, but rejections.
        names |= {one: self._spelled(self._base(one)) for one in read.kinds if one not in names}
        lanes: Lanes = defaultdict(list)
        for (recording, place), rows in read.lanes.items():
            lanes[recording, names[place]] += rows
        for track in dict.fromkeys(
            names[one] for one in names if one.may_overlap and not one.events
        ):
            self._separate_labels(lanes, track)
        return ReadSegments(
            {key: _apart(rows, read.problems) for key, rows in lanes.items() if rows},
            read.problems,
            list(dict.fromkeys((*read.guesses, *self._guesses))),
            {(key, names[place]) for key, place in read.fully_marked},
            {(key, names[place]): rows for (key, place), rows in read.rejections.items()},
            {names[place]: kind for place, kind in read.kinds.items()},
            read.recording_notes,
            read.preview,
        )

    def _base(self, place: FileTrack) -> str:
        """Return a place's track, or one beside it if that cannot hold its kind of segment."""
        named = self._asked or place.track
        name = f"{named or self._usual} {place.layer}".strip()
        track = self._in_project.get(name_key(name))
        if (track is not None and track.kind == EVENTS) == place.events:
            return name
        if not place.events:
            other = f"{name} actions"
        elif not named:
            return self._base(place._replace(track=EVENTS))
        elif name_key(name) in self._with_spans or (
            track and not all(one.is_automatic for one in self._study.segments(track.id))
        ):
            other = f"{name} events"
        else:
            return name
        sentence = f"A track holds either events or other segments, so some go on “{other}”."
        self._guesses.append(sentence)
        return other

    def _track_names(
        self, found: Mapping[tuple[int, FileTrack], list[Incoming]]
    ) -> dict[FileTrack, str]:
        """Return the track for each place. Groups share one unless they run at the same time."""
        groups = {place: self._group(place) for _, place in found}
        bases = {place: self._base(place) for place in groups}
        together: dict[tuple[int, str], dict[str, list[Incoming]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for (recording, place), rows in found.items():
            together[recording, bases[place]][groups[place]] += rows
        split = {
            base
            for (_, base), parts in together.items()
            if len(parts) > 1 and (any(_overlaps(parts)) or _share_events(parts))
        }
        names = {}
        for place, base in bases.items():
            group, name = groups[place], base
            if self._asked:
                rivals = [groups[other] for other in groups if bases[other] == base]
                if base in split and group != (
                    known_spelling(self._asked, rivals) or min(rivals, key=bool)
                ):
                    name = f"{base} {group or self._usual}"
            elif group:
                own = f"{base} {group}" if place.events else f"{place.track} {group} {place.layer}"
                name = own if base in split or name_key(own) in self._in_project else base
            names[place] = self._spelled(name)
        for base in sorted(split):
            tracks = ", ".join(
                dict.fromkeys(f"“{names[one]}”" for one in names if bases[one] == base)
            )
            self._guesses.append(
                f"Some segments run at the same time, so they go on the tracks {tracks}."
            )
        kept = {
            place: f"{names[place]} {rows[0].label}".lower() for (_, place), rows in found.items()
        }
        if lost := [place.group for place, text in kept.items() if place.group.lower() not in text]:
            self._guesses.append(
                f"Sides, groups or annotators such as “{lost[0]}” share one track. To give each "
                "its own, use --column track=TITLE."
            )
        return names

    def _group(self, place: FileTrack) -> str:
        return f"{place.track} {place.group}".strip() if self._asked else place.group

    def _spelled(self, name: str) -> str:
        """Return the first spelling of a track's name, and the project's own if it has one."""
        name = checked_name(name, "track")
        if (known := known_spelling(name, self._known)) is None:
            self._known.append(name)
        return known or name

    def _separate_labels(self, lanes: Lanes, track: str) -> None:
        """Move labels that run at the same time as more frequent ones to further tracks."""
        keys = [key for key in lanes if key[1] == track]
        rivals = defaultdict(set)
        for key in keys:
            by_label = defaultdict(list)
            for row in lanes[key]:
                by_label[row.label].append(row)
            for one, other in _overlaps(by_label):
                rivals[one].add(other)
                rivals[other].add(one)
        numbers: dict[str, int] = {}
        for label, _ in Counter(row.label for key in keys for row in lanes[key]).most_common():
            taken = {numbers.get(other) for other in rivals[label]}
            numbers[label] = next(number for number in count(1) if number not in taken)
        names = {
            label: self._spelled(f"{track} {number}")
            for label, number in numbers.items()
            if number > 1
        }
        for recording, _ in keys if names else ():
            for row in lanes.pop((recording, track)):
                lanes[recording, names.get(row.label, track)].append(row)
        for label, name in names.items():
            self._guesses.append(
                f"“{label}” overlaps other labels, so it goes on the track “{name}”."
            )


def _overlaps(parts: Mapping[str, list[Incoming]]) -> Iterator[tuple[str, str]]:
    """Yield the names of two parts wherever their segments overlap."""
    reached: dict[str, int] = {}
    for start, stop, name in sorted(
        (row.start, row.stop, name) for name, rows in parts.items() for row in rows
    ):
        reached = {other: end for other, end in reached.items() if end > start + _ROUNDING_ROWS}
        yield from ((name, other) for other in reached if other != name)
        reached[name] = max(stop, reached.get(name, 0))


def _share_events(parts: Mapping[str, list[Incoming]]) -> bool:
    """Return whether two parts have events of one label, as two annotators do."""
    labels = [{row.label for row in rows if row.start == row.stop} for rows in parts.values()]
    return sum(map(len, labels)) > len(set().union(*labels))


def _apart(rows: list[Incoming], problems: list[str]) -> list[Incoming]:
    """Return the rows in time order. Of two that overlap, the labelled or the first stays."""
    if rows[0].start == rows[0].stop:  # Events may share a row, but not a label too.
        return sorted(
            {(row.start, row.label): row for row in rows}.values(), key=attrgetter("start")
        )
    if all(one.stop <= other.start for one, other in pairwise(rows)):
        return rows
    kept: list[Incoming] = []
    for row in sorted(rows, key=lambda row: (not row.label, row.is_automatic)):
        under = kept[overlapping(kept, row.start, row.stop)]
        if part := _free_part(row, under):
            insort(kept, part, key=attrgetter("start"))
        elif not row.is_automatic and (
            row[:2] != under[0][:2] or row.label not in ("", under[0].label)
        ):
            cause = f"It overlaps the segment of {under[0].place}."
            problems.append(Problem(cause, "overlap", row.place))
    return kept


def _free_part(row: Incoming, under: list[Incoming]) -> Incoming | None:
    """Return a row without the ends that others cover, or None if that takes too much of it.

    An automatic segment gives way where a person has moved its neighbour's border.
    """
    start = max([row.start, *(one.stop for one in under if one.start <= row.start)])
    stop = min([row.stop, *(one.start for one in under if one.stop >= row.stop)])
    if 2 * (stop - start) < row.stop - row.start or any(
        start < one.stop and one.start < stop for one in under
    ):
        return None
    if row.is_automatic or max(start - row.start, row.stop - stop) <= _ROUNDING_ROWS:
        return row._replace(start=start, stop=stop)
    return None
