// The browser's half of ui/show_code.py.
export function render({ model }) {
  const root = Object.assign(document.createElement("div"), { className: "group row" });
  root.innerHTML = `
    <button class="button" aria-haspopup="dialog" title="Python that reproduces this result">Show code</button>
    <dialog class="code-dialog" aria-label="Python code" closedby="any">
      <h2 class="title">This result in Python</h2>
      <p class="caption"></p>
      <pre tabindex="0" role="region" aria-label="Code"></pre>
      <div class="group">
        <span class="caption" role="status"></span>
        <button class="button" title="Copy the code to the clipboard" autofocus>Copy</button>
        <button class="button" title="Back to the dashboard">Close</button>
      </div>
    </dialog>`;
  const [open, copy, close] = root.querySelectorAll("button");
  const [dialog, hint, pre, status] = ["dialog", "p", "pre", "span"].map((tag) => root.querySelector(tag));
  open.onclick = () => model.send_msg("code");
  close.onclick = () => dialog.close();
  copy.onclick = () => {
    // A page served over plain http has no navigator.clipboard, and this works everywhere.
    const field = Object.assign(document.createElement("textarea"), { value: pre.textContent });
    dialog.appendChild(field).select();
    status.textContent = document.execCommand("copy") ? "Copied." : "Select the code and copy it yourself.";
    field.remove();
    copy.focus();
  };
  model.on("msg:custom", ({ code = "", error }) => {
    const where = code.includes("sd.read_spikes(") && !code.includes("sd.EXAMPLES") ? ", in the folder that holds your data" : "";
    hint.textContent = error ?? `Run it where sbi-dash is installed${where}.`;
    [pre.textContent, status.textContent] = [code, ""];
    pre.hidden = copy.hidden = !code;
    if (!dialog.open) dialog.showModal();
  });
  return root;
}
