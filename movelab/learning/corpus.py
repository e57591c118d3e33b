"""The segments of a study, with all that can be worked out before any label is given."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from movelab.core import Floats, Mask, Progress, Recording, Segment, silent
from movelab.kinematics import Body, find_body, paper_channels, pose
from movelab.learning.classifiers import find_classifier
from movelab.learning.interface import Training
from movelab.learning.resampling import resampled


@dataclass(frozen=True)
class Suggestions:
    """One entry a segment. `unfamiliar` marks those unlike everything labelled."""

    labels: list[str | None]
    confidence: Floats
    unfamiliar: Mask


class Corpus:
    def __init__(
        self,
        pairs: Iterable[tuple[Recording, Segment]],
        *,
        bodies: Mapping[Recording, Body] | None = None,
        keys: Sequence[str] | None = None,
        previous: Corpus | None = None,
        progress: Progress = silent,
    ) -> None:
        pairs = list(pairs)
        self.subjects = [recording.subject for recording, _ in pairs]
        rows: dict[Recording, list[int]] = {}
        for index, (recording, _) in enumerate(pairs):
            rows.setdefault(recording, []).append(index)
        columns: dict[str, Floats] = {}
        for done, (recording, own) in enumerate(rows.items()):
            progress(done / len(rows), "Describing movements")
            body = (bodies or {}).get(recording) or find_body(recording)
            starts, stops = np.array([(pairs[i][1].start, pairs[i][1].stop) for i in own]).T
            for name, values in paper_channels(pose(recording, body)).items():
                part = resampled(values.reshape(len(values), -1), starts, stops, 25)
                for k in range(part.shape[2]):
                    full = name if values.ndim == 1 else f"{name}_{k}"
                    if full not in columns:
                        columns[full] = np.full((len(pairs), 25), np.nan, np.float32)
                    columns[full][own] = part[..., k]
        self.paper_channel_names = list(columns) or ["none"]
        self.paper_features = np.stack(
            list(columns.values()) or [np.zeros((len(pairs), 25), np.float32)], axis=2
        )
        self._link()

    def _link(self) -> None:
        from scipy import sparse
        from sklearn.neighbors import kneighbors_graph
        from sklearn.utils.extmath import randomized_svd

        if len(self) < 2:
            self.embedding = np.zeros((len(self), 1), np.float32)
            self.links = sparse.eye(len(self))
            return
        x = np.nan_to_num(self.paper_features)
        x = ((x - x.mean((0, 1))) / (x.std((0, 1)) + 1e-6)).reshape(len(x), -1)
        u, s, _ = randomized_svd(x, 64, random_state=0)
        self.embedding = (u * s).astype(np.float32)
        links = kneighbors_graph(self.embedding, min(7, len(self) - 1))
        links = links + links.T
        scale = sparse.diags(np.asarray(links.sum(1)).ravel() ** -0.5)
        self.links = scale @ links @ scale

    def __len__(self) -> int:
        return len(self.subjects)

    def save(self, path: str | PathLike[str]) -> None:
        with Path(path).open("wb") as file:
            np.savez(
                file,
                features=self.paper_features,
                names=self.paper_channel_names,
                subjects=[s or "" for s in self.subjects],
            )

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Corpus:
        corpus = cls.__new__(cls)
        with np.load(path) as saved:
            corpus.paper_features = saved["features"]
            corpus.paper_channel_names = saved["names"].tolist()
            corpus.subjects = [s or None for s in saved["subjects"].tolist()]
        corpus._link()
        return corpus

    def suggest(
        self,
        labels: Mapping[int, str],
        classifier: str = "graph",
        *,
        parameters: Mapping[str, int] | None = None,
        seed: int = 0,
        progress: Progress = silent,
    ) -> Suggestions:
        chosen = find_classifier(classifier)
        settings = chosen.settings(parameters)
        if not labels:
            return Suggestions([None] * len(self), np.zeros(len(self)), np.ones(len(self), bool))
        names = sorted(set(labels.values()))
        examples = {index: names.index(label) for index, label in labels.items()}
        model = chosen.train(self, Training(examples, settings, seed, progress=progress))
        classes, confidence = model.predict(np.arange(len(self)))
        classes[list(examples)], confidence[list(examples)] = list(examples.values()), 1
        return Suggestions([names[c] for c in classes], confidence, confidence < 0.2)

    def next_to_label(self, labels: Mapping[int, str], skip: Collection[int] = ()) -> int:
        confidence = self.suggest(labels).confidence
        confidence[[*labels, *skip]] = np.inf
        return int(confidence.argmin())

    def nearest_labelled(self, index: int, labels: Mapping[int, str], count: int = 3) -> list[int]:
        others = [other for other in labels if other != index]
        distance = np.linalg.norm(self.embedding[others] - self.embedding[index], axis=1)
        return [others[i] for i in distance.argsort()[:count]]

    def contradictions(self, labels: Mapping[int, str]) -> list[tuple[int, str]]:
        found = []
        for index, label in labels.items():
            said = [labels[i] for i in self.nearest_labelled(index, labels)]
            if len(said) == 3 and len(set(said)) == 1 and said[0] != label:
                found.append((index, said[0]))
        return found
