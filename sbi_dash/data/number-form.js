// The browser's half of ui/data/number_form.py.
export function render({ model }) {
  const root = document.createElement("form");
  root.className = "entry";
  const boxes = model.labels.map((text) => {
    const label = root.appendChild(document.createElement("label"));
    label.textContent = text;
    const box = label.appendChild(document.createElement("input"));
    return Object.assign(box, { type: "number", step: "any", required: model.required, title: model.help });
  });
  Object.assign(root.appendChild(document.createElement("button")), { className: "button", textContent: model.action, title: model.help });
  root.onsubmit = (event) => {
    event.preventDefault();
    model.send_msg(boxes.map((box) => (box.value === "" ? null : box.valueAsNumber)));
    if (!model.content.values) root.reset();
  };
  function follow() {
    const { values, hints } = model.content;
    boxes.forEach((box, at) => Object.assign(box, { value: values?.[at] ?? "", placeholder: hints?.[at] ?? "" }));
  }
  model.on("content", follow);
  follow();
  return root;
}
