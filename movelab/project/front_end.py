"""What the window and the command line use beside `Project`: results, tables and wording.

They import nothing else from the folders below, so those can change freely. Scripts need none of
this, and it is not part of the documented interface.
"""

from movelab.project.editing import audit_stretches as audit_stretches
from movelab.project.editing import lanes as lanes
from movelab.project.editing.colours import MARK_COLOURS as MARK_COLOURS
from movelab.project.editing.colours import PALETTE as PALETTE
from movelab.project.editing.cuts import cutter as cutter
from movelab.project.editing.cuts import speed_curve as speed_curve
from movelab.project.editing.cuts import substitute_note as substitute_note
from movelab.project.editing.names import LONGEST_NAME as LONGEST_NAME
from movelab.project.editing.store import Step as Step
from movelab.project.exports.export_measures import LaneSpans as LaneSpans
from movelab.project.exports.export_measures import MeasureTable as MeasureTable
from movelab.project.exports.export_measures import Span as Span
from movelab.project.exports.export_measures import measure_lanes as measure_lanes
from movelab.project.exports.export_table import EXPORT_FORMATS as EXPORT_FORMATS
from movelab.project.exports.export_table import ExportFormat as ExportFormat
from movelab.project.exports.figures.figure_table import FIGURES as FIGURES
from movelab.project.exports.figures.print_figure import TRACK_SPEED as TRACK_SPEED
from movelab.project.exports.figures.print_figure import FigureRequest as FigureRequest
from movelab.project.exports.figures.profiles import PERCENT as PERCENT
from movelab.project.exports.figures.profiles import LabelTraces as LabelTraces
from movelab.project.exports.figures.profiles import Panel as Panel
from movelab.project.exports.figures.profiles import Profile as Profile
from movelab.project.exports.figures.profiles import Traces as Traces
from movelab.project.exports.figures.profiles import collect_traces as collect_traces
from movelab.project.exports.figures.profiles import legend_of as legend_of
from movelab.project.exports.measured_points import measured_points as measured_points
from movelab.project.exports.measured_points import point_for as point_for
from movelab.project.exports.protection import FilesInTheWay as FilesInTheWay
from movelab.project.exports.protection import protected_folder as protected_folder
from movelab.project.imports.incoming import Lanes as Lanes
from movelab.project.imports.reading import IMPORTED_SUFFIXES as IMPORTED_SUFFIXES
from movelab.project.recordings import relinking as relinking
from movelab.project.recordings import videos as videos
from movelab.project.recordings.bodies import body_lines as body_lines
from movelab.project.recordings.bodies import body_of as body_of
from movelab.project.recordings.curve_access import load_curve as load_curve
from movelab.project.recordings.people.assigning import GUESS as GUESS
from movelab.project.recordings.people.assigning import NOBODY as NOBODY
from movelab.project.recordings.people.assigning import apply_people as apply_people
from movelab.project.recordings.people.assigning import listed as listed
from movelab.project.recordings.people.assigning import people_by_rule as people_by_rule
from movelab.project.recordings.people.guessing import shared_folders as shared_folders
from movelab.project.recordings.people.patterns import EXAMPLES as EXAMPLES
from movelab.project.recordings.people.patterns import offered_patterns as offered_patterns
from movelab.project.recordings.recording_details import (
    acknowledge_warnings as acknowledge_warnings,
)
from movelab.project.recordings.recording_details import unseen_warnings as unseen_warnings
from movelab.project.recordings.recording_details import warnings_of as warnings_of
from movelab.project.recordings.relinking import Relinking as Relinking
from movelab.project.recordings.relinking import Trouble as Trouble
from movelab.project.recordings.summing_up import summed_up as summed_up
from movelab.project.recordings.summing_up import summed_up_sentences as summed_up_sentences
from movelab.project.recordings.video_search import FoundVideos as FoundVideos
from movelab.project.recordings.videos import OFFSET_WORDS as OFFSET_WORDS
from movelab.project.recordings.videos import VideoInfo as VideoInfo
from movelab.project.steps import audits as audits
from movelab.project.steps import evaluating as evaluating
from movelab.project.steps.adding import NOTHING_FOUND as NOTHING_FOUND
from movelab.project.steps.adding import Added as Added
from movelab.project.steps.comparing import comparison_report as comparison_report
from movelab.project.steps.comparing import settling as settling
from movelab.project.steps.comparing.blind_copy import BlindCopy as BlindCopy
from movelab.project.steps.comparing.blind_copy import draw_recordings as draw_recordings
from movelab.project.steps.comparing.comparison import TOLERANCE_MS as TOLERANCE_MS
from movelab.project.steps.comparing.comparison import Comparison as Comparison
from movelab.project.steps.comparing.comparison import two_decimals as two_decimals
from movelab.project.steps.comparing.settling import Dispute as Dispute
from movelab.project.steps.comparing.settling import Settling as Settling
from movelab.project.steps.comparing.versions import UnclearTrack as UnclearTrack
from movelab.project.steps.comparing.versions import read_versions as read_versions
from movelab.project.steps.evaluating import evaluate_track as evaluate_track
from movelab.project.steps.evaluating import last_evaluation as last_evaluation
from movelab.project.steps.events import EventSegments as EventSegments
from movelab.project.steps.table_answers import given_answers as given_answers
from movelab.project.storage import cache as cache
from movelab.project.storage import cache_clearing as cache_clearing
from movelab.project.storage.database import DamagedProject as DamagedProject
from movelab.project.storage.database import UnwritableProject as UnwritableProject
from movelab.project.storage.database import true_cause as true_cause
from movelab.project.storage.folders import own_folder as own_folder
from movelab.project.storage.records import BodyFix as BodyFix
from movelab.project.storage.stored_suggestions import UNFAMILIAR as UNFAMILIAR
