import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from movelab.core import ReadError
from movelab.formats.labels.entries import LabelSource
from movelab.formats.labels.label_readers import read_labels


def read_json(folder, content):
    path = folder / "take_manually_segmented.json"
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return read_labels(LabelSource(path))[0]


def bare(start, end, label):
    return {"start index": start, "end index": end, "label": label}


def test_a_bare_list_counts_source_frames_and_parts_lie_apart(tmp_path):
    segments = [bare(9, 20, "a_part"), bare(10, 30, "a"), bare(30, 50, "b"), bare(30, 40, "c")]
    found = read_json(tmp_path, segments).segments
    assert "take" in found[0].recording.names
    assert [(one.source_frames, one.rows, one.layer) for one in found] == [
        ((9, 20), None, "parts"),
        ((10, 30), None, ""),
        ((30, 50), None, ""),
        ((30, 40), None, "parts"),
    ]


@pytest.mark.parametrize(
    "keys",
    [("start_frame", "end_frame", "l1", "l2"), ("start index", "end index", "label 1", "label 2")],
)
def test_the_two_object_dialects_count_rows(tmp_path, keys):
    segments = [dict(zip(keys, row, strict=True)) for row in [(0, 5, "a", "x"), (5, 9, "b", "")]]
    found = read_json(tmp_path, {"record_filename": "/data/run.tsv", "segments": segments}).segments
    assert found[0].recording.names[0] == "/data/run.tsv"
    assert [(one.rows, one.label, one.layer) for one in found] == [
        ((0, 5), "a", ""),
        ((0, 5), "x", "label 2"),
        ((5, 9), "b", ""),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"start index": 1,\n', "line 2"),
        ('{"name": "settings"}', "no list of segments"),
        ("[1, 2]", "No segment can be read"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["cut off", "other object", "other list", "deep"],
)
def test_other_json_is_refused(tmp_path, content, cause):
    with pytest.raises(ReadError, match=cause):
        read_json(tmp_path, content)


values = st.none() | st.integers() | st.floats() | st.text(max_size=3) | st.lists(st.booleans())
keys = st.sampled_from(["start index", "end index", "label", "l2", "track", "origin", "check"])


@given(st.lists(st.dictionaries(keys, values), max_size=4), values)
def test_one_odd_segment_spoils_no_other(tmp_path_factory, segments, frequency):
    content = {"frequency": frequency, "segments": [bare(1, 2, "a"), *segments]}
    found = read_json(tmp_path_factory.getbasetemp(), content)
    assert (found.segments[0].rows, found.segments[0].label) == ((1, 2), "a")
    assert len({one.place for one in (*found.segments, *found.problems)}) == 1 + len(segments)
