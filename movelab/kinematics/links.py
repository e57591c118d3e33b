"""The lines that make points look like a body."""

from movelab.core import Recording
from movelab.kinematics.roles import Roles
from movelab.kinematics.sampling import Sample


def find_links(recording: Recording, sample: Sample, roles: Roles) -> tuple[tuple[str, str], ...]:
    return tuple(recording.links)
