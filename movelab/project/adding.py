"""Finding recordings in files and folders, and reading them into rows for a project."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from movelab.core import Progress, ReadError, part_of, silent
from movelab.formats import CLOSED_SUFFIXES, RECORDING_SUFFIXES
from movelab.kinematics import marker_set
from movelab.project import cache
from movelab.project.alignment import anchors
from movelab.project.people import guess_people
from movelab.project.records import Source
from movelab.project.study import Study

_FILLED_WORTH_SAYING = 0.02
_MISSING_WORTH_SAYING = 0.01


@dataclass
class Added:
    """What came of adding files. `recordings` are the new ones' ids."""

    recordings: list[int] = field(default_factory=list)
    failed: list[ReadError] = field(default_factory=list)
    known: list[Path] = field(default_factory=list)
    label_files: list[Path] = field(default_factory=list)


def recording_files(paths: Iterable[Path]) -> list[Path]:
    """The files given, and the recordings anywhere in the folders given."""
    found = (file for path in paths for file in (_in_folder(path) if path.is_dir() else [path]))
    return list(dict.fromkeys(file.resolve() for file in found))


def _in_folder(folder: Path) -> Iterator[Path]:
    files = sorted(
        file
        for file in folder.rglob("*")
        # Hidden files, and the lock files of spreadsheets, only look like recordings.
        if not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
        and file.is_file()
    )
    exported = {file.stem for file in files if file.suffix.lower() in RECORDING_SUFFIXES}
    for file in files:
        suffix = file.suffix.lower()
        if suffix in RECORDING_SUFFIXES or (
            suffix in CLOSED_SUFFIXES and file.stem not in exported
        ):
            yield file


def hash_of(path: Path) -> str:
    try:
        return cache.content_hash(path)
    except OSError as error:
        cause = f"The file cannot be opened ({error.strerror})."
        raise ReadError(path, cause, "Check its name, and that you may read it.") from error


def describe(study: Study, key: int, path: Path, progress: Progress = silent) -> Source:
    """Read a file into the cache, and return its row."""
    content_hash = hash_of(path)
    recording = cache.load(path, content_hash, progress)
    warnings = [*recording.warnings, *_gap_warnings(path, content_hash)]
    return Source(
        id=key,
        path=study.relative(path),
        content_hash=content_hash,
        subject=None,
        frames=recording.frames,
        rate=recording.rate,
        first_frame=recording.first_frame,
        frame_step=recording.frame_step,
        marker_set=marker_set(recording),
        anchors=json.dumps(anchors(recording, cache.body(path, content_hash, None).hand)),
        warnings="\n".join(warnings),
    )


def read_new(study: Study, files: list[Path], progress: Progress) -> tuple[list[Source], Added]:
    """Rows, under provisional negative ids, for the files that the project does not have yet."""
    outcome = Added()
    hashes = {source.content_hash for source in study.sources.values()}
    paths = {study.file(key) for key in study.sources}
    new: dict[Path, Source] = {}
    for done, path in enumerate(files):
        progress(done / len(files), f"Reading {path.name}")
        try:
            if hash_of(path) in hashes:
                outcome.known.append(path)
                continue
            if path in paths:
                cause = "The file has changed since it was added."
                raise ReadError(path, cause, "Relink it to carry its labels over.")
            stage = part_of(progress, done / len(files), (done + 1) / len(files))
            new[path] = describe(study, -1 - len(new), path, stage)
            hashes.add(new[path].content_hash)
        except ReadError as error:
            outcome.failed.append(error)
    known_people = {source.subject for source in study.sources.values() if source.subject}
    people = guess_people(list(new), known_people)
    rows = [row._replace(subject=name) for row, name in zip(new.values(), people, strict=True)]
    return rows, outcome


def _gap_warnings(path: Path, content_hash: str) -> Iterator[str]:
    filled, missing = cache.gap_shares(path, content_hash)
    if filled > _FILLED_WORTH_SAYING:
        yield f"{filled:.0%} of the samples were hidden, and have been filled in."
    gappy = sorted(
        (n for n in missing if missing[n] > _MISSING_WORTH_SAYING), key=missing.__getitem__
    )
    if gappy:
        worst = ", ".join(f"{name} ({missing[name]:.0%})" for name in gappy[:-4:-1])
        more = f" and {len(gappy) - 3} more" if len(gappy) > 3 else ""
        yield f"Missing for too long to fill in: {worst}{more}."
