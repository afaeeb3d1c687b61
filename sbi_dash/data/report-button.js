// The browser's half of ReportButton in ui/inference/take_away.py.
export function render({ model }) {
  const root = Object.assign(document.createElement("div"), { className: "group row" });
  const button = root.appendChild(document.createElement("button"));
  Object.assign(button, {
    className: "button",
    textContent: "Download report",
    title: "One HTML file with the data's summary, the settings, the verdict, plots and a methods paragraph",
    onclick: () => model.send_msg("report"),
  });
  button.style.minWidth = "9.8em"; // The page must not move while the label changes.
  model.on("busy", () => (button.textContent = model.busy ? "Writing…" : "Download report"));
  model.on("msg:custom", ({ html, name }) => {
    const href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
  return root;
}
