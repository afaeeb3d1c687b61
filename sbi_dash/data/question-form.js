// The browser's half of ui/loading/question_form.py.
export function render({ model }) {
  const root = document.createElement("div");
  root.className = "question";
  root.innerHTML = `
    <div class="spread"><h2 class="title" role="status"></h2><button class="link" title="Keep the data loaded before">Cancel</button></div>
    <p class="caption"></p>
    <div class="choices"></div>
    <form class="entry">
      <label>Another rate (Hz)<input type="number" min="0.001" step="any" title="Samples per second of the recording system" required></label>
      <button class="button" title="Read the times as samples at this rate">Use this rate</button>
    </form>`;
  const [head, problem, choices, other] = root.children;
  head.lastChild.onclick = () => model.send_msg("cancel");
  other.onsubmit = (event) => {
    event.preventDefault();
    model.send_msg(["type", model.form.option, other.elements[0].valueAsNumber]);
  };

  function follow() {
    const form = model.form;
    head.firstChild.textContent = form.title ?? "";
    problem.textContent = form.problem ?? "";
    other.hidden = form.option !== "sampling_rate";
    other.reset();
    choices.replaceChildren();
    for (const [index, [label, description]] of (form.choices ?? []).entries()) {
      const button = choices.appendChild(document.createElement("button"));
      button.className = "button";
      button.innerHTML = `<strong></strong> <span class="caption"></span>`;
      [button.firstChild.textContent, button.lastChild.textContent] = [label, description];
      button.onclick = () => model.send_msg(["choose", form.option, index]);
    }
  }
  model.on("form", follow);
  follow();
  return root;
}
