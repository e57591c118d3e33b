"""Actions and events are found in simulated people from one example each."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from benchmarks.accuracy.finding_scores import f1_score, right_finds
from movelab.core import Cancelled, MovelabError, Recording
from movelab.demo import ACTIONS, simulate_actions
from movelab.kinematics import find_body
from movelab.learning.finder import finder_table
from movelab.learning.finder.finder_types import Marks, Source, Stretch
from movelab.learning.finder.guide import next_to_mark
from movelab.learning.finder.phases import model as model_module
from movelab.learning.finder.phases import training

RATE = 50


@cache
def person(number):
    made = simulate_actions(number, 70, seed=number, rate=RATE)
    return source_of(made.recording, f"P{number}"), [
        Stretch(one.start, one.stop, name) for one, name in made.truth if name in ACTIONS
    ]


def source_of(recording, name=None):
    return Source(recording, find_body(recording), name)


def only(source, names, prefix=""):
    recording = source.recording
    columns = [recording.point_names.index(name) for name in names]
    return source_of(Recording(recording.positions[:, columns], [prefix + n for n in names], RATE))


def three():
    return [person(number)[0] for number in (1, 2, 3)]


def split(names, truth=None):
    """Return marks with the first action of each of these names, and the other actions."""
    truth = truth or [person(number)[1] for number in (1, 2, 3)]
    truth = [[one for one in own if one.label in names] for own in truth]
    firsts = list({one.label: one for one in reversed(truth[0])}.values())
    left = [[one for one in truth[0] if one not in firsts], *truth[1:]]
    return [Marks(firsts), *[Marks()] * (len(truth) - 1)], left


@cache
def learned(names=ACTIONS):
    return finder_table.train(three(), split(names)[0])


def shown(finds):
    return [one for one in finds if not one.weak]


def test_one_example_of_each_action_finds_the_others_with_their_borders():
    finds, others = learned().finds, split(ACTIONS)[1]
    assert f1_score(finds, others, RATE) > 0.9
    assert f1_score(finds, others, RATE, overlap=0.75) > 0.8
    sure = [[one for one in some if one.confidence >= 0.9] for some in finds]
    assert sum(map(len, sure)) > sum(map(len, others)) / 3
    assert all(right_finds(*pair, RATE).all() for pair in zip(sure, others, strict=True))


def test_finds_overlap_neither_each_other_nor_a_mark():
    for finds, marks in zip(learned().finds, split(ACTIONS)[0], strict=True):
        spans = np.array(sorted(one[:2] for one in (*finds, *marks.examples)))
        assert (spans[1:, 0] >= spans[:-1, 1]).all()


def test_actions_that_nobody_marked_are_left_alone_and_the_result_repeats():
    marks, others = split(["sit down"])
    finds = learned(("sit down",)).finds
    assert f1_score(finds, others, RATE) > 0.9
    assert finder_table.train(three(), marks).finds == finds


def test_a_saved_model_finds_the_actions_of_a_new_person():
    model = finder_table.restore(learned().model.to_arrays())
    source, truth = person(4)
    assert model.find(source) == learned().model.find(source)
    assert f1_score([model.find(source)], [truth], RATE) > 0.9


def test_a_model_holds_no_name_of_a_marker_or_person():
    text = b"".join(array.tobytes() for array in learned().model.to_arrays().values())
    assert b"LSHO" not in text.upper()
    assert b'"P1"' not in text


def test_a_long_recording_is_searched_in_parts_without_a_seam(monkeypatch):
    source, truth = person(4)
    monkeypatch.setattr(model_module, "_PART_FRAMES", 100)
    assert f1_score([learned().model.find(source)], [truth], RATE) > 0.9


def test_a_large_study_is_learned_from_a_sample_and_searched_whole(monkeypatch):
    monkeypatch.setattr(training, "_UNKNOWN_FRAMES", 3000)
    sources, truth = zip(*map(person, range(1, 7)), strict=True)
    marks, others = split(["kick", "wave"], truth)
    assert f1_score(finder_table.train(sources, marks).finds, others, RATE) > 0.9


def test_another_marker_set_works_through_the_roles():
    source, truth = person(4)
    joints = {"SHO": "shoulder", "ELB": "elbow", "WRA": "wrist", "KNE": "knee", "ANK": "ankle"}
    names = {"C7": "neck", "LFHD": "head", "LASI": "left_hip", "RASI": "right_hip"}
    names |= {s[0].upper() + k: f"{s}_{v}" for s in ("left", "right") for k, v in joints.items()}
    few = only(source, list(names)).recording
    renamed = source_of(Recording(few.positions, list(names.values()), RATE))
    assert f1_score([learned().model.find(renamed)], [truth], RATE) > 0.8


def test_a_recording_without_the_needed_parts_is_refused_by_name():
    source, legs = person(4)[0], ("THI", "KNE", "TIB", "ANK", "HEE", "TOE")
    upper = only(source, [name for name in source.recording.point_names if name[1:] not in legs])
    with pytest.raises(MovelabError, match=r"lacks: .*(foot|toe)"):
        learned().model.find(upper)


@pytest.mark.parametrize("damage", [lambda a: a[..., 1:], lambda a: a * np.nan])
def test_a_damaged_model_is_refused(damage):
    arrays = learned().model.to_arrays()
    largest = max(arrays, key=lambda name: arrays[name].size)
    with pytest.raises(ValueError):  # noqa: PT011  NumPy words some of them.
        finder_table.restore(arrays | {largest: damage(arrays[largest])})


def test_another_agreeing_example_lowers_no_confidence_much():
    marks, others = split(ACTIONS)
    marks[1] = Marks(others[1][3:4])
    after = finder_table.train(three(), marks, earlier=learned().model).finds
    assert f1_score(after[2:], others[2:], RATE) > 0.9
    means = [np.mean([s.confidence for s in shown(some[2])]) for some in (learned().finds, after)]
    assert means[1] > means[0] - 0.02


def test_a_model_that_was_passed_on_keeps_its_labels_and_learns_a_new_one():
    (source, truth), teacher = person(4), learned(("sit down",)).model
    sources, truths = [source, person(5)[0]], [truth, person(5)[1]]
    marks, _ = split(["kick"], truths)
    result = finder_table.train(sources, marks, earlier=teacher, keep_labels=True)
    assert result.model.labels == ["sit down", "kick"]
    wanted = [one for one in truths[1] if one.label in result.model.labels]
    assert f1_score(result.finds[1:], [wanted], RATE) > 0.8


def test_what_was_rejected_reserved_or_finished_gets_no_find():
    model, (source, _) = learned().model, person(4)
    first, second = shown(model.find(source))[:2]
    marks = Marks(rejected=[Stretch(*first[:3])], reserved=[Stretch(*second[:2])])
    for one in model.find(source, marks):
        assert one.stop <= second.start or one.start >= second.stop
        assert one.label != first.label or one.start >= first.stop - 10
    assert model.find(source, Marks(finished=True)) == []


def test_a_finished_study_gives_a_model_for_others():
    marks = [Marks(person(number)[1], finished=True) for number in (1, 2)]
    result = finder_table.train(three()[:2], marks)
    assert result.finds == [[], []]
    assert result.model.quality.found > 0.8
    assert f1_score([result.model.find(person(4)[0])], [person(4)[1]], RATE) > 0.9


def test_a_study_without_an_unmarked_action_gives_a_model_that_is_sure():
    marks = [Marks([s for s in person(number)[1] if s.label == "kick"]) for number in (1, 2, 3)]
    finds = shown(finder_table.train(three(), marks).model.find(person(4)[0]))
    assert f1_score([finds], [[s for s in person(4)[1] if s.label == "kick"]], RATE) == 1
    assert min(one.confidence for one in finds) > 0.9


def test_two_labels_on_one_movement_are_named_and_unsure():
    marks, others = split(["kick", "wave"])
    marks[1] = Marks([next(s for s in others[1] if s.label == "kick")._replace(label="kcik")])
    result = finder_table.train(three(), marks)
    assert "“kcik” and “kick” look like the same movement" in result.model.quality.sentence
    assert result.model.quality.sentence.count("the same movement") == 1
    assert all(s.confidence < 0.9 for some in result.finds for s in some if s.label != "wave")


def test_events_are_found_within_two_rows():
    names = ("Left Foot Strike", "Right Foot Off")
    truth = [
        [
            Stretch(row := round(e.time * RATE), row, e.name)
            for e in one.recording.events
            if e.name in names
        ]
        for one in three()
    ]
    given = [one for name in names for one in [s for s in truth[0] if s.label == name][1:4]]
    result = finder_table.train(three(), [Marks(given), Marks(), Marks()])
    assert result.model.instants
    assert all(one.start == one.stop for some in result.finds for one in some)
    assert f1_score(result.finds[1:], truth[1:], RATE) > 0.8


@pytest.mark.parametrize("rows", [3, 40])
def test_a_still_or_tiny_study_does_no_harm(rows):
    recording = person(1)[0].recording
    still = replace(recording, positions=recording.positions[:1].repeat(rows, axis=0), events=())
    result = finder_table.train([source_of(still)], [Marks([Stretch(0, rows // 2, "nothing")])])
    assert all(rows // 2 <= one.start < one.stop <= rows for one in result.finds[0])
    assert finder_table.restore(result.model.to_arrays()).labels == ["nothing"]


def test_progress_rises_and_can_cancel():
    shares = []

    def progress(share, doing):
        shares.append(share)
        if share > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        finder_table.train(three(), split(ACTIONS)[0], progress=progress)
    assert shares == sorted(shares)


def test_the_guide_leads_to_each_kind_of_action_in_few_questions():
    truth = [(n, one) for n in range(3) for one in person(n + 1)[1]]
    given, asked = [[], [], []], set()
    for _ in range(len(ACTIONS) + 2):
        rows = [(n, one.start, one.stop) for n, one in truth]
        number, one = truth.pop(next_to_mark(three(), list(map(Marks, given)), [[]] * 3, rows))
        given[number].append(one)
        asked.add(one.label)
    assert asked == set(ACTIONS)
