// The browser's half of report/page.py.
for (const plot of document.querySelectorAll(".plot")) {
  Bokeh.embed.embed_item(JSON.parse(plot.nextElementSibling.textContent), plot);
}
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));
// In a notebook, the frame takes the height of what it shows.
if (window.frameElement) {
  new ResizeObserver(() => (frameElement.style.height = `${document.body.offsetHeight + 1}px`)).observe(document.body);
}
