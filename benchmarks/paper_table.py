"""The paper's experiments on UTD-MHAD and the pick-and-place recordings, beside its own figures.

    python -m benchmarks.paper_table DATA_FOLDER [--preset full] [--reports OUT_FOLDER]

The folder holds movements/utd_mhad.npz (Chen, Jafari and Kehtarnavaz, 2015) and pick_and_place/
(Gutzeit, dfki-ric/vMCI_segmentation). The paper's own recordings are other ones.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import movelab
from movelab import Recording, Segment
from movelab.learning.evaluation import Evaluation, evaluate, write_report
from movelab.learning.evaluation.presets import PRESETS
from movelab.learning.evaluation.results import Score, in_words

Labelled = Iterator[tuple[Recording, Segment, str]]

# As Gutzeit (2021) reports them.
PAPER = """\
| Paper, 11 gestures | `knn` | k = 1 | | | 67% | | under 50% |
| | `hmm` | states = 5 | | | under 60% | | under 50% |
| | `lstm` | cells = 50 | | | 68% | | about 90% |
| Paper, stick throws | `knn` | k = 1 | | | 88% | | over 80% |
| | `hmm` | states = 2 | | | 70% | | |
| | `lstm` | cells = 25 | | | 94% | | over 80% |"""


def utd_mhad(data: Path) -> Labelled:
    with np.load(data / "movements" / "utd_mhad.npz") as archive:
        stored = dict(archive)
    parts = np.split(stored["positions"], stored["offsets"][1:-1])
    recordings = [
        Recording(part, stored["point_names"], stored["rate"], subject=str(subject))
        for part, subject in zip(parts, stored["subject"], strict=True)
    ]
    columns = (stored[f"seg_{key}"].tolist() for key in ("recording", "start", "stop", "label"))
    for number, start, stop, label in zip(*columns, strict=True):
        yield recordings[number], Segment(start, stop), label


def pick_and_place(data: Path) -> Labelled:
    """The whole movements, without the rests and the parts marked inside some."""
    for path in sorted((data / "pick_and_place").glob("*.tsv")):
        recording = movelab.read(path)
        recording.subject = path.stem.partition("_")[0]
        for row in json.loads(path.with_name(f"{path.stem}_manually_segmented.json").read_bytes()):
            if row["label"] != "idle" and not row["label"].endswith("_part"):
                start, stop = (
                    row[f"{end} index"] - recording.first_frame for end in ("start", "end")
                )
                yield recording, Segment(start, stop), row["label"]


def cell(score: Score | None) -> str:
    return f"{score.accuracy:.0%} ± {100 * score.deviation:.0f}" if score else ""


def rows(title: str, found: Evaluation) -> Iterator[str]:
    for name, curve in found.curves.items():
        size, person = list(found.new_person[name].items())[-1]
        cells = (
            title,
            f"`{name}`",
            in_words(found.chosen[name]),
            *(cell(curve.get(labels)) for labels in (1, 3, 10)),
            f"{found.cross_validated(name):.1%}",
            f"{cell(person)} (at {size})",
        )
        yield f"| {' | '.join(cells)} |"
        title = ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--preset", choices=PRESETS, default="quick")
    parser.add_argument("--reports", type=Path, help="write each report here, and resume from here")
    options = parser.parse_args()
    print("| Data | Classifier | Chosen | 1 per class | 3 | 10 | Cross-validation | New person |")
    print("|---" * 8 + "|")
    print(PAPER)
    remarks = [
        "\nMean ± standard deviation over draws. New person: at so many labels per class from each "
        "other person. The paper's data are other recordings."
    ]
    for title, load in (("UTD-MHAD", utd_mhad), ("Pick and place", pick_and_place)):
        recordings, segments, labels = zip(*load(options.data), strict=True)
        corpus = movelab.Corpus(zip(recordings, segments, strict=True))
        folder = options.reports and options.reports / load.__name__
        found = evaluate(corpus, dict(enumerate(labels)), preset=options.preset, checkpoint=folder)
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            write_report(found, folder)
        print("\n".join(rows(title, found)), flush=True)
        times = ", ".join(
            f"{name} {1000 * curve[max(curve)].train_seconds:.0f} ms"
            for name, curve in found.curves.items()
        )
        remarks += [
            f"\n{title}",
            found.verdict,
            *found.notes,
            f"Training at the most labels: {times}",
        ]
    print("\n".join(remarks))


if __name__ == "__main__":
    main()
