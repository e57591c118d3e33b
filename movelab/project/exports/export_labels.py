"""The exports that hold labels: the segment table, and one file a recording for other tools."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from movelab.core import ExportError, Progress, ReadError
from movelab.core.person_ids import is_person_id
from movelab.formats.labels import write_csv
from movelab.formats.labels.c3d_events import write_c3d_events
from movelab.formats.labels.dfki import write_dfki
from movelab.formats.labels.elan.eaf_writer import write_eaf
from movelab.formats.labels.file_names import file_stems
from movelab.formats.labels.listing import LinkedVideo, Listing
from movelab.formats.labels.segment_table import HEADER, table_rows
from movelab.formats.labels.xlsx import write_xlsx
from movelab.formats.recordings.c3d.c3d_writer import write_c3d
from movelab.kinematics.body.name_prefixes import split_owners
from movelab.project.editing.study import Study
from movelab.project.exports.selection import Selection, has_label
from movelab.project.recordings.summing_up import summed_up
from movelab.project.recordings.videos import video_path
from movelab.project.storage.cache import content_hash, file_hash


def write_table(selection: Selection, path: Path, progress: Progress, *, workbook: bool) -> None:
    """Write the segment table as CSV or as an Excel workbook."""
    rows = table_rows((one for _, one in selection.each(progress)), with_fingerprints=True)
    (write_xlsx if workbook else write_csv)(path, HEADER, rows)


def write_dfki_files(selection: Selection, folder: Path, progress: Progress) -> None:
    """Write one DFKI segment JSON for each recording."""
    for _, listing, path in _files(selection, folder, progress, ".json"):
        write_dfki(path, listing)


def write_eaf_files(selection: Selection, folder: Path, progress: Progress) -> None:
    """Write one ELAN file for each recording, linked to the recording's videos."""
    study, final_folder = selection.study, selection.folder.resolve()
    videos = defaultdict(list)
    for video in sorted(study.videos.values()):
        file = video_path(study, video)
        same_drive = file.anchor == final_folder.anchor
        relative = Path(os.path.relpath(file, final_folder)).as_posix() if same_drive else ""
        videos[video.recording].append(LinkedVideo(file, relative, video.offset))
    unlinked = []
    for key, listing, path in _files(selection, folder, progress, ".eaf"):
        unlinked += write_eaf(path, listing, videos[key])
    why = "Not linked, because ELAN cannot show the labels that lie before this video starts."
    selection.notes.extend(summed_up(((video.name, why) for video in unlinked), "video"))


def write_c3d_files(selection: Selection, folder: Path, progress: Progress) -> None:
    """Write a C3D copy of each recording that has labels, with the segments as events."""
    study = selection.study
    for key, listing, path in _files(selection.only(has_label), folder, progress, ".c3d"):
        recording, original = study.load(key, filled=False), study.file(key)
        people = _named_prefixes(study, key)
        if original.suffix.lower() == ".c3d":
            _check_unchanged(study, key)
            write_c3d_events(path, original, listing, recording.events, people)
        else:
            points = folder / ".points"
            write_c3d(recording, points)
            write_c3d_events(path, points, listing, recording.events, people)
            points.unlink()


def _named_prefixes(study: Study, key: int) -> list[str]:
    """Return the prefixes of a recording's points, such as "Anna:", unless all are ids."""
    names, people = study.load(key).point_names, {body.person for body in study.bodies(key)}
    prefixes = {}
    for name, (_, rest) in zip(names, split_owners(tuple(names)), strict=True):
        prefix = name.removesuffix(rest)
        # In "Marker_1", nobody is named.
        if prefix.endswith(":") or (prefix and prefix[:-1] in people and not rest.isdecimal()):
            prefixes[prefix] = is_person_id(prefix[:-1])
    return [] if all(prefixes.values()) else list(prefixes)


def _files(
    selection: Selection, folder: Path, progress: Progress, suffix: str
) -> Iterator[tuple[int, Listing, Path]]:
    """Yield each recording's id, its segments, and the file to write them to."""
    if not selection.listings:
        raise ExportError("The project has no segments to export.")
    stems = file_stems(listing.name for listing in selection.listings.values())
    for stem, (key, listing) in zip(stems, selection.each(progress), strict=True):
        yield key, listing, folder / f"{stem}_segments{suffix}"


def _check_unchanged(study: Study, key: int) -> None:
    """The cache may outlive a file, and another file's frames would shift the events."""
    file = study.file(key)
    if not file.is_file() or content_hash(file) != file_hash(study.recordings[key].content_hash):
        raise ReadError(file, "The file is missing or has changed.", "Relink it first.")
