"""The `video` command."""

from pathlib import Path

from movelab.cli.command import PROJECT, command, flag, one_of, option, path
from movelab.cli.terminal import complain, say
from movelab.core import MovelabError
from movelab.project import Project
from movelab.project.front_end import OFFSET_WORDS, VideoInfo


@command(
    PROJECT,
    path(
        "places",
        "videos to attach by their names, or one video for --recording",
        nargs="*",
        metavar="FILE_OR_FOLDER",
    ),
    flag("--find", "look for videos beside the recordings"),
    option("--recording", "the recording that the other options concern", metavar="NAME"),
    option("--camera", "one of its videos, or a name for a new one", metavar="NAME"),
    one_of(
        option("--offset", "the time in the video at row 0", type=float, metavar="SECONDS"),
        option(
            "--moment",
            "set the offset from one moment's time in both, in seconds",
            type=float,
            nargs=2,
            metavar=("IN_RECORDING", "IN_VIDEO"),
        ),
        flag("--remove", "take the video out of the project"),
    ),
)
def run_video(
    project: Project,
    places: list[Path],
    find: bool,
    recording: str | None,
    camera: str | None,
    offset: float | None,
    moment: list[float] | None,
    remove: bool,
) -> int:
    """Attach, change or remove videos, and then list them."""
    offset, unsolved = moment[1] - moment[0] if moment else offset, []
    if recording is None:
        if offset is not None or remove or camera:
            raise MovelabError("Say which recording is meant, with --recording.")
        if find or places:
            found = project.find_videos(*places)
            say(found.summary)
            unsolved = found.unsolved
    elif find or len(places) > (0 if remove else 1):
        raise MovelabError("With --recording, attach one file, or name a video with --camera.")
    elif places:
        project.attach_video(recording, places[0], camera=camera, offset=offset)
    elif remove:
        project.remove_video(recording, camera)
    elif offset is not None:
        project.set_video_offset(recording, offset, camera)
    say("\n".join(map(_line, project.videos(recording))) or "There are no videos.")
    return complain(unsolved)


def _line(video: VideoInfo) -> str:
    offset = f"offset {video.offset:.3f} s ({OFFSET_WORDS[video.offset_from]})"
    missing = "" if video.path.exists() else " (missing)"
    return f"{video.recording}, {video.camera}: {offset}, {video.path}{missing}"
