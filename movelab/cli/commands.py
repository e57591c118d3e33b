"""What each command does: one call of `Project`, and a few lines on what came of it."""

import io
import shutil
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable

from movelab.cli.info import describe
from movelab.core import MovelabError, ProjectError, counted
from movelab.project import Project, backups
from movelab.project.adding import NOTHING_FOUND


def run(options: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A Windows pipe cannot take every name.
    try:
        if options.command == "info":
            return max([_info(options, index) for index in range(len(options.files))])
        if options.command == "restore":
            taken = backups.taken_at(backups.restore(options.project.resolve()))
            return _say(f"Restored the backup of {taken:%Y-%m-%d %H:%M}.")
        with Project(options.project, create=options.command == "add") as project:
            return _ON_PROJECT[options.command](project, options)
    except (MovelabError, OSError) as error:
        return _complain([error])
    except KeyboardInterrupt:
        _complain(["Stopped. The project is as it was before the unfinished step."])
        return 130


def _info(options: Namespace, index: int) -> int:
    try:
        return _say("\n" * bool(index) + describe(options.files[index]))
    except MovelabError as error:
        return _complain([error])


def _add(project: Project, options: Namespace) -> int:
    added = project.add(*options.files, unit=options.unit, progress=_progress)
    _say(f"{added.summary} {_size(project, None)}")
    study = project.study
    for key in added.recordings:
        for warning in study.sources[key].warnings.splitlines():
            _say(f"{study.names[key]}: {warning}")
    if added.label_files:
        files = counted(len(added.label_files), "label file")
        _say(f"Beside them: {files} such as {added.label_files[0]}; see “movelab import”.")
    return _complain([NOTHING_FOUND] if added.found_nothing else added.failed)


def _person(project: Project, options: Namespace) -> int:
    project.set_subject(options.recordings, options.name)
    return _say(f"{options.name}: {counted(len(options.recordings), 'recording')}.")


def _segment(project: Project, options: Namespace) -> int:
    settings = None
    if options.learn:
        fit = project.fit_segmentation(options.track, _progress)
        _say(f"Agreement with your corrections: {fit.before:.0%} before, {fit.after:.0%} after.")
        settings = fit.settings
    unread = project.segment(
        options.method,
        options.unit,
        coarseness=options.coarseness,
        settings=settings,
        driver=options.driver,
        recordings=options.recording,
        track=options.track,
        progress=_progress,
    )
    _say(_size(project, options.track))
    return _complain(unread)


def _import(project: Project, options: Namespace) -> int:
    plan = project.import_labels(*options.files, overwrite=options.overwrite, track=options.track)
    _say(plan.summary(options.overwrite))
    if options.overwrite:
        for conflict in plan.conflicts:
            _say(f"Overwritten: {conflict}")
        return _complain(plan.problems)
    hint = ["Your own labels were kept. --overwrite lets the file win."] * bool(plan.conflicts)
    return _complain([*plan.problems, *plan.conflicts, *hint])


def _suggest(project: Project, options: Namespace) -> int:
    if options.learn_from:
        project.learn_from(options.learn_from, options.track)
    count = project.suggest(
        options.classifier,
        parameters=dict(options.set or ()),
        track=options.track,
        progress=_progress,
    )
    study = project.study
    track = study.track_named(options.track).id
    lesson = project.learner(track).lesson(study)
    if not lesson.labels:
        raise ProjectError("There is no label to learn from yet. Label or import a few segments.")
    sure = sum(said.confidence >= 0.9 for _, said in study.suggested(track))
    _say(f"{counted(count, 'suggestion')}, {sure:,} of them at 90% or more.")
    return _complain(lesson.unread)


def _accept(project: Project, options: Namespace) -> int:
    return _say(f"Accepted {counted(project.accept(options.above, options.track), 'suggestion')}.")


def _export(project: Project, options: Namespace) -> int:
    files = project.export(
        options.out, options.format, include_suggested=options.include_suggested, progress=_progress
    )
    return _say(f"Wrote {counted(len(files), 'file')}: {options.out}")


def _evaluate(project: Project, options: Namespace) -> int:
    result = project.evaluate(
        options.out,
        preset=options.preset,
        classifiers=options.classifier,
        seed=options.seed,
        track=options.track,
        progress=_progress,
    )
    return _say("\n".join([result.verdict, *result.notes, f"See {options.out / 'report.html'}"]))


def _undo(project: Project, options: Namespace) -> int:
    title = project.undo() if options.command == "undo" else project.redo()
    if title is None:
        return _complain([f"There is nothing to {options.command}."])
    return _say(f"{options.command.capitalize()}ne: {title}")


def _relink(project: Project, options: Namespace) -> int:
    found = project.relink(*options.places, progress=_progress)
    _say(f"Relinked {counted(len(found.moved), 'recording')}.")
    summaries = [reexport.summary for reexport in found.reexports]
    if summaries and options.reexported:
        project.accept_reexports(found.reexports)
        _say("\n".join(summaries))
    elif summaries:
        return _complain([*found.unsolved, *summaries, "Add --reexported to switch to them."])
    return _complain(found.unsolved)


_ON_PROJECT: dict[str, Callable[[Project, Namespace], int]] = {
    "add": _add,
    "person": _person,
    "segment": _segment,
    "import": _import,
    "suggest": _suggest,
    "accept": _accept,
    "export": _export,
    "evaluate": _evaluate,
    "undo": _undo,
    "redo": _undo,
    "relink": _relink,
}


def _size(project: Project, track: str | None) -> str:
    study = project.study
    movements = sum(not span.rest for span in study.spans(study.track_named(track).id))
    return f"The project has {counted(movements, 'movement')}."


def _progress(share: float, doing: str) -> None:
    _on_terminal(f"{share:4.0%} {doing}")


def _on_terminal(line: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        print(line[:width].ljust(width), end="\r", file=sys.stderr, flush=True)


def _say(text: str) -> int:
    _on_terminal("")
    print(text)
    return 0


def _complain(problems: Iterable[object]) -> int:
    """Print each problem, and return the exit status."""
    lines = [f"movelab: {problem}" for problem in problems]
    if lines:
        _on_terminal("")
        print("\n".join(lines), file=sys.stderr)
    return int(bool(lines))
