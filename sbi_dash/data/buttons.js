// The browser's half of ui/buttons.py.
export function render({ model }) {
  const root = document.createElement("div");
  Object.assign(root, { className: `group ${model.look}`, role: "group", ariaLabel: model.label });
  for (const [label, title] of Object.entries(model.options)) {
    const button = root.appendChild(document.createElement("button"));
    Object.assign(button, { className: "button", textContent: label, title, onclick: () => model.send_msg(label) });
  }
  function follow() {
    for (const button of root.children) button.ariaPressed = button.textContent === model.active ? "true" : null;
  }
  model.on("active", follow);
  follow();
  return root;
}
