"""What a reconstruction found, in numbers and in words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest

from sbi_dash.inference import wording
from sbi_dash.inference.reconstruction.peaks import LONGEST_DELAY
from sbi_dash.spikes.wording import counted, duration

ENOUGH_POWER = 0.8


@dataclass(frozen=True, eq=False, repr=False)
class Reconstruction:
    """The connections that cross-correlation finds among some units.

    Attributes
    ----------
    scores, connected
        Shape (s, s), in the order of `names`; [j, i] is j → i. The scores are z-scores, 0 on the diagonal.
    indirect
        How many further peaks are left out, as so weak that a chain or a shared input could explain them.
    power
        The chance to detect a connection of the given `strength`, as a mean over the pairs.
    seconds, seconds_needed
        The observed time, and about how much would give enough power: None if 1,000 times more would not.
    """

    names: tuple[str, ...]
    scores: NDArray[np.float64]
    connected: NDArray[np.bool_]
    indirect: int
    false_positive_rate: float
    level: float
    strength: float
    power: float
    bin_width: float
    seconds: float
    seconds_needed: float | None

    @property
    def pairs(self) -> int:
        return len(self.names) * (len(self.names) - 1)

    @property
    def detected(self) -> int:
        return int(self.connected.sum())

    @property
    def p_hat(self) -> float:
        """The share of ordered pairs with a detection. It is no estimate of p when `too_short`."""
        return self.detected / self.pairs

    @property
    def too_short(self) -> bool:
        return self.power < ENOUGH_POWER

    @property
    def interval(self) -> tuple[float, float]:
        """For p: Clopper and Pearson's, lowered for false positives and raised for missed connections."""
        low = binomtest(self.detected, self.pairs).proportion_ci(self.level).low
        high = binomtest(self.detected + self.indirect, self.pairs).proportion_ci(self.level).high
        rate = self.false_positive_rate
        return float(max(0, (low - rate) / (1 - rate))), float(high / max(self.power, high))

    @property
    def connections(self) -> list[tuple[str, str, float]]:
        """Source, target and score of each detection, the clearest first."""
        found = [
            (self.names[j], self.names[i], float(self.scores[j, i])) for j, i in np.argwhere(self.connected)
        ]
        return sorted(found, key=lambda connection: -connection[2])

    @property
    def headline(self) -> str:
        found = f"{counted(self.detected, 'connection')} detected among {self.pairs:,} ordered pairs"
        if not self.too_short:
            return f"{found}: a share of {wording.estimate(self.p_hat, self.interval, self.level)}."
        times = f"about {self.seconds_needed / self.seconds:,g}" if self.seconds_needed else "over 1,000"
        return (
            f"Too short to detect connections reliably: that would take {times} times the "
            f"{duration(self.seconds)} observed. The {found} {'is' if self.detected == 1 else 'are'} "
            "no estimate of p."
        )

    @property
    def power_in_words(self) -> str:
        return "over 99%" if self.power > 0.99 else f"{self.power:.0%}"

    @property
    def remarks(self) -> list[str]:
        step = 1000 * self.bin_width
        left_out = (
            f"Left out: {counted(self.indirect, 'weak peak')} that a chain or a shared input could "
            "explain. The interval’s upper end allows for the chance that such peaks are direct."
        )
        return [
            f"A connection is a brief rise in the target’s firing, {step:g} to {LONGEST_DELAY * step:g} ms "
            "after the source’s spikes. Slow shared rate changes and zero-lag synchrony do not count.",
            f"Chance alone gives up to {self.false_positive_rate * self.pairs:.2g} false detections "
            f"on average ({100 * self.false_positive_rate:g}% of the pairs).",
            f"A connection that adds {self.strength:.2g} to the chance of a spike in the next {step:g} ms is "
            f"detected {self.power_in_words} of the time. The interval allows for those misses and for "
            "false detections, but not for weaker, slower or inhibitory connections.",
            *[left_out] * bool(self.indirect),
            "An unobserved neuron that drives two units with different delays looks like a connection.",
        ]

    def to_dict(self) -> dict[str, Any]:
        """Plain values for JSON. `p_hat` is None when the recording is too short."""
        results = ("names", "pairs", "detected", "interval", "level", "power", "too_short", "seconds_needed")
        rest = ("indirect", "false_positive_rate", "strength", "headline", "remarks")
        return {name: getattr(self, name) for name in (*results, *rest)} | {
            "p_hat": None if self.too_short else self.p_hat,
            "connections": [dict(zip(("from", "to", "z"), found, strict=True)) for found in self.connections],
        }

    def __str__(self) -> str:
        return "\n".join([self.headline, *self.remarks])

    def __repr__(self) -> str:
        return f"<Reconstruction: {self.headline}>"
