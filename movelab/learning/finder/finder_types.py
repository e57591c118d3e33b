"""What all finders take and give. Times are rows of a recording, and the stop is excluded."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple, Protocol

from numpy.typing import NDArray

from movelab.core import Recording
from movelab.kinematics import Body


class Source(NamedTuple):
    """One loaded recording, and the body to follow. `others` are further people in it."""

    recording: Recording
    body: Body
    person: str | None = None
    others: Sequence[Body] = ()


class Stretch(NamedTuple):
    """Rows `start` to `stop` (excluded). In an event, the two are equal."""

    start: int
    stop: int
    label: str = ""


@dataclass(frozen=True)
class Marks:
    """What people have said about one recording. All other time is unknown, not background.

    Attributes:
        examples: Actions or events, with their labels.
        background: Time without any.
        rejected: Places that do not have that label.
        reserved: Time in which nothing may be found, and from which nothing is learned.
        finished: Whether all that is not an example or reserved is background.
    """

    examples: Sequence[Stretch] = ()
    background: Sequence[Stretch] = ()
    rejected: Sequence[Stretch] = ()
    reserved: Sequence[Stretch] = ()
    finished: bool = False


NO_MARKS: Final = Marks()


class Find(NamedTuple):
    """A suggested action or event, with the chance from 0 to 1 that it is right.

    A `weak` one would cost more work than it saves. It only serves the search for missed actions.
    """

    start: int
    stop: int
    label: str
    confidence: float
    weak: bool = False


@dataclass(frozen=True)
class Quality:
    """How well a finder did on examples that were left out of its training.

    Attributes:
        sentence: The same for the user, with the labels that are alike or need another example.
        found: The share of those examples that were found. None if too few could be left out.
    """

    sentence: str
    found: float | None = None


class TrainedFinder(Protocol):
    """What a finder has learned. It names no person, recording or marker."""

    @property
    def name(self) -> str:
        """The finder's name in `FINDERS`."""

    @property
    def labels(self) -> Sequence[str]:
        """The labels that it can find."""

    @property
    def instants(self) -> bool:
        """Whether it finds events, and not actions."""

    @property
    def quality(self) -> Quality:
        """How well it did in its own study."""

    def find(self, source: Source, marks: Marks = NO_MARKS) -> list[Find]:
        """Return the finds in the unknown time of any recording, in time order, weak ones too.

        Raises `MovelabError` if the recording lacks the parts of the body that are needed.
        """

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Return all that was learned, as plain arrays."""


class Learned(NamedTuple):
    """A trained finder, and its finds in each source."""

    model: TrainedFinder
    finds: list[list[Find]]
