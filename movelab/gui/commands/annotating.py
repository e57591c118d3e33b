"""Asking once for the name that is saved with the user's labels and borders."""

from movelab.core import ProjectError
from movelab.gui.dialogs import asking
from movelab.gui.pages.tabs import Tabs
from movelab.project import Draft, StoredSegment, checked_name, save_annotator, saved_annotator

_WHY = "Your name can be saved with your labels, so that a colleague's can be told from yours."


class Annotating:
    """Offers the question after the user's first edit, without stopping their work."""

    def __init__(self, work: Tabs) -> None:
        self.work, self.session = work, work.session
        self._asked = saved_annotator() is not None or self.session.preference("demo", False)
        # What the user did in this window before they gave a name: ids by the field for the name.
        self._unnamed: dict[str, set[int]] = {"label_by": set(), "borders_by": set()}
        self._collecting = not self._asked
        self.session.edited.connect(self._on_edit)

    def ask(self) -> None:
        """Ask for the name. It holds for all projects, and an empty one means no name."""
        prompt = f"{_WHY} It goes into the project and its exports. Initials are enough."
        asking.line(self.work, "Your name", prompt, saved_annotator() or "", self._save)

    def _on_edit(self, draft: Draft) -> None:
        if not self._collecting:
            return
        for _, before, after in draft.changes():
            if isinstance(after, StoredSegment):
                old = before if isinstance(before, StoredSegment) else None
                if after.label is not None and (old is None or old.label != after.label):
                    self._unnamed["label_by"].add(after.id)
                if (after.start_set or after.stop_set) and _borders(after) != _borders(old):
                    self._unnamed["borders_by"].add(after.id)
        has_room = self.work.offer.isHidden() and not self.session.hides_suggestions
        if not self._asked and any(self._unnamed.values()) and has_room:
            self._asked = True
            save_annotator("")
            self.work.offer.say(_WHY, "Give a name…", self.ask)

    def _save(self, typed: str) -> None:
        def sign(draft: Draft) -> None:
            for field, ids in self._unnamed.items():
                segments = filter(None, map(draft.base.segment_by_id.get, ids))
                done = [one for one in segments if field != "label_by" or one.label is not None]
                draft.update([one for one in done if not getattr(one, field)], **{field: name})

        try:
            save_annotator(name := typed.strip() and checked_name(typed, "person"))
        except (ProjectError, OSError) as error:
            self.session.failed.emit(error)
            return
        self._asked = True
        if name and self._collecting:
            self._collecting = False
            self.session.apply("Add your name to your labels", sign)


def _borders(segment: StoredSegment | None) -> object:
    return segment and (segment.start, segment.stop, segment.start_set, segment.stop_set)
