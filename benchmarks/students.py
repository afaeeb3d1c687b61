"""What the members of a class do, and the checks that each sees only their own latest results."""

import asyncio
import re
import time
from pathlib import Path

import numpy as np

import sbi_dash as sd
from benchmarks.light_client import Client
from sbi_dash.inference.wording import span

PAUSE_SECONDS = (5, 10)
TOUR = {
    "Simulate": "gamma shape",
    "Inference": "of 1,000 units",
    "Plan": "With 5 neurons",
    "Studies": "Shipped results",
    "Learn": "Try this",
    "Data": "What is read",
}
"""Each tab, and words that show once it is ready."""
_P, _S = "Connection probability p", "Observed neurons s"


class Student:
    """The last digits of every p that they ask for are their own number."""

    def __init__(self, number: int) -> None:
        self.client, self.waits = Client(), []
        self._number, self._rng = number, np.random.default_rng(number)
        self._asked, self._s = [], 20
        self._infers = number % 2 == 1

    async def arrive(self, url: str) -> None:
        await self.client.open(url, f"p={self._next_p()}" + "&tab=Inference" * self._infers)
        await self.client.until(self._sees_the_latest)

    async def work(self, busy: asyncio.Future) -> None:
        """One action after each pause, for as long as the heavy work lasts."""
        await asyncio.sleep(self._rng.uniform(0, PAUSE_SECONDS[1]))
        while not busy.done():
            start = time.perf_counter()
            await self.act()
            self.waits.append(time.perf_counter() - start)
            await asyncio.wait([busy], timeout=self._rng.uniform(*PAUSE_SECONDS))

    async def act(self) -> None:
        """Move a slider, and wait for its numbers and its main plots."""
        client, before = self.client, self.client.updates.copy()
        if self._infers and self._rng.random() < 0.5:
            self._s = 10 + (self._s + int(self._rng.integers(1, 10))) % 30
            await client.tell(_S, str(self._s))
        else:
            if self._rng.random() < 0.2:  # A slip, corrected at once, whose result must not win.
                await client.tell(_P, self._next_p())
            await client.tell(_P, self._next_p())
        plots = ["curve"] if self._infers else ["rate", "potentials"]
        await client.until(
            lambda: all(client.updates[name] > before[name] for name in plots) and self._sees_the_latest()
        )

    def check(self) -> None:
        """Only their own results were shown, in the order asked, and the last is what Python gives."""
        pattern = r"(?:p = (?=[\d.]+ · w)|True p\D+)(0\.\d+)"
        shown = [p for text in self.client.history for p in re.findall(pattern, text)]
        places = [self._asked.index(p) for p in shown]
        assert places == sorted(places), f"Student {self._number} asked for {self._asked} and saw {shown}"
        run = sd.simulate(sd.Model(p=float(self._asked[-1])), steps=100_000, seed=1, record=0)
        if self._infers:
            drawn = np.sort(np.random.default_rng(0).permutation(run.model.n)[: self._s])
            fit = sd.infer(run.sample()[drawn])
            assert self.client.shows(span(fit.interval)) if fit.interval else self._rejected()
        else:
            assert self.client.shows(f"{run.counts.sum():,} spikes")

    def _sees_the_latest(self) -> bool:
        p = self._asked[-1]
        if self._infers:
            return self._rejected() or (
                self.client.shows(f"&gt;{p}&lt;") and self.client.shows(f"{self._s} of 1,000 units")
            )
        return self.client.shows(f"p = {p} · w") and self.client.shows("100,000 steps")

    def _rejected(self) -> bool:
        """As one true model in a hundred is, and then no p is shown."""
        return self.client.updates["curve"] > 0 and not self.client.shows("The model fits:")

    def _next_p(self) -> str:
        while (p := f"0.0{self._rng.integers(20, 70)}{self._number:02}".rstrip("0")) in self._asked:
            pass
        self._asked.append(p)
        return p


async def build_a_table(client: Client, n: int) -> None:
    """On the Plan tab."""
    await client.tell("Neurons n", str(n))
    await client.until(lambda: client.shows(f"n = {n:,}") or client.shows("needs its own reference table"))
    await client.tell("Cost", "Build it")
    await client.until(lambda: client.shows(f"n = {n:,}"))


async def upload(client: Client, path: Path) -> None:
    """On the Data tab, until the summary is shown."""
    await client.upload(path)
    await client.until(lambda: client.shows(path.name))
