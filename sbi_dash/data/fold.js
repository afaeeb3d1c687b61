// The browser's half of ui/fold.py.
export function render({ model }) {
  const button = Object.assign(document.createElement("button"), { className: "fold", title: model.help });
  button.onclick = () => (model.open = !model.open);
  function follow() {
    Object.assign(button, { textContent: model.label, ariaExpanded: String(model.open) });
  }
  model.on("label", follow);
  model.on("open", follow);
  follow();
  return button;
}
