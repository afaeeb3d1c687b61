// The browser's half of ui/learn/pager.py.
export function render({ model }) {
  const root = document.createElement("div");
  root.className = "pager";
  root.innerHTML = `
    <h2 aria-live="polite"><span></span> <span></span></h2>
    <button class="button" title="Go back one step">Previous</button>
    <button class="button" title="Go on to the next step">Next</button>`;
  const [heading, previous, next] = root.children;
  // Not `disabled`, which would drop the keyboard's focus at either end.
  for (const [button, move] of [[previous, -1], [next, 1]]) button.onclick = () => model.send_msg(move);
  function follow() {
    heading.children[0].textContent = `Step ${model.step} of ${model.titles.length}`;
    heading.children[1].textContent = model.titles[model.step - 1];
    previous.ariaDisabled = String(model.step === 1);
    next.ariaDisabled = String(model.step === model.titles.length);
  }
  const markPage = () => document.documentElement.toggleAttribute("data-lesson", model.active);
  model.on("step", () => {
    follow();
    root.scrollIntoView({ block: "nearest" });
  });
  model.on("active", markPage);
  follow();
  markPage();
  return root;
}
