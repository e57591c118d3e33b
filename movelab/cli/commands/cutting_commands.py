"""The commands that fill a track with segments: `segment` and `events`."""

from typing import Any

from movelab.cli.command import PROJECT, TRACK, command, flag, option, section
from movelab.cli.info import track_size
from movelab.cli.terminal import complain, say, show_progress
from movelab.core import ProjectError
from movelab.kinematics import DRIVERS
from movelab.project import EVENTS, Project, Study, substitute_lines, summed_up_errors
from movelab.segmentation import METHODS, UNITS


@command(
    PROJECT,
    TRACK,
    option("--method", ", ".join(METHODS)),
    option("--unit", ", ".join(UNITS)),
    option("--coarseness", "from -1 (finer) to 1 (coarser)", type=float),
    option("--driver", f"{', '.join(DRIVERS)}, or a point's name"),
    option("--recording", "only this one; can be repeated", action="append"),
    flag("--learn", "find actions like your examples, or fit the cuts to your corrections"),
    section(
        "label each stretch from an event to the next one of a name, which may be the same",
        option("--between", nargs=2, metavar=("START", "STOP")),
        option("--label", metavar="NAME"),
    ),
)
def run_segment(
    project: Project,
    track: str | None,
    recording: list[str] | None,
    learn: bool,
    between: list[str] | None,
    label: str | None,
    **cutting: Any,
) -> int:
    """Label the stretches between events, find actions, or cut into blocks again."""
    chosen = [name for name, value in cutting.items() if value is not None]
    if between or label is not None:
        if between is None or label is None:
            raise ProjectError("Give both --between START STOP and --label NAME.")
        if extra := chosen + ["learn"] * learn:
            raise ProjectError(f"--between takes its borders from events. Leave out --{extra[0]}.")
        made = project.segment_between(
            between[0], between[1], label, recordings=recording, track=track, progress=show_progress
        )
        say(made.summary, *made.lines)
        return complain(summed_up_errors(made.unread))
    if learn and not (chosen or recording):
        if has_examples(project.study, track):
            report = project.retrain(track, progress=show_progress)
            say(report.sentence)
            return complain(summed_up_errors(report.unread))
        say("Finding actions needs labelled examples, so only the blocks can be fitted.")
    if learn:
        fit = project.fit_segmentation(track, show_progress)
        say(f"Agreement with your corrections: {fit.before:.0%} before, {fit.after:.0%} after.")
        cutting["settings"] = fit.settings
    unread = project.segment(**cutting, recordings=recording, track=track, progress=show_progress)
    say(f"The project has {track_size(project.study, track)}.")
    if cutting["driver"]:
        say(*substitute_lines(project.study, project.study.track_named(track).id))
    return complain(summed_up_errors(unread))


def has_examples(study: Study, name: str | None) -> bool:
    """Return whether a track has labels to learn from, its own or those of a model."""
    track = study.track_named(name)
    return bool(track.teacher or study.examples(track.id))


@command(PROJECT, option("--track", f"the track's name (default: {EVENTS})", default=EVENTS))
def run_events(project: Project, track: str) -> int:
    """Put the events of the recordings' files on a track."""
    return say(project.import_events(track, show_progress))
