// The browser's half of ui/downloads.py.
export function render({ model }) {
  const root = document.createElement("div");
  root.className = "group downloads";
  let pieces = [];
  for (const [label, title] of Object.entries(model.options)) {
    const button = root.appendChild(document.createElement("button"));
    Object.assign(button, { className: "button", textContent: label, title });
    button.onclick = () => {
      pieces = [];
      model.send_msg(label);
    };
  }
  model.on("msg:custom", ({ chunk, name }) => {
    if (chunk) {
      pieces.push(new Blob([chunk])); // The browser may keep a Blob on disk.
      return model.send_msg("more");
    }
    const href = URL.createObjectURL(new Blob(pieces.splice(0), { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
  model.on("busy", () => [...root.children].forEach((button) => (button.disabled = model.busy)));
  return root;
}
