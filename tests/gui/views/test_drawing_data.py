"""What the views draw, checked without a window."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from movelab import Project
from movelab.demo.simulated_study import simulate_actions, write_recording
from movelab.gui.state.curve_lines import CurveLine
from movelab.gui.state.loaded_recording import Clip, LoadedRecording, clips
from movelab.gui.state.stage import Stage
from movelab.gui.views.bands import Look
from movelab.gui.views.map.map_points import Mark, PointMarks
from movelab.gui.views.timeline.snapping import snapped
from movelab.gui.workers.map_jobs import MapPlaces
from movelab.kinematics import find_body
from movelab.kinematics.curves import Curve
from movelab.project.storage.records import StoredSegment
from movelab.project.storage.stored_suggestions import UNFAMILIAR, StoredSuggestions
from tests.studies import movements

SIMULATED = simulate_actions(1, seconds=50)


def line_of(values, rate=2000.0, **more):
    return CurveLine.of(Curve("analog:a", "a", "V", rate, values), **more)


def loaded(recording):
    unfilled = np.zeros(recording.positions.shape[:2], bool)
    body = find_body(recording)
    return LoadedRecording(recording, body, recording.positions, unfilled, [], []).with_body(body)


@given(st.integers(2, 400_000), st.floats(0, 1), st.floats(0, 1), st.floats(0, 1))
def test_no_peak_is_lost_at_any_zoom(samples, place, before, after):
    values = np.zeros(samples, np.float32)
    peak = int(place * (samples - 1))
    values[peak], values[peak - 1] = 5, np.nan
    start, stop = peak * before / 2000, (peak + 1 + (samples - peak) * after) / 2000
    times, shown = line_of(values).points_between(start, stop, 300)
    assert len(shown) <= 2 * 302
    assert np.nanmax(shown) == 5
    assert abs(times[np.nanargmax(shown)] - peak / 2000) <= 2 * (stop - start + 0.001) / 300
    assert (np.diff(times) >= 0).all()


def test_a_rare_force_is_shown_whole_but_a_marker_that_jumps_is_not():
    values = np.sin(np.arange(100_000) / 50)
    values[7] = 900
    assert line_of(values).high == 900
    assert line_of(values, filled=np.zeros(len(values), bool)).high < 2
    assert (line_of(values * np.nan).low, line_of(values * np.nan).high) == (0, 1)


def test_snapping_prefers_events_and_ignores_slopes():
    wave = line_of(np.cos(np.arange(4000) / 2000 * 2 * np.pi))
    assert snapped(47, 5, [np.array([44.2, 70])], [wave], 100) == 44
    assert [snapped(row, 5, [], [wave], 100) for row in (47, 103, 25, 199)] == [50, 100, 25, 199]


def test_the_floor_lies_under_the_feet_wherever_the_camera_stood():
    data = SIMULATED.recording
    assert not Stage.around(loaded(data)).floors.any()
    positions = data.positions - (0, 0, 0.9)
    positions[300:303] -= (0, 0, 0.6)
    floors = Stage.around(loaded(replace(data, positions=positions))).floors
    assert floors == pytest.approx(-0.9, abs=0.04)


def test_a_thumbnail_follows_the_pelvis_only_when_the_whole_body_moves():
    person = loaded(SIMULATED.recording)
    made = {
        label: Clip.of(person, StoredSegment(0, 0, 0, segment.start, segment.stop))
        for segment, label in SIMULATED.truth
    }
    assert [made[name].whole_body for name in ("walk", "sit down", "wave")] == [True, True, False]
    assert np.nanmax(np.ptp(made["walk"].positions[:, made["walk"].trails], axis=0)) < 1.21
    assert person.points_of("left_foot")[0] in made["kick"].trails or (
        person.points_of("right_foot")[0] in made["kick"].trails
    )
    assert len(made["wave"].links) < len(made["sit down"].links) == len(person.links)


def test_a_page_of_thumbnails_is_drawn_in_the_way_that_suits_most(tmp_path):
    with Project(tmp_path / "a.movelab") as project:
        project.add(write_recording(SIMULATED, tmp_path))
        study = project.study
    rows = {label: segment for segment, label in SIMULATED.truth}
    page = [
        StoredSegment(key, *study.recordings, *study.tracks, rows[name].start, rows[name].stop)
        for key, name in enumerate(("walk", "sit down", "wave"))
    ]
    assert [clip.whole_body for clip in clips(study, page).values()] == [True, True, False]
    assert all(clip.whole_body for clip in clips(study, page, alike=True).values())


def test_a_crowded_map_draws_few_points_but_keeps_a_stray_colour():
    pixels = np.random.default_rng(0).normal(400, 90, (50_000, 2))
    index = np.zeros(len(pixels), int)
    index[[-1, -2]], pixels[-1] = (1, -1), pixels[0]
    marks = PointMarks([Mark(0, "#111111", False), Mark(0, "#ff0000", False)], index)
    drawn = marks.worth_drawing(pixels, np.ones(len(pixels), bool))
    assert 2000 < len(drawn) <= 4000
    assert len(pixels) - 1 in drawn
    assert len(pixels) - 2 not in drawn


def test_a_segment_keeps_its_place_on_the_map_unless_a_border_has_moved():
    known = MapPlaces(np.array([[7, 0, 5], [3, 5, 9]]), np.array([[1.0, 2], [3, 4]]))
    keys = np.array([[3, 5, 9], [8, 0, 5], [7, 0, 4]])
    np.testing.assert_array_equal(known.of(keys), [[3, 4], [np.nan] * 2, [np.nan] * 2])
    assert np.isnan(MapPlaces().of(keys)).all()


def test_a_segment_at_no_confidence_does_not_look_like_a_suggestion(throws):
    for entry, name in zip(movements(throws), "abc", strict=False):
        throws.label([entry], name)
    throws.suggest()
    study = throws.study
    segment, _ = study.suggested(next(iter(study.tracks)))[0]
    assert Look.of(study, segment).suggested
    rows = study.suggestions[segment.track].rows.copy()

    def look(confidence, flags):
        rows["confidence"], rows["flags"] = confidence, flags
        made = StoredSuggestions("graph", rows)
        return Look.of(replace(study, suggestions={segment.track: made}), segment)

    assert look(0, 0) == look(0.05, UNFAMILIAR) == Look("unlike all labels", None, False)
    assert look(0.05, 0).suggested
