// The browser's half of ui/data/unit_table.py. A few rows are reused for whichever units are in view.
const ROW_HEIGHT = 26;
const ROWS_DRAWN = 40;

export function render({ model }) {
  const root = document.createElement("div");
  root.className = "units";
  root.style.setProperty("--row", `${ROW_HEIGHT}px`);
  root.innerHTML = `<div><table aria-label="Units"><thead><tr><th><input type="checkbox" aria-label="Select all units" title="Use every unit, or none"></th></tr></thead><tbody></tbody></table></div>`;
  const [track, table, head, all, body] = root.querySelectorAll("div, table, thead tr, input, tbody");
  let [order, ticks, sortedBy, direction, lastTicked] = [[], [], null, 1, null];

  function select(units, selected) {
    for (const unit of units) ticks[unit] = selected;
    model.send_msg(["select", units, selected]);
    draw();
  }
  all.onclick = () => select(order, all.checked);

  const headings = model.columns.map(([text, places, title], column) => {
    const cell = head.appendChild(document.createElement("th"));
    cell.className = places === null ? "text" : "";
    Object.assign(cell.appendChild(document.createElement("button")), { textContent: text, title });
    cell.onclick = () => {
      [sortedBy, direction] = [column, sortedBy === column ? -direction : 1];
      root.scrollTop = 0;
      sort();
    };
    return cell;
  });

  const rows = Array.from({ length: ROWS_DRAWN }, () => {
    const row = body.insertRow();
    row.innerHTML = `<td><input type="checkbox" title="Use this unit. With Shift, a run of units"></td>`;
    for (const heading of headings) row.insertCell().className = heading.className;
    row.cells[1].innerHTML = `<button aria-description="Show its intervals and correlograms"></button>`; // For the keyboard; the whole row takes a click.
    const box = row.querySelector("input");
    row.onclick = (event) => {
      if (!row.cells[0].contains(event.target)) return model.send_msg(["show", order[row.place]]);
      const from = event.shiftKey ? (lastTicked ?? row.place) : row.place;
      lastTicked = row.place;
      select(order.slice(Math.min(from, row.place), Math.max(from, row.place) + 1), !ticks[order[row.place]]);
    };
    return Object.assign(row, { box });
  });

  function sort() {
    order = (model.cells[0] ?? []).map((_, unit) => unit);
    const values = sortedBy === 0 ? [...order] : model.cells[sortedBy]; // Names come in natural order.
    const compare = (a, b) => (a === null) - (b === null) || direction * ((a > b) - (a < b));
    if (values) order.sort((a, b) => compare(values[a], values[b]));
    headings.forEach((cell, at) => (cell.ariaSort = at !== sortedBy ? null : direction > 0 ? "ascending" : "descending"));
    track.style.height = `${(order.length + 1) * ROW_HEIGHT}px`;
    lastTicked = null;
    draw();
  }

  function format(value, places) {
    if (value === null) return model.undefined;
    if (places === null) return value;
    if (places && value && value < 0.1) return value.toPrecision(2);
    return value.toLocaleString("en-US", { minimumFractionDigits: places, maximumFractionDigits: places });
  }

  function draw() {
    const first = Math.max(0, Math.min(Math.floor(root.scrollTop / ROW_HEIGHT) - 12, order.length - ROWS_DRAWN));
    track.style.paddingTop = `${first * ROW_HEIGHT}px`;
    table.ariaRowCount = order.length + 1;
    all.checked = ticks.length > 0 && ticks.every(Boolean);
    all.indeterminate = !all.checked && ticks.some(Boolean);
    rows.forEach((row, at) => {
      const unit = order[(row.place = first + at)];
      if ((row.hidden = unit === undefined)) return;
      Object.assign(row, { ariaRowIndex: row.place + 2, ariaCurrent: unit === model.shown ? "true" : null });
      Object.assign(row.box, { checked: ticks[unit], ariaLabel: `Select unit ${model.cells[0][unit]}` });
      row.cells[1].title = model.cells[0][unit];
      model.columns.forEach(([, places], column) => {
        const cell = row.cells[column + 1];
        (cell.firstElementChild ?? cell).textContent = format(model.cells[column][unit], places);
      });
    });
  }

  function tick() {
    ticks = [...model.ticks].map((mark) => mark === "1");
    draw();
  }
  function reveal() {
    const top = order.indexOf(model.shown) * ROW_HEIGHT;
    root.scrollTop = Math.min(top, Math.max(root.scrollTop, top + 2 * ROW_HEIGHT - root.clientHeight));
    draw();
  }
  root.onscroll = draw;
  model.on("cells", sort);
  model.on("ticks", tick);
  model.on("shown", reveal);
  sort();
  tick();
  return root;
}
