"""A simulated study to try things on. Nobody was recorded: it all follows from a seed."""

from movelab.demo.performance import REST
from movelab.demo.repertoire import GESTURES, THROW_PHASES
from movelab.demo.study import Take, simulate, simulate_take, write_study, write_take

__all__ = [
    "GESTURES",
    "REST",
    "THROW_PHASES",
    "Take",
    "simulate",
    "simulate_take",
    "write_study",
    "write_take",
]
