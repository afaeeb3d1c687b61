// The browser's half of ui/choice.py.
export function render({ model }) {
  const root = document.createElement("div");
  const { listed } = model;
  root.className = "field";
  root.innerHTML = `
    <label for="input"></label>
    <button type="button" aria-expanded="false"><span aria-hidden="true">?</span><span class="unseen"></span></button>
    <${listed ? "select" : 'input type="checkbox"'} id="input" aria-describedby="help">${listed ? "</select>" : ""}
    <p id="help" hidden></p>`;
  const [label, ask, input, help] = root.children;
  label.textContent = model.label;
  help.textContent = ask.title = model.help;
  ask.lastChild.textContent = `Help on ${model.label}`;
  ask.onclick = () => {
    help.hidden = !help.hidden;
    ask.ariaExpanded = String(!help.hidden);
  };
  const state = listed ? "selectedIndex" : "checked";
  const follow = () => (input[state] = model.index);
  input.onchange = () => model.send_msg(Number(input[state]));
  function list() {
    if (listed) input.replaceChildren(...model.options.map((option) => new Option(option)));
    follow();
  }
  model.on("index", follow);
  model.on("options", list);
  list();
  return root;
}
