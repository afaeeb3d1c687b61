"""A finished study, and its files."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pandas as pd

from sbi_dash import __version__
from sbi_dash.studies.catalogue import STUDIES
from sbi_dash.studies.settings import Settings
from sbi_dash.studies.study import Chart, Claim, Study

FORMAT_VERSION = 1
SHIPPED_FOLDER = Path(__file__).parents[1] / "data" / "studies"


@dataclass(frozen=True, eq=False, repr=False)
class StudyResult:
    """`table` has a row for each number. `networks` counts the simulations behind it."""

    name: str
    settings: Settings
    table: pd.DataFrame
    networks: int
    version: str = __version__
    claims: list[Claim] = field(init=False)
    charts: list[Chart] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "claims", list(self.study.claims(self.table, self.settings)))
        object.__setattr__(self, "charts", list(self.study.charts(self.table, self.settings)))

    @property
    def study(self) -> Study:
        return STUDIES[self.name]

    @property
    def provenance(self) -> str:
        p = self.table.p.dropna().unique()
        return (
            f"{self.networks:,} simulated networks at {len(p)} values of p from {p.min():g} to {p.max():g}, "
            f"with {self.settings}, by sbi-dash {self.version}."
        )

    def to_csv(self) -> str:
        return self.table.to_csv(index=False, float_format="%.6g", lineterminator="\n")

    def save(self, folder: Path) -> None:
        """NAME.csv has the numbers, and NAME.json says how they were made."""
        header = {"format_version": FORMAT_VERSION, "version": self.version, "networks": self.networks}
        about = header | {"settings": json.loads(self.settings.to_json())}
        (folder / f"{self.name}.csv").write_text(self.to_csv(), encoding="utf-8")
        (folder / f"{self.name}.json").write_text(json.dumps(about, indent=1) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path, name: str) -> StudyResult:
        about = json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))
        table = pd.read_csv(folder / f"{name}.csv", keep_default_na=False, na_values=[""])
        settings = Settings.from_json(json.dumps(about["settings"]))
        return cls(name, settings, table, about["networks"], about["version"])

    def __str__(self) -> str:
        claims = (f"- {claim} [{outcome}]\n  {found}" for claim, found, outcome in self.claims)
        return "\n".join([f"{self.study.title}: {self.provenance}", *claims])

    def __repr__(self) -> str:
        return f"<StudyResult of {self.name}: {len(self.table):,} rows>"


@cache
def shipped_result(name: str) -> StudyResult:
    return StudyResult.load(SHIPPED_FOLDER, name)
