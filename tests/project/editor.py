"""Programs that tests run in a process of their own."""

import itertools
import os
import signal

from movelab import Project
from movelab.core import ProjectError


def edit_for_ever(path, pipe):
    """Each edit gives all segments the next number, and is reported once it has returned."""
    project = Project(path)
    first = int(project.segments()[0].label or 0) + 1
    for number in itertools.count(first):
        project.label(project.segments(), str(number))
        pipe.send(number)


def label_on_a_full_disk(path, pipe):
    import resource

    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    project = Project(path)
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size, resource.RLIM_INFINITY))
    saved = None
    try:
        for number in range(10_000):
            project.label(project.segments(), str(number))
            saved = str(number)
    except ProjectError as error:
        pipe.send((saved, str(error), project.segments()[0].label))


def label_without_the_right_to_write(path, pipe):
    if os.geteuid() == 0:
        os.seteuid(65534)
    with Project(path) as project:
        try:
            project.label(project.segments(), "new")
        except ProjectError as error:
            pipe.send((str(error), project.segments()[0].label))
