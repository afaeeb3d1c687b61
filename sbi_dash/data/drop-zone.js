// The browser's half of ui/loading/drop_zone.py. It offers names and sizes, and sends what the server asks for.

// The files belong to the page, so that another drop zone carries on if this one's tab is left.
const page = (globalThis.sbiDashUpload ??= { drop: null });

async function* filesIn(entry) {
  if (entry.isFile) {
    yield [entry.fullPath, await new Promise((resolve, reject) => entry.file(resolve, reject))];
    return;
  }
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const child of batch) if (!child.name.startsWith(".")) yield* filesIn(child);
  }
}

export function render({ model }) {
  const root = document.createElement("div");
  root.className = "dropping";
  root.innerHTML = `
    <div class="target">
      <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M12 15V4M7.5 8.5 12 4l4.5 4.5M4 14v4a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-4"/></svg>
      <strong>Drop spike times here</strong>
      <span class="caption">Files, a sorter's folder or a zip, up to ${model.limit}</span>
      <div class="group"><button class="button" title="One or several files of spike times, or a zip">Choose files</button><button class="button" title="A sorter’s output folder, or one with a file for each unit">Choose a folder</button></div>
      <input type="file" multiple hidden><input type="file" webkitdirectory hidden>
    </div>
    <div class="target working"><span role="status"></span><div class="job"><progress></progress><button class="button" title="Keep the data loaded before">Cancel</button></div></div>
    <div class="notice tone-error" role="alert"><span></span> <button class="link" title="Hide this message">Dismiss</button></div>`;
  const [target, working, error] = root.children;
  const [text, bar, cancel] = working.querySelectorAll("span, progress, button");
  const [message, dismiss] = error.children;
  cancel.onclick = dismiss.onclick = () => model.send_msg("cancel");

  function offer(named) {
    named = named.slice(0, model.most_files + 1); // Enough for the server to refuse.
    Object.assign(page, { drop: String(Math.random()), files: named.map(([, file]) => file), sent: null });
    model.send_msg(["offer", page.drop, named.map(([name, file]) => [name, file.size])]);
  }

  async function send({ drop, start, stop, files }) {
    if (drop !== page.drop || start === page.sent) return;
    page.sent = start;
    if (files) page.blob = new Blob(files.map((index) => page.files[index]));
    try {
      model.send_msg(["chunk", drop, start, await page.blob.slice(start, stop).arrayBuffer()]);
    } catch {
      if (drop === page.drop) model.send_msg(["unreadable", page.files[0].name]);
    }
  }

  target.querySelectorAll("input").forEach((input, index) => {
    target.querySelectorAll("button")[index].onclick = () => input.click();
    input.onchange = () => {
      offer([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
      input.value = ""; // Or choosing the same file again would do nothing.
    };
  });

  // The whole window takes the drop: a near miss would make the browser open the file and leave the page.
  async function dragged(event) {
    if (event.defaultPrevented || !root.offsetWidth || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    root.classList.toggle("hovered", event.type === "dragover");
    if (event.type !== "drop") return;
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const named = [];
    for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
      try {
        for await (const found of entry?.isDirectory ? filesIn(entry) : [[file.name, file]]) {
          if (named.push(found) > model.most_files) break;
        }
      } catch {
        return model.send_msg(["unreadable", entry?.name ?? ""]);
      }
    }
    offer(named);
  }
  const listening = new AbortController();
  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, dragged, { signal: listening.signal });
  model.on("remove", () => listening.abort());

  function follow() {
    const { kind, fraction, request } = model.status;
    root.classList.toggle("asking", kind === "asking");
    target.hidden = kind === "busy";
    working.hidden = kind !== "busy";
    error.hidden = kind !== "error";
    text.textContent = message.textContent = "";
    (kind === "error" ? message : text).textContent = bar.ariaLabel = model.status.text ?? "";
    if (fraction) bar.value = fraction;
    else bar.removeAttribute("value");
    if (request) send(request);
  }
  model.on("status", follow);
  follow();
  return root;
}
