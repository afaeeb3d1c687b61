// Put into every page that browser.py times. A change counts once the frame after it has been drawn.
const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
const source = (name) => window.Bokeh?.documents?.[0]?.get_model_by_name(name);

async function until(condition) {
  const deadline = performance.now() + 60_000;
  while (!condition()) {
    if (performance.now() > deadline) throw new Error("Nothing was drawn.");
    await new Promise((resolve) => setTimeout(resolve, 4));
  }
  await frame();
  return performance.now();
}

function drawn(name) {
  const draws = (view) => view.model.renderers?.some((renderer) => renderer.data_source?.name === name);
  const view = source(name)?.get_length() && [...Bokeh.index.all_views()].find((view) => view.frame && draws(view));
  return view && view.el.isConnected && view.has_finished();
}

window.firstPlot = (name) => until(() => drawn(name));

// Milliseconds from the next release of the mouse or of a key until all these sources have new data.
window.watch = (names) => {
  const before = names.map((name) => source(name).data);
  let start;
  for (const kind of ["pointerup", "keydown", "change"]) {
    addEventListener(kind, (event) => (start ??= event.timeStamp), { capture: true, once: true });
  }
  window.restart = () => (start = performance.now());
  window.timed = until(() => names.every((name, at) => source(name).data !== before[at])).then((end) => end - start);
};
