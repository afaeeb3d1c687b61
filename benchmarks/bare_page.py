"""The baseline of the dashboard: 24 widgets and two plots. The first slider redraws one curve."""

import holoviews as hv
import numpy as np
import panel as pn

hv.extension("bokeh")


def page() -> pn.template.BootstrapTemplate:
    sliders = [
        pn.widgets.FloatSlider(label=f"Slider {index}", start=1, end=9, value=1) for index in range(24)
    ]
    x = np.linspace(0, 10, 1000)

    def curve(frequency: float) -> hv.Curve:
        return hv.Curve((x, np.sin(frequency * x)))

    def name_source(plot, element) -> None:
        plot.handles["source"].name = "curve"

    look = {"responsive": True, "height": 300}
    moving = hv.DynamicMap(pn.bind(curve, sliders[0].param.value_throttled)).opts(**look, hooks=[name_source])
    return pn.template.BootstrapTemplate(sidebar=sliders, main=[moving, curve(2).opts(**look)])


if __name__ == "__main__":
    server = pn.serve(page, port=0, address="127.0.0.1", start=False, show=False, verbose=False)
    print(f"http://127.0.0.1:{server.port}/", flush=True)
    server.run_until_shutdown()
