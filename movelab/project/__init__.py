"""A study in one file: storing it, editing it with undo, and each step of the work.

`Project` is the entry. The other names here are what the front ends need beside it.
"""

from movelab.project.editing import borders
from movelab.project.editing.cuts import guide
from movelab.project.editing.draft import Draft
from movelab.project.editing.names import checked_name
from movelab.project.editing.parents import Parent, parents
from movelab.project.editing.study import Lane, Study
from movelab.project.project import Project
from movelab.project.recordings.relinking import changed_sentence
from movelab.project.recordings.summing_up import summed_up_errors
from movelab.project.steps.cutting import substitute_lines
from movelab.project.steps.suggestions.applying import load_model
from movelab.project.steps.suggestions.finding import NewFinds
from movelab.project.steps.suggestions.retraining import Retrained
from movelab.project.storage import backups
from movelab.project.storage.annotator import save_annotator, saved_annotator
from movelab.project.storage.database import SUFFIX
from movelab.project.storage.records import (
    ACCEPTED,
    ACTIONS,
    BLOCKS,
    EVENTS,
    MANUAL,
    MARKS,
    NONE_OF_THESE,
    SUGGESTED,
    UNSURE,
    Audit,
    Cutting,
    Label,
    Rejection,
    StoredRecording,
    StoredSegment,
    Track,
    Video,
)
from movelab.project.storage.stored_suggestions import Suggestion
