"""Curves that a file holds beside its points: model outputs, analog channels and EMG envelopes."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from movelab.core import Floats, Recording
from movelab.kinematics.body.body_guess import Body
from movelab.kinematics.curves.curve import CurveError, CurveKind, CurveName, Recipe, match_name
from movelab.kinematics.curves.point_curves import AXES, split_axis
from movelab.kinematics.vectors import mean_of_known

# The usual linear envelope: movement artefacts lie below the first, and bursts below the second.
_HIGH_PASS_HZ = 20.0
_LOW_PASS_HZ = 6.0
_SLOWEST_EMG_HZ = 100.0


def _outputs_and_axes(recording: Recording, _: Body) -> Iterator[str]:
    return map(":".join, product(recording.model_outputs, AXES))


def _output(recording: Recording, _: Body, text: str) -> Recipe:
    typed, axis = split_axis(text)
    name = match_name(typed, recording.model_outputs, "model output", recording)
    signal, letter = recording.model_outputs[name], AXES[axis]
    unit = "°" if signal.unit == "deg" else signal.unit
    curve = CurveName(f"model:{name}:{letter}", f"{name}, {letter}", unit)
    return curve, lambda: signal.values[:, axis].copy()


def _channel(recording: Recording, _: Body, typed: str) -> Recipe:
    name = match_name(typed, recording.analog, "analog channel", recording)
    signal = recording.analog[name]
    curve = CurveName(f"analog:{name}", name, signal.unit)
    if signal.kind == "uncalibrated":
        # Files call these newtons too. The true force is among the model outputs.
        curve = curve._replace(title=f"{name} (uncalibrated)", unit="")
    return curve, lambda: signal.values


def _possible_emg(recording: Recording, _: Body) -> Iterator[str]:
    """Files do not say what a channel measures, so all that are in volts or in no unit count."""
    for name, signal in recording.analog.items():
        in_volts = signal.unit.lower().removesuffix("s").removesuffix("olt")[-1:] in ("v", "")
        if signal.rate >= _SLOWEST_EMG_HZ and (in_volts or "emg" in name.lower()):
            yield name


def _emg(recording: Recording, _: Body, typed: str) -> Recipe:
    name = match_name(typed, recording.analog, "analog channel", recording)
    signal = recording.analog[name]
    if signal.rate < _SLOWEST_EMG_HZ:
        raise CurveError(f"An EMG envelope needs {_SLOWEST_EMG_HZ:g} Hz, and “{name}” has less.")
    curve = CurveName(f"envelope:{name}", f"EMG envelope of {name}", signal.unit)
    return curve, lambda: _envelope(signal.values, signal.rate)


def _envelope(emg: Floats, rate: float) -> Floats:
    from scipy.signal import butter, sosfiltfilt

    known = np.isfinite(emg)
    values = np.where(known, emg - mean_of_known(emg), 0)
    padding = min(round(rate / _LOW_PASS_HZ), len(values) - 1)
    high = butter(2, _HIGH_PASS_HZ, "highpass", fs=rate, output="sos")
    low = butter(2, _LOW_PASS_HZ, fs=rate, output="sos")
    rectified = np.abs(sosfiltfilt(high, values, padlen=padding))
    envelope = np.maximum(sosfiltfilt(low, rectified, padtype="even", padlen=padding), 0)
    return np.where(known, envelope, np.nan)


MODEL = CurveKind("model:LKneeAngles:x", _outputs_and_axes, _output)
ANALOG = CurveKind("analog:Fz1", lambda recording, _: recording.analog, _channel)
ENVELOPE = CurveKind("envelope:EMG1", _possible_emg, _emg)
