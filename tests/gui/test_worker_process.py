"""What a worker's process gives to a job, and what it makes of a job's errors."""

from multiprocessing import Pipe

import pytest

from movelab.core import ExportError, ProjectError
from movelab.gui.workers.worker_process import DONE, FAILED, _outcome


def outcome(function, catches=()):
    own, other = Pipe()
    with own, other:
        return _outcome(own, None, function, (), {}, catches)


@pytest.mark.parametrize(
    "job",
    [lambda progress: callable(progress), lambda **options: "progress" in options, lambda: True],
)
def test_a_job_gets_the_progress_if_it_can_take_it(job):
    assert outcome(job) == (DONE, True)


def test_only_the_error_that_a_job_catches_is_its_result():
    error = ProjectError("Refused.")

    def refuse():
        raise error

    assert outcome(refuse, ProjectError) == (DONE, error)
    assert outcome(refuse, ExportError) == (FAILED, error)
