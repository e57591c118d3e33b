"""What a person can change about the cuts."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """The slider, and the habits that are learned from corrections. Zero is the default of each.

    Attributes:
        coarseness: From -1 (finer) to 1 (coarser).
        rest_speed: Doublings of the speed under which a movement has ended.
        rest_length: Doublings of the shortest pause that is a rest of its own.
        join_place: Where in a shorter pause the border lies: -1 at its start, 1 at its end.
        start_shift: Seconds added to the start of a movement that follows a rest.
        stop_shift: Seconds added to the stop of a movement that a rest follows.
        join_shift: Seconds added to a border between two movements.
    """

    coarseness: float = 0.0
    rest_speed: float = 0.0
    rest_length: float = 0.0
    join_place: float = 0.0
    start_shift: float = 0.0
    stop_shift: float = 0.0
    join_shift: float = 0.0


DEFAULTS = Settings()
