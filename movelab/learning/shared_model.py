"""The model that one study passes on to another, and its file.

The model of actions or events is the trained finder. That of blocks holds labelled segments, since
the default classifier learns from them together with the new study's own. The file is a NumPy
`.npz` archive: plain arrays, and one of them holds JSON. Reading it runs no code.
"""

import io
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from movelab.core import Floats, MovelabError, ReadError
from movelab.kinematics.features.details import STAGES
from movelab.learning.descriptions import Descriptions, NamedChannels
from movelab.learning.finder import finder_table
from movelab.learning.finder.finder_types import TrainedFinder
from movelab.learning.places import BorrowedSegments, SegmentPlaces
from movelab.learning.resampling import STEPS
from movelab.learning.segment_motion import MOVING, VECTORS

MODEL_SUFFIX: Final = ".movelab-model"
MOST_EXAMPLES: Final = 2000
"""A model holds at most this many labelled segments. More would add size but no accuracy."""
ASK_FOR_PERSON: Final = "?"
"""A model's `person` if the followed one had different places in the files."""

_FORMAT: Final = "movelab model"
# Raise this whenever the meaning of an array changes, such as the order of `VECTORS`.
_VERSION: Final = 2
_FINDER = "finder."  # The start of the names of a finder's arrays.
_MOST_BYTES = 200_000_000
_EXPORT_AGAIN = "Export it again from the project that it came from."


@dataclass(frozen=True)
class FinderModel:
    """What a track of actions or events has learned. See `SharedModel` for the attributes."""

    classes: list[str]
    finder: TrainedFinder
    driver: str
    cutting: str
    person: str = ""


@dataclass(frozen=True)
class SharedModel:
    """What a track of blocks has learned. It names no person, recording or file.

    Attributes:
        classes: The names of the track's labels, in order.
        examples: Labelled segments. Their people and recordings are only numbers.
        labels: The label of each example.
        overlaps: (examples,) how well the automatic cuts match each; see `best_overlaps`.
        driver, cutting: How the track is cut, as the project stores it.
        learned_borders: Whether the segments are whole actions, as in a model of format 1.
        person: The number of the chosen one of several people in a file, or "" if none was chosen.
    """

    classes: list[str]
    examples: BorrowedSegments
    labels: list[str]
    overlaps: Floats
    driver: str
    cutting: str
    learned_borders: bool
    person: str = ""

    def missing_parts(self, roles: Collection[str]) -> list[str]:
        """Return the parts of the body that these roles lack, if most of the movement is in them.

        The list is empty if the model suits recordings with these roles. Sides do not matter.
        """
        present = {role.rpartition("_")[2].replace("wrist", "hand") for role in roles}
        parts = np.array([VECTORS[index].rpartition("_")[2] for index in MOVING[:-1]])
        joints = self.examples.described.motion[:, :, MOVING[:-1]].astype(np.float32)
        movement = np.nansum(joints.std(axis=1) ** 2, axis=(0, 2))
        lacking = ~np.isin(parts, list(present))
        if movement[lacking].sum() <= 0.75 * movement.sum():
            return []
        return list(dict.fromkeys(parts[lacking & (movement > 0.1 * movement.max())].tolist()))


def pack_finder(finder: TrainedFinder) -> bytes:
    """Return a trained finder as the bytes that a project stores."""
    file = io.BytesIO()
    arrays: dict[str, Any] = finder.to_arrays()
    np.savez(file, **arrays)
    return file.getvalue()


def unpack_finder(packed: bytes) -> TrainedFinder:
    """Return the finder that `pack_finder` stored."""
    with np.lib.npyio.NpzFile(io.BytesIO(packed), allow_pickle=False) as archive:
        return finder_table.restore(dict(archive))


def write_model(path: Path, model: SharedModel | FinderModel) -> None:
    """Write a model to a file."""
    about: dict[str, Any]
    arrays: dict[str, Any]
    if isinstance(model, FinderModel):
        about, arrays = {}, {_FINDER + k: v for k, v in model.finder.to_arrays().items()}
    else:
        about, arrays = _segment_arrays(model)
    about |= {"format": _FORMAT, "version": _VERSION, "classes": model.classes}
    about |= {"driver": model.driver, "cutting": model.cutting, "person": model.person}
    with path.open("wb") as file:
        np.savez_compressed(
            file, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays
        )


def _segment_arrays(model: SharedModel) -> tuple[dict[str, Any], dict[str, Any]]:
    places, described = model.examples.places, model.examples.described
    about = {
        "labels": model.labels,
        "learned_borders": model.learned_borders,
        "paper": described.paper.names,
        "details": described.details.names,
    }
    arrays: dict[str, Any] = {
        "people": np.array([int(name or 0) for name in places.subjects], int),
        "recordings": places.recordings,
        "previous": places.previous,
        "overlaps": model.overlaps,
        "seconds": described.seconds,
        "motion": described.motion,
        "paper": described.paper.values.clip(-6e4, 6e4).astype(np.float16),
        "details": described.details.values,
    }
    return about, arrays


def read_model(path: Path) -> SharedModel | FinderModel:
    """Return the model in a file. Raises `ReadError` if it is missing, damaged or too new."""
    if not path.is_file():
        raise ReadError(path, "The model is missing.", "Choose it again.")
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            if archive.zip is None or sum(i.file_size for i in archive.zip.filelist) > _MOST_BYTES:
                raise ValueError("it is far larger than any model")
            about = json.loads(archive["about"].tobytes())
            if about["format"] == _FORMAT and about["version"] > _VERSION:
                cause = f"The model is of format {about['version']}, from a newer movelab."
                raise ReadError(path, cause, "Update movelab to use it.")
            return _checked_model(about, dict(archive))
    except MovelabError:  # Such as that torch is missing.
        raise
    except PermissionError as error:
        raise ReadError(path, "The model cannot be opened.", "Check its permissions.") from error
    except Exception as error:  # A damaged zip file or array header fails in many ways.
        cause = "The file is damaged, or is not a movelab model."
        raise ReadError(path, cause, _EXPORT_AGAIN) from error


def _checked_model(
    about: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> SharedModel | FinderModel:
    """Return the model. Raises ValueError or KeyError unless all its parts fit together."""
    if about["format"] != _FORMAT or about["version"] not in (1, _VERSION):
        raise ValueError("its format is unknown")
    finder = {k.removeprefix(_FINDER): v for k, v in arrays.items() if k.startswith(_FINDER)}
    keys = ("classes",) if finder else ("classes", "labels", "paper", "details")
    lists = [about[key] for key in keys]
    driver, cutting, person = about["driver"], about["cutting"], about.get("person", "")
    texts = [driver, cutting, person, *(text for one in lists for text in one)]
    if not all(isinstance(one, list) for one in lists) or {type(text) for text in texts} != {str}:
        raise ValueError("its names are not text")
    if finder:
        return FinderModel(about["classes"], finder_table.restore(finder), driver, cutting, person)
    if not 0 < (count := len(about["labels"])) <= MOST_EXAMPLES:
        raise ValueError(f"it has {count} examples")

    def array(name: str, kind: type[np.generic], *shape: int) -> Any:
        values = arrays[name].astype(kind, casting="same_kind")
        if values.shape != (count, *shape) or np.isinf(values).any():
            raise ValueError(f"its array “{name}” is wrong")
        return values

    seconds, previous = array("seconds", np.float32), array("previous", np.int64)
    if not ((seconds > 0) & (previous >= -1) & (previous < count)).all():
        raise ValueError("its times are wrong")
    subjects = [str(number) if number else None for number in array("people", np.int64)]
    recordings = np.unique(array("recordings", np.int64), return_inverse=True)[1]
    paper, details = (
        NamedChannels(about[name], array(name, np.float32, steps, len(about[name])))
        for name, steps in (("paper", STEPS), ("details", STAGES))
    )
    motion = array("motion", np.float16, STEPS, len(VECTORS), 3)
    # A joint is there at every step or at none.
    if (np.isnan(motion) != np.isnan(motion[:, :1])).any():
        raise ValueError("its movements have gaps")
    examples = BorrowedSegments(
        SegmentPlaces(subjects, recordings, np.zeros(count, int), previous),
        Descriptions(motion, seconds, paper, details),
    )
    learned, overlaps = bool(about["learned_borders"]), array("overlaps", np.float32)
    return SharedModel(
        about["classes"], examples, about["labels"], overlaps, driver, cutting, learned, person
    )
