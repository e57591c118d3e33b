"""Finding videos on the disk: by their recordings' names, and again after they have moved."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from movelab.core import ReadError, counted, natural_order
from movelab.formats import CLOSED_SUFFIXES, may_be_recording
from movelab.formats.video.video_names import is_video, plain_name, read_name, stems_of
from movelab.project.editing.draft import Draft
from movelab.project.editing.study import Study
from movelab.project.recordings.file_search import likeness
from movelab.project.recordings.videos import attach, video_path

_VIDEO_FOLDER = re.compile(r"videos?|movies?", re.IGNORECASE)


@dataclass
class FoundVideos:
    """What a search found. `unsolved` has a sentence for each video that could not be placed.

    Attributes:
        new: Each file to attach, after the id of its recording.
        moved: The new stored path by the id of a video.
    """

    new: list[tuple[int, Path]] = field(default_factory=list)
    moved: dict[int, str] = field(default_factory=dict)
    unsolved: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        """One sentence for the user."""
        moved = f", and relinked {len(self.moved)}" if self.moved else ""
        return f"Found {counted(len(self.new), 'new video')}{moved}."


def attach_by_name(
    draft: Draft, recordings: Collection[int], given: Iterable[Path] = ()
) -> FoundVideos:
    """Attach the videos beside recordings that were just added, and those among `given` files."""
    study = replace(draft.base, recordings=draft.recordings, videos=draft.videos)
    found = search_by_name(study, filter(is_video, given), recordings)
    apply_found(draft, found)
    return found


def search_by_name(
    study: Study, places: Iterable[Path] = (), recordings: Collection[int] | None = None
) -> FoundVideos:
    """Return the videos that are named after a recording, and not yet attached to it.

    It looks in the files and folders of `places`, and beside these `recordings` (default: all).
    """
    files = {key: study.file(key) for key in study.recordings}
    wanted = files.keys() if recordings is None else set(recordings)
    by_stem = defaultdict(list)
    for key, file in files.items():
        for stem in stems_of(file):
            by_stem[stem].append(key)
    near = _folders_near({files[key].parent for key in wanted})
    given, nearby = set(_videos_in(places)), _files_in(near)
    attached = defaultdict(set)
    for video in study.videos.values():
        attached[video_path(study, video)].add(video.recording)
    # Recordings outside the project count too: walk_side.avi may be the video of walk_side.c3d.
    videos = sorted(filter(is_video, given | nearby), key=lambda f: natural_order(f.as_posix()))
    others = filter(_is_recording, nearby if videos else ())
    stems = by_stem.keys() | {plain_name(file.stem) for file in others}
    found = FoundVideos()
    for file in videos:
        if (name := read_name(file, stems)) is None or name.stem not in by_stem:
            if file in given and file not in attached:
                found.unsolved.append(f"{file.name}: it is not named after any recording.")
            continue
        # Several exports of one capture lie in one folder, and share its videos.
        nearest = _nearest(file, [files[key] for key in by_stem[name.stem]])
        owners = [key for key in by_stem[name.stem] if files[key] in nearest]
        if not owners and file not in attached:
            found.unsolved.append(f"{file.name}: several recordings have this name.")
        found.new += [
            (key, file)
            for key in owners
            if key not in attached.get(file, ())
            if file in given or (key in wanted and file.parent in near[files[key].parent])
        ]
    return found


def search_moved(study: Study, places: Iterable[Path] = ()) -> FoundVideos:
    """Return where the missing videos are now, among these places and beside their recordings.

    A video is known by its name and size. Of several such files, its folders' names decide.
    """
    paths = {key: video_path(study, video) for key, video in study.videos.items()}
    missing = {key: path for key, path in paths.items() if not path.is_file()}
    found = FoundVideos()
    if not missing:
        return found
    homes = {study.file(study.videos[key].recording).parent for key in missing}
    nearby = _files_in(_folders_near(homes))
    there, lost = defaultdict(list), defaultdict(set)
    for file in {*_videos_in(places), *filter(is_video, nearby)} - set(paths.values()):
        with suppress(OSError):
            there[plain_name(file.name), file.stat().st_size].append(file)
    for key, path in missing.items():
        lost[plain_name(path.name), study.videos[key].size].add(path)
    for key, path in missing.items():
        alike = plain_name(path.name), study.videos[key].size
        best = _nearest(path, there[alike])
        if best and _nearest(best[0], lost[alike]) == [path]:
            found.moved[key] = study.relative(best[0])
        else:
            found.unsolved.append(f"{path.name}: this video was not found. Its offset is kept.")
    return found


def search_all(study: Study, places: Collection[Path] = ()) -> FoundVideos:
    """Return the videos that have moved, together with the new ones."""
    found = search_moved(study, places)
    moved = {key: study.videos[key]._replace(path=path) for key, path in found.moved.items()}
    named = search_by_name(replace(study, videos={**study.videos, **moved}), places)
    return FoundVideos(named.new, found.moved, found.unsolved + named.unsolved)


def apply_found(draft: Draft, found: FoundVideos) -> None:
    """Store what a search found. A video that cannot be attached goes to `found.unsolved`."""
    for key in found.moved.keys() & draft.videos.keys():
        draft.videos[key] = draft.videos[key]._replace(path=found.moved[key])
    for recording, file in [one for one in found.new if one[0] in draft.recordings]:
        try:
            attach(draft, recording, file)
        except ReadError as error:
            found.new.remove((recording, file))
            found.unsolved.append(str(error))


def _nearest(path: Path, files: Collection[Path]) -> list[Path]:
    """Return the files of the folder that is most like the path's, or none if two are as alike."""
    scores = {file.parent: likeness(file.parent, path.parent) for file in files}
    highest = max(scores.values(), default=None)
    best = [folder for folder, score in scores.items() if score == highest]
    return [file for file in files if [file.parent] == best]


def _folders_near(folders: set[Path]) -> dict[Path, set[Path]]:
    """Return for each folder: itself, and the folders named `videos` inside it or next to it."""
    inside = {
        folder: [one for one in _listed(folder) if _VIDEO_FOLDER.fullmatch(one.name)]
        for folder in folders | {folder.parent for folder in folders}
    }
    return {folder: {folder, *inside[folder], *inside[folder.parent]} for folder in folders}


def _files_in(near: Mapping[Path, set[Path]]) -> set[Path]:
    return {file for folder in set[Path]().union(*near.values()) for file in _listed(folder)}


def _listed(folder: Path) -> list[Path]:
    with suppress(OSError):
        return [path for path in folder.iterdir() if not path.name.startswith(".")]
    return []


def _videos_in(places: Iterable[Path]) -> Iterator[Path]:
    for place in map(Path.resolve, places):
        files = place.rglob("[!.]*") if place.is_dir() else [place]
        yield from filter(is_video, files)


def _is_recording(file: Path) -> bool:
    return file.suffix.lower() in CLOSED_SUFFIXES or may_be_recording(file)
