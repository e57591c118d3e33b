"""What the window and the command line use beside `Project`: results, tables and wording.

They import nothing else from the folders below, so those can change freely. Scripts need none of
this, and it is not part of the documented interface.
"""

from movelab.project.editing import audit_stretches, lanes
from movelab.project.editing.colours import MARK_COLOURS, PALETTE
from movelab.project.editing.cuts import cutter, speed_curve, substitute_note
from movelab.project.editing.names import LONGEST_NAME
from movelab.project.editing.store import Step
from movelab.project.exports.export_measures import LaneSpans, MeasureTable, Span, measure_lanes
from movelab.project.exports.export_table import EXPORT_FORMATS, ExportFormat
from movelab.project.exports.figures.figure_table import FIGURES
from movelab.project.exports.figures.print_figure import TRACK_SPEED, FigureRequest
from movelab.project.exports.figures.profiles import (
    PERCENT,
    LabelTraces,
    Panel,
    Traces,
    collect_traces,
    legend_of,
)
from movelab.project.exports.measured_points import measured_points, point_for
from movelab.project.exports.protection import FilesInTheWay, protected_folder
from movelab.project.imports.incoming import Lanes
from movelab.project.imports.reading import IMPORTED_SUFFIXES
from movelab.project.recordings import relinking, videos
from movelab.project.recordings.bodies import body_lines, body_of
from movelab.project.recordings.curve_access import load_curve
from movelab.project.recordings.people.assigning import (
    GUESS,
    NOBODY,
    apply_people,
    listed,
    people_by_rule,
)
from movelab.project.recordings.people.guessing import shared_folders
from movelab.project.recordings.people.patterns import EXAMPLES, offered_patterns
from movelab.project.recordings.recording_details import (
    acknowledge_warnings,
    unseen_warnings,
    warnings_of,
)
from movelab.project.recordings.relinking import Relinking, Trouble
from movelab.project.recordings.summing_up import summed_up, summed_up_sentences
from movelab.project.recordings.video_search import FoundVideos
from movelab.project.recordings.videos import OFFSET_WORDS, VideoInfo
from movelab.project.steps import audits, evaluating
from movelab.project.steps.adding import NOTHING_FOUND, Added
from movelab.project.steps.comparing import comparison_report, settling
from movelab.project.steps.comparing.blind_copy import BlindCopy, draw_recordings
from movelab.project.steps.comparing.comparison import TOLERANCE_MS, Comparison, two_decimals
from movelab.project.steps.comparing.settling import Dispute, Settling
from movelab.project.steps.comparing.versions import UnclearTrack, read_versions
from movelab.project.steps.evaluating import evaluate_track, last_evaluation
from movelab.project.steps.events import EventSegments
from movelab.project.steps.table_answers import given_answers
from movelab.project.storage import cache, cache_clearing
from movelab.project.storage.database import DamagedProject, UnwritableProject, true_cause
from movelab.project.storage.folders import own_folder
from movelab.project.storage.records import BodyFix
from movelab.project.storage.stored_suggestions import UNFAMILIAR
