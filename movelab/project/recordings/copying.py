"""A copy of a project in another place, which finds the same recordings."""

from contextlib import closing
from pathlib import Path

from movelab.core import ProjectError
from movelab.project.editing.store import Store
from movelab.project.storage.database import checked_path, write_copy


def save_copy(store: Store, path: Path) -> None:
    """Write a copy that finds the same files from its own folder. It never replaces a file."""
    target, study = checked_path(path), store.refresh()
    if target.exists():
        raise ProjectError(f"{target.name} exists already. Choose another name for the copy.")
    write_copy(store.connection, target)
    with closing(Store(target)) as copy, copy.edit("Move the project") as draft:

        def moved(relative: str) -> str:
            return draft.base.relative(study.resolve(relative))

        for key, stored in draft.base.recordings.items():
            draft.recordings[key] = stored._replace(path=moved(stored.path))
        for key, video in draft.base.videos.items():
            draft.videos[key] = video._replace(path=moved(video.path))
        for key, track in draft.base.tracks.items():
            draft.tracks[key] = track._replace(teacher=track.teacher and moved(track.teacher))
