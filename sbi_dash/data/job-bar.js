// The browser's half of ui/job_bar.py.
export function render({ model }) {
  const root = document.createElement("div");
  root.innerHTML = `<span role="status"></span><progress></progress><button class="button"></button>`;
  const [text, bar, button] = root.children;
  button.onclick = () => model.send_msg(button.textContent);
  function follow() {
    const status = model.status;
    root.className = `job tone-${status.kind}`;
    text.textContent = bar.ariaLabel = status.text;
    bar.hidden = status.kind !== "busy";
    if (status.fraction) bar.value = status.fraction;
    else bar.removeAttribute("value");
    button.hidden = !status.action;
    button.textContent = status.action ?? "";
    button.title = status.kind === "busy" ? "Stop this work" : "Start it again with the present settings";
  }
  model.on("status", follow);
  follow();
  return root;
}
