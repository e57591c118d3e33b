"""The outcomes so far, kept on disk so that a cancelled evaluation can resume."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

import numpy as np

from movelab import __version__
from movelab.learning.corpus import Corpus
from movelab.learning.evaluation.results import Outcome, Trial
from movelab.learning.evaluation.saved_form import from_plain, to_plain
from movelab.learning.evaluation.splits import Splitter


class Checkpoint:
    """A file with one line per trial. Its name is a hash of the data, the labels and the seed.

    It only saves time, so a line or a file that cannot be read or written is ignored.
    """

    def __init__(self, folder: Path | None, corpus: Corpus, splitter: Splitter) -> None:
        self._path = folder and Path(folder, f"{_fingerprint(corpus, splitter)}.trials")
        self.outcomes: dict[Trial, Outcome] = {}
        if self._path:
            with suppress(OSError), self._path.open("rb") as file:
                for line in file:
                    with suppress(ValueError, TypeError, KeyError):
                        self.outcomes |= from_plain(json.loads(line))

    def add(self, trial: Trial, outcome: Outcome) -> None:
        """Save a trial's outcome."""
        self.outcomes[trial] = outcome
        if self._path:
            with suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with self._path.open("a", encoding="ascii") as file:
                    # The line break comes first, in case a crash cut the last line short.
                    file.write("\n" + json.dumps(to_plain({trial: outcome})))


def _fingerprint(corpus: Corpus, splitter: Splitter) -> str:
    digest = hashlib.sha256(json.dumps([__version__, splitter.seed, corpus.subjects]).encode())
    for array in (splitter.truth, corpus.paper_features, corpus.embedding):
        digest.update(str(array.shape).encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:32]
