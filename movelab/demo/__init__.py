"""Two simulated studies, for the demo, the tests and the benchmarks. Nobody was recorded.

In the arm study people throw and make gestures. In the action study they walk, sit down and so on.
The `repertoire` modules hold poses, the `performance` modules put them in time, `skeleton` turns
them into bones, and `sensors` into recordings.
"""

from movelab.demo.body_repertoire import ACTIONS
from movelab.demo.performance import REST
from movelab.demo.repertoire import GESTURES, THROW_PHASES
from movelab.demo.simulated_study import (
    SimulatedRecording,
    simulate,
    simulate_actions,
    simulate_recording,
    write_recording,
    write_study,
)
