// The browser's half of CopyLink in ui/link_bar.py.
export function render({ model }) {
  const root = document.createElement("div");
  root.className = "group row";
  root.innerHTML = `<button class="button copy" aria-live="polite" title="Copy an address that opens this view">Copy link</button>`;
  const [button] = root.children;
  button.onclick = () => {
    // Not navigator.clipboard, which plain http on a classroom's network lacks.
    const fill = (event) => {
      event.clipboardData.setData("text/plain", location.href);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    if (!copied) return prompt("Copy this address:", location.href);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy link"), 2000);
  };
  let timer;
  function follow() {
    clearTimeout(timer); // Browsers limit how often the address may change.
    timer = setTimeout(() => history.replaceState(null, "", location.pathname + (model.query && `?${model.query}`)), 100);
  }
  model.on("query", follow);
  follow();
  return root;
}
