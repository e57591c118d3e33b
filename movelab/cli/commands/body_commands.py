"""The commands about what is followed and measured: `body` and `measure`."""

from typing import Any

from movelab.cli.command import PROJECT, TRACK, command, flag, option, repeated
from movelab.cli.terminal import complain, say, show_progress
from movelab.core import ProjectError
from movelab.kinematics.body.roles import other_side_of
from movelab.kinematics.body.upright import AXES_BY_NAME
from movelab.project import BLOCKS, Project
from movelab.project.front_end import body_lines, body_of

_AUTOMATIC = "auto"


@command(
    PROJECT,
    TRACK,
    option("--recording", "default: one of each marker set", metavar="NAME"),
    option("--follow", f"whom the track follows, or {_AUTOMATIC}", metavar="PERSON"),
    option("--person", "whose body to correct, if there are several"),
    repeated("--role", "can be repeated", metavar="ROLE=POINT,..."),
    flag("--swap-sides", "exchange left and right"),
    option("--up", "such as +Y, or --up=-Z", type=str.upper, choices=AXES_BY_NAME),
    flag("--confirm", "keep the body as it is shown"),
)
def run_body(
    project: Project,
    track: str | None,
    recording: str | None,
    follow: str | None,
    person: str | None,
    confirm: bool,
    **changes: Any,
) -> int:
    """Make the changes that were asked for, and show the bodies."""
    study = project.study
    by_set = {stored.marker_set: study.names[key] for key, stored in study.recordings.items()}
    names = [recording] if recording else list(by_set.values())
    if confirm or any(changes.values()):
        if len(names) != 1:
            raise ProjectError("Say which recording's marker set to correct, with --recording.")
        _correct(project, names[0], person, **changes)
        if study.track_named(track).kind == BLOCKS:
            say("The cuts follow the new body after “movelab segment”.")
    if follow:
        complain(project.follow(None if follow == _AUTOMATIC else follow, track, show_progress))
    lines = [
        "\n  ".join([name, *body_lines(project.bodies(name), with_points=True)]) for name in names
    ]
    tracks = project.study.tracks.values()
    lines += [f"track {row.name} follows {row.person}" for row in tracks if row.person]
    return say("\n".join(lines) or "The project has no recordings yet.")


def _correct(
    project: Project,
    recording: str,
    person: str | None,
    role: list[str],
    swap_sides: bool,
    up: str | None,
) -> None:
    study = project.study
    key = study.recording_named(recording).id
    body = body_of(study, key, person)
    roles = {other_side_of(r) if swap_sides else r: body.roles[r] for r in body.roles}
    for text in role:
        name, equals, points = text.partition("=")
        if not equals:
            raise ProjectError(f"Expected a role such as right_hand=RFIN, got “{text}”.")
        roles[name.strip()] = tuple(filter(None, map(str.strip, points.split(","))))
    fix = study.body_fix(key, body.person) or study.body_fix(key)
    side = fix.side if fix and not swap_sides else None
    project.correct_body(recording, roles, AXES_BY_NAME[up] if up else body.up, side)


@command(
    PROJECT,
    TRACK,
    option("label", nargs="?", metavar="LABEL"),
    option(
        "point", f"a role such as left_heel, a point, or {_AUTOMATIC}", nargs="?", metavar="POINT"
    ),
)
def run_measure(project: Project, track: str | None, label: str | None, point: str | None) -> int:
    """Choose a label's measured point if one is given, and show those of all labels."""
    if label and point:
        project.set_measured_point(label, None if point == _AUTOMATIC else point, track)
    elif label:
        raise ProjectError(f"Say which point to measure for “{label}”, such as left_heel.")
    lines = [
        f"{name}: {measured.name}{'' if measured.chosen else ' (proposed)'}"
        for name, measured in project.measured_points(track).items()
    ]
    return say("\n".join(lines) or "The track has no labels yet.")
