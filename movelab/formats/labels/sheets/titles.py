"""The words that people put in the header of a table of labels."""

import re
import unicodedata
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from movelab.formats.labels.import_options import FRAMES, MILLISECONDS, SECONDS
from movelab.formats.labels.pairing import POINT, START, STOP

_OWN_TITLES = ("origin", "borders", "borders_by", "check", "recording_note")
# For each meaning, the titles that may stand for it, as `title_key` spells them. The best is first.
TEXT_TITLES = {
    "recording": "recording recordingname recordingid file filename trialname c3d c3dfile take "
    "datei dateiname aufnahme fichier archivo filepath path sourcefile trialfile",
    "trial": "trial trialid trialno trialnumber video videoname videofile videoid videopath "
    "sequence sequencename seq clip observation observationid run session versuch essai",
    "subject": "subject participant person patient subj sub proband vp vpn versuchsperson "
    "teilnehmer sujet sujeto performer actor pid ppt volunteer athlete player child infant user",
    "label": "label labels labelname action actionlabel actionname activity activitylabel "
    "activityname behavior behaviour gesture gesturelabel gesturename annotation annotationvalue "
    "class classname phase movement motion exercise trialtype event eventname eventtype aktion "
    "bewegung klasse tatigkeit geste etiquette mouvement etiqueta accion actividad state task code "
    "verb value type category",
    "track": "track tier tiername layer spur",
    "group": "side hand limb leg foot arm bodypart context seite category",
    "annotator": "annotator rater coder observer labeller labeler labelledby labeledby",
    "note": "comment comments note notes remark remarks description kommentar bemerkung "
    "notiz commentaire comentario",
    "fps": "fps videofps framerate",
    **{own: own.replace("_", "") for own in _OWN_TITLES},
}
TEXT_KEYS = {meaning: tuple(keys.split()) for meaning, keys in TEXT_TITLES.items()}
for _meaning, _ends in (
    ("label", "type class cls code id"),
    ("subject", "id no nr num number code name"),
):
    TEXT_KEYS[_meaning] += tuple(key + end for end in _ends.split() for key in TEXT_KEYS[_meaning])
_MEANING_OF_KEY = {key: meaning for meaning, keys in reversed(TEXT_KEYS.items()) for key in keys}

_EDGES = {
    "start": "start begin beginning onset from first starting "
    "beginn anfang anfangs von debut inicio",
    "stop": "stop end finish offset to until last ending ende bis fin",
    "duration": "duration dur length dauer duree duracion",
}
_UNITS = {
    FRAMES: "frame frames sample samples index idx row bild",
    MILLISECONDS: "ms msec millis millisecond milliseconds",
    SECONDS: "s ss sec secs second seconds sekunden sek sf",
}
# Words that say nothing about which segment a time belongs to.
_PLAIN = "times temps tiempo in of at no nr number hh mm h m point segment"
_CLOCKS = {"time", "timestamp", "t", "frame", "zeit", "timecode", "tc"}
_EDGE_OF_WORD = {word: edge for edge, words in _EDGES.items() for word in words.split()}
_UNIT_OF_WORD = {word: unit for unit, words in _UNITS.items() for word in words.split()}
_TIME_WORDS = {*_EDGE_OF_WORD, *_UNIT_OF_WORD, *_PLAIN.split(), *_CLOCKS}
_LONG_EDGES = "|".join(word for word in _EDGE_OF_WORD if len(word) > 2)
_OTHERS = "|".join(sorted(_TIME_WORDS.difference(_EDGE_OF_WORD), key=len, reverse=True))
_GLUED = re.compile(f"(t|time|frame)?({_LONG_EDGES})({_OTHERS})?")
# Pairs of times whose titles differ in these words hold one action several times.
_SAME_ACTION = re.compile(
    r"(rep|repetition|cycle|attempt|wdh|wiederholung|) ?\d+|(rater|coder|observer|annotator|r) \w+"
    r"|(left|right|links|rechts|l|r)( hand| arm| leg| foot)?",
    re.IGNORECASE,
)
_STATUSES = {
    **dict.fromkeys(("start", "starts", "begin", "onset", "on", "1", "true"), START),
    **dict.fromkeys(("stop", "stops", "end", "ends", "offset", "off", "0", "false"), STOP),
    "point": POINT,
}
_STATUS_WORD = "(?i:starts?|begin|onset|stops?|ends?|offset|point)"
_STATUS = re.compile(rf"(.*?)(?:[ _:-]+|(?=[A-Z]))({_STATUS_WORD})|({_STATUS_WORD})[ _:-]+(.*)")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_BETWEEN_CAMEL_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST_TITLE = 200
# Titles that mean an edge only as a whole, since "in" is also the word before a unit.
_SHORT_TITLES = dict.fromkeys(("in", "inpoint", "tmin"), "start")
_SHORT_TITLES |= dict.fromkeys(("out", "outpoint", "tmax"), "stop")


class TimeTitle(NamedTuple):
    """What the title of a column of times says.

    Attributes:
        edge: "start", "stop", "duration", or "" for a title such as "Frame" or "Trial time".
        unit: A key of `UNITS`, or None.
        about: The other words, as "Reach" in "Reach start (s)".
        word: The word that gave the edge.
    """

    edge: str
    unit: str | None
    about: str
    word: str


@lru_cache(maxsize=4096)
def title_key(title: str) -> str:
    """Return a title without letter case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", title)).casefold()


@lru_cache(maxsize=4096)
def time_title(title: str) -> TimeTitle | None:
    """Return what a title says about times, or None if it is not the title of such a column."""
    if edge := _SHORT_TITLES.get(title_key(title)):
        return TimeTitle(edge, None, "", edge)
    words: list[str] = []
    for word in _WORD.findall(_BETWEEN_CAMEL_WORDS.sub(" ", title[:_LONGEST_TITLE])):
        glued = title_key(word) not in _TIME_WORDS and _GLUED.fullmatch(title_key(word))
        words += filter(None, glued.groups()) if glued else [word]
    keys = list(map(title_key, words))
    edges = [key for key in keys if key in _EDGE_OF_WORD]
    # In "Sit to stand start", the word "to" belongs to the name.
    word = max(edges[::-1], key=lambda one: one not in ("to", "from", "first", "last"), default="")
    in_name = (key not in _TIME_WORDS or (key in edges and key != word) for key in keys)
    about, units = " ".join(compress(words, in_name)), set(map(_UNIT_OF_WORD.get, keys))
    if not (edges or _CLOCKS.intersection(keys) or (any(units) and not about)):
        return None
    # ELAN's "ss.msec" and "hh:mm:ss.ms" are seconds.
    unit = next((one for one in (SECONDS, MILLISECONDS, FRAMES) if one in units), None)
    return TimeTitle(_EDGE_OF_WORD.get(word, ""), unit, about, word)


def split_status(cell: str) -> tuple[str, str]:
    """Return `START`, `STOP`, `POINT` or "" for a cell like "reach start", and the rest."""
    found = _STATUS.fullmatch(cell[:_LONGEST_TITLE].replace("\xa0", " "))
    word, rest = (found[2] or found[3], found[1] or found[4] or "") if found else (cell, "")
    return _STATUSES.get(word.lower(), ""), rest


def name_in(title: str) -> str:
    """Return "Reach" for the titles "Reach start" and "Reach", and "" for "Start 2"."""
    name = time.about if (time := time_title(title)) else title
    return "" if name.isdecimal() else name


def is_no_action(about: str) -> bool:
    """Return whether a title's other words only count or name a side, as in "Rep 2 start"."""
    return not about or _SAME_ACTION.fullmatch(about) is not None


def text_meaning(title: str) -> str:
    """Return the key of `TEXT_TITLES` that a title belongs to, or ""."""
    return _MEANING_OF_KEY.get(title_key(title), "")


def header_score(cells: list[str]) -> int:
    """Return how many different meanings the cells of a row have as titles."""
    times = (time.edge + "." for cell in cells if (time := time_title(cell)))
    return len({*map(text_meaning, cells), *times} - {""})
