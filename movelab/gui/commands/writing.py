"""Running a job that writes files, and asking before it replaces somebody's work."""

from dataclasses import replace

from movelab.gui.dialogs import asking
from movelab.gui.pages.tabs import Tabs
from movelab.gui.workers.worker import Job
from movelab.project.front_end import FilesInTheWay


def submit_writing(work: Tabs, job: Job) -> None:
    """Run a job whose function takes `overwrite`. If files are in the way, ask and run it again."""
    job = replace(job, must_finish=True)

    def overwrite() -> None:
        work.session.chores.submit(replace(job, options=job.options | {"overwrite": True}))

    def done(result: object) -> None:
        if isinstance(result, FilesInTheWay):
            answers = {"Replace": overwrite}
            asking.tell(work, "Replace files?", result.cause, result.paths[1:], answers, "Cancel")
        else:
            job.done(result)

    work.session.chores.submit(replace(job, catches=FilesInTheWay, done=done))
