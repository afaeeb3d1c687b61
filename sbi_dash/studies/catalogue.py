"""Every study by its name."""

from importlib import import_module

from sbi_dash.studies.names import NAMES
from sbi_dash.studies.study import Study

STUDIES: dict[str, Study] = {
    name: import_module(f"sbi_dash.studies.{name.replace('-', '_')}").STUDY for name in NAMES
}
