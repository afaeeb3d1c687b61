// The browser's half of ui/slider.py. Values go to the server as text, and it alone judges them.
export function render({ model }) {
  const root = document.createElement("div");
  root.className = "field";
  root.innerHTML = `
    <label for="typed"></label>
    <button type="button" aria-expanded="false">?</button>
    <input id="typed" type="text" autocomplete="off" spellcheck="false" aria-describedby="help problem">
    <input type="range" aria-describedby="help">
    <p id="help" hidden></p>
    <p id="problem" class="problem" role="alert"></p>`;
  const [label, ask, typed, handle, help, problem] = root.children;
  label.textContent = model.label;
  help.textContent = ask.title = model.help;
  ask.ariaLabel = `Help on ${model.label}`;
  handle.ariaLabel = `${model.label} slider`;

  const position = (value) => (model.log ? Math.log10(Math.max(value, model.span[0])) : value);
  function format(value) {
    const [plain, short] = [model.whole ? value.toLocaleString("en-US") : String(value), value.toExponential()];
    return plain.length > 9 && short.length < 9 ? short.replace("+", "") : plain; // The box is narrow.
  }
  // Whole steps from zero, so that the round numbers are among the stops.
  handle.min = Math.floor(position(model.span[0]) / model.step + 1e-9);
  handle.max = Math.ceil(position(model.span[1]) / model.step - 1e-9);

  function handleValue() {
    const at = handle.value * model.step;
    const value = Number(model.log ? (10 ** at).toPrecision(2) : at.toPrecision(12));
    return Math.min(Math.max(model.whole ? Math.round(value) : value, model.span[0]), model.span[1]);
  }
  function show(value) {
    typed.value = handle.ariaValueText = format(value);
    handle.style.setProperty("--filled", `${(100 * (handle.value - handle.min)) / (handle.max - handle.min)}%`);
  }
  function follow() {
    problem.textContent = model.problem;
    problem.hidden = !model.problem;
    typed.ariaInvalid = String(Boolean(model.problem));
    if (model.problem && typed.value) return; // Leave the bad text there to be corrected.
    // Neighbouring stops may round to one value: moving back would trap the arrow keys.
    if (handleValue() !== model.value) handle.value = Math.round(position(model.value) / model.step);
    show(model.value);
  }

  handle.oninput = () => show(handleValue());
  handle.onchange = typed.onchange = () => model.send_msg(typed.value);
  ask.onclick = () => {
    help.hidden = !help.hidden;
    ask.ariaExpanded = String(!help.hidden);
  };
  model.on("value", follow);
  model.on("problem", follow);
  follow();
  return root;
}
