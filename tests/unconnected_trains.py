"""Spike trains with no connection among them, which tempt a correlation test. Times are in seconds."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

import sbi_dash as sd


def steady(rng, units, seconds, rate=10):
    return [rng.uniform(0, seconds, rng.poisson(rate * seconds)) for _ in range(units)]


def shared_rate(rng, units, seconds, rate=10, smooth_ms=100):
    """All follow one log-normal rate."""
    wave = gaussian_filter1d(rng.normal(size=1000 * seconds), smooth_ms)
    total = np.cumsum(np.r_[0, np.exp(0.8 * wave / wave.std())])
    clock = np.arange(len(total)) / 1000
    return [np.interp(t / seconds * total[-1], total, clock) for t in steady(rng, units, seconds, rate)]


def bursts(rng, units, seconds, rate=3):
    """Bursts of three spikes on average, about 4 ms apart, whose starts follow a shared rate."""
    trains = []
    for starts in shared_rate(rng, units, seconds, rate):
        later = np.cumsum(rng.gamma(8, 0.0005, (len(starts), 12)), axis=1)
        trains.append((starts[:, None] + later)[np.arange(12) < rng.geometric(1 / 3, (len(starts), 1))])
    return trains


def synchrony(rng, units, seconds, jitter=0.002):
    """Each unit joins a third of some shared events."""
    (events,) = steady(rng, 1, seconds, rate=5)
    joined = (events[rng.random(len(events)) < 1 / 3] for _ in range(units))
    own = steady(rng, units, seconds)
    return [np.r_[rest, rng.normal(times, jitter)] for rest, times in zip(own, joined, strict=True)]


KINDS = {
    "steady, 10 Hz": steady,
    "steady, 0.5 Hz": lambda *given: steady(*given, rate=0.5),
    "shared rate, 100 ms": shared_rate,
    "shared rate, 10 ms": lambda *given: shared_rate(*given, smooth_ms=10),
    "bursts and a shared rate": bursts,
    "synchrony within 0.5 ms": lambda *given: synchrony(*given, jitter=0.0005),
    "synchrony within 2 ms": synchrony,
    "times rounded to 5 ms": lambda *given: [np.round(200 * times) / 200 for times in shared_rate(*given)],
}


def unconnected(kind, seed, units=30, seconds=600):
    trains = KINDS[kind](np.random.default_rng(seed), units, seconds)
    return sd.Recording.from_times(dict(enumerate(trains)), start=0, stop=seconds)
