RECORDING_TAB = """
import numpy as np
import sbi_dash as sd
from sbi_dash.plots.recording_source import RecordingSource
from sbi_dash.ui import shell
from sbi_dash.ui.parts import stack
from sbi_dash.ui.raster_view import RasterView
from sbi_dash.ui.tab import Tab

class Recorded(Tab):
    def __init__(self, visitor):
        super().__init__(visitor, needs_run=False)
        rng = np.random.default_rng(0)
        trains = {f"tt{unit}_c1": rng.uniform(100, 700, 200 * unit) for unit in range(1, 31)}
        source = RecordingSource(sd.Recording.from_times(trains).excluding([[300, 350]]))
        self.large, self.small = RasterView(visitor), RasterView(visitor, "Small", height=140, compact=True)
        self.large.show(source)
        self.small.show(source, source.whole._replace(start=295, stop=355, high=5))

    def __panel__(self):
        return stack(self.large, self.small)

shell.TABS = {"Simulate": shell.TABS["Simulate"], "Recorded": "__main__:Recorded"}
"""


def test_a_recording_zooms_like_a_run(start_server, open_dashboard):
    with start_server(setup=RECORDING_TAB) as server:
        dashboard = open_dashboard(server)
        dashboard.press("Recorded")
        dashboard.sees("Density of all 30 units")
        dashboard.sees("in view, from 5 of 30 units")
        dashboard.press("Close-up")
        dashboard.sees("in view, from all 30 units")
        dashboard.page.close()
