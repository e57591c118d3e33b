"""Which segments an export holds, and with which labels."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from movelab.core import ExportError, Progress
from movelab.formats.labels.listing import Item, Listing
from movelab.project.records import MARKS, SUGGESTED, Span
from movelab.project.study import Study


def has_label(item: Item) -> bool:
    return bool(item.label)


def has_class(item: Item) -> bool:
    return bool(item.label) and item.label not in MARKS


@dataclass(frozen=True)
class Selection:
    """`listings` holds, by id, the recordings that have something to export."""

    study: Study
    listings: dict[int, Listing]

    @classmethod
    def of(cls, study: Study, include_suggested: bool) -> "Selection":
        """All movements, and the rests that have a label."""
        listings = {}
        for key, source in study.sources.items():
            spans = (span for track in study.tracks for span in study.lane(key, track))
            items = [item for span in spans if (item := _item(study, span, include_suggested))]
            if items:
                listings[key] = Listing(study.names[key], source.subject or "", source, items)
        return cls(study, listings)

    def only(self, wanted: Callable[[Item], bool]) -> "Selection":
        """Those that pass. Raises ExportError if none does."""
        listings = {
            key: listing._replace(items=items)
            for key, listing in self.listings.items()
            if (items := list(filter(wanted, listing.items)))
        }
        if not listings:
            raise ExportError(
                "There is nothing to export in this format yet. "
                "Label some segments, or include the suggestions."
            )
        return Selection(self.study, listings)

    def each(self, progress: Progress) -> Iterator[tuple[int, Listing]]:
        for index, (key, listing) in enumerate(self.listings.items()):
            progress(index / len(self.listings), f"Exporting {listing.name}")
            yield key, listing


def _item(study: Study, span: Span, include_suggested: bool) -> Item | None:
    place = study.tracks[span.track].name, span.start, span.stop
    if span.label is not None:
        return Item(*place, study.labels[span.label].name, span.origin or "")
    if include_suggested and (said := study.suggestion(span)):
        return Item(*place, study.labels[said.label].name, SUGGESTED, said.confidence)
    return None if span.rest else Item(*place)
