"""Features of windows of a signal, which come as (n_windows, n_channels, n_points)."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tangentlab.errors import InputError
from tangentlab.numerics import Array

LONGEST_SEGMENT, SHORTEST_SEGMENT = 512, 32
FLOOR = 1e-10  # of the mean power: below this lies only rounding
TINY = np.finfo(float).tiny


def usual_segment(window: int) -> int:
    """A quarter of a window, so that seven segments steady the estimate."""
    return min(window, max(SHORTEST_SEGMENT, min(LONGEST_SEGMENT, window // 4)))


def segments(windows: NDArray[Any], length: int) -> NDArray[Any]:
    """Welch's half-overlapping segments: a view, (n_windows, n_channels, n_segments, length)."""
    if length > windows.shape[-1]:
        raise InputError(
            f"preprocess.segment is {length}, and a window has {windows.shape[-1]} points. "
            "Use a shorter segment, or a longer `window`."
        )
    return sliding_window_view(windows, length, axis=-1)[..., :: length // 2, :]


def power_spectrum(windows: NDArray[Any]) -> Array:
    """Welch's estimate with a Hann taper, per cycle a point, from 0 to half the sampling rate."""
    parts = windows if windows.ndim == 4 else segments(windows, usual_segment(windows.shape[-1]))
    taper = np.hanning(parts.shape[-1] + 1)[:-1]
    tapered = np.subtract(parts, parts.mean(axis=-1, keepdims=True, dtype=float), order="C")
    tapered *= taper
    waves = np.fft.rfft(tapered).view(float)
    squares = np.einsum("wcsf,wcsf->wcf", waves, waves)
    return (squares[..., ::2] + squares[..., 1::2]) * (2 / (parts.shape[2] * (taper @ taper)))


def log_power(windows: NDArray[Any]) -> Array:
    power = power_spectrum(windows)
    return np.log(power + FLOOR * power.mean(axis=-1, keepdims=True) + TINY)


def log_spectrum(windows: NDArray[Any]) -> Array:
    """Less each channel's mean, so that a sensor's gain drops out."""
    levels = log_power(windows)
    return levels - levels.mean(axis=-1, keepdims=True)


def statistics(windows: NDArray[Any]) -> Array:
    """Sixteen indicators for each channel, averaged over any segments."""
    in_time = _in_time(windows if windows.ndim == 4 else windows[:, :, None]).mean(axis=2)
    return np.concatenate([in_time, _in_frequency(power_spectrum(windows))], axis=-1)


def _in_time(parts: NDArray[Any]) -> Array:
    mean = parts.mean(axis=-1, dtype=float)
    waves = parts - mean[..., None]
    sizes, squares = np.abs(waves), waves * waves
    variance, peak, level = squares.mean(axis=-1), sizes.max(axis=-1), sizes.mean(axis=-1)
    rms, count = np.sqrt(variance), parts.shape[-1]
    indicators = [
        mean,
        rms,
        peak,
        np.ptp(waves, axis=-1),
        _ratio(np.einsum("...p,...p", squares, waves) / count, rms**3),  # skewness
        _ratio(np.einsum("...p,...p", squares, squares) / count, variance**2),  # kurtosis
        _ratio(peak, rms),  # crest factor
        _ratio(rms, level),  # shape factor
        _ratio(peak, level),  # impulse factor
        _ratio(peak, np.sqrt(sizes).mean(axis=-1) ** 2),  # clearance factor
    ]
    return np.stack(indicators, axis=-1)


def _in_frequency(power: Array) -> Array:
    shares = _ratio(power, power.sum(axis=-1, keepdims=True))
    frequencies = np.linspace(0, 0.5, power.shape[-1])
    centre = (shares * frequencies).sum(axis=-1)
    offsets = frequencies - centre[..., None]
    second = shares * offsets * offsets
    spread = np.sqrt(second.sum(axis=-1))
    indicators = [
        centre,
        np.hypot(centre, spread),  # root mean square frequency
        spread,
        _ratio((second * offsets).sum(axis=-1), spread**3),  # skewness
        _ratio((second * offsets * offsets).sum(axis=-1), spread**4),  # kurtosis
        -(shares * np.log(shares + TINY)).sum(axis=-1),  # entropy
    ]
    return np.stack(indicators, axis=-1)


def _ratio(above: Array, below: Array) -> Array:
    """0 for a silent window."""
    return above / np.where(below > 0, below, np.inf)
