"""The dashboard, for `panel serve app.py`."""

from sbi_dash.ui.shell import create_page

create_page().servable()
