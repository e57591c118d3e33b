"""Plain data. Metres, seconds, NaN for a missing sample, zero-based rows with the stop excluded."""

from movelab.core.arrays import Floats, Ints, Mask, runs
from movelab.core.errors import Cancelled, ExportError, MovelabError, ProjectError, ReadError
from movelab.core.progress import Progress, part_of, silent
from movelab.core.recording import Event, Recording
from movelab.core.segment import Segment
from movelab.core.wording import counted, natural_order, of_ten, some_of
