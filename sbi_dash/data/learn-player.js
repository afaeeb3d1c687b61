// The browser's half of ui/learn/player.py. It only shows frames, so playing costs the server nothing.
const PLACES = [[210, 36], [210, 204], [62, 120], [358, 120]];
const NOTES = [[248, 18, "start"], [248, 212, "start"], [62, 168, "middle"], [358, 168, "middle"]];
const RADIUS = 28;

function arrow([from, to], arrows) {
  const [[x0, y0], [x1, y1]] = [PLACES[from], PLACES[to]];
  const end = Math.hypot(x1 - x0, y1 - y0) - RADIUS - 4;
  const aside = arrows.some(([j, i]) => j === to && i === from) ? 8 : 0;
  const turn = (Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI;
  return `<path class="synapse" transform="translate(${x0} ${y0}) rotate(${turn}) translate(0 ${aside})"
    d="M${RADIUS + 4} 0H${end - 9}m0 -4l8 4l-8 4z"/>`;
}

function neuron([x, y], i) {
  const [noteX, noteY, anchor] = NOTES[i];
  return `<g class="neuron">
    <g transform="translate(${x} ${y})">
      <g clip-path="url(#cell)"><rect x="${-RADIUS}" y="${RADIUS}" width="${2 * RADIUS}" height="${2 * RADIUS}"/></g>
      <circle r="${RADIUS}"/><text class="number" y="7">${i + 1}</text>
    </g>
    <text class="potential" x="${noteX}" y="${noteY}" text-anchor="${anchor}"></text>
    <text class="chance" x="${noteX}" y="${noteY + 18}" text-anchor="${anchor}"></text>
  </g>`;
}

export function render({ model }) {
  const root = document.createElement("div");
  root.className = "player";
  root.innerHTML = `
    <svg viewBox="0 0 420 240" role="img" aria-label="Four neurons and their connections">
      <clipPath id="cell"><circle r="${RADIUS}"/></clipPath>
      ${model.arrows.map((pair) => arrow(pair, model.arrows)).join("")}${PLACES.map(neuron).join("")}
    </svg>
    <div style="position: relative">${model.download_button}</div>
    <p role="status"></p>
    <div class="group" role="group" aria-label="Time">
      <button class="button" title="Run the network, or pause it">Play</button>
      <button class="button" title="Go forward by one step">Step</button>
      <button class="button" title="Go back by one step">Back</button>
      <button class="button" title="Go back to t = 0">Rewind</button>
    </div>`;
  const [play, step, back, rewind] = root.querySelectorAll(".button");
  const story = root.querySelector("p");
  let [t, timer] = [model.window, null];

  function csv() {
    const { fired, potentials, chances } = model.frames[t];
    const rows = potentials.map((potential, i) => [t, i + 1, potential, chances[i], Number(fired[i])]);
    return ["Step t,Neuron,Potential V,Chance to fire,Spike", ...rows].join("\n");
  }
  root.querySelector(".download-figure").diagram = { svg: root.querySelector("svg"), csv };

  function show(wanted) {
    if (!model.frames.length) return;
    t = Math.max(0, Math.min(wanted, model.frames.length - 1));
    const { fired, potentials, chances, text } = model.frames[t];
    root.querySelectorAll(".synapse").forEach((path, k) => {
      path.classList.toggle("cut", Boolean(model.cut[k]));
      path.classList.toggle("fired", fired[model.arrows[k][0]] && !model.cut[k]);
    });
    root.querySelectorAll(".neuron").forEach((cell, i) => {
      cell.classList.toggle("fired", fired[i]);
      cell.querySelector("rect").style.translate = `0 ${-2 * RADIUS * Math.min(potentials[i], 1)}px`;
      cell.querySelector(".potential").textContent = `V = ${potentials[i].toFixed(2)}`;
      cell.querySelector(".chance").textContent = `φ = ${Math.round(100 * chances[i])}%`;
    });
    story.textContent = `t = ${t}. ${text}`;
    Bokeh.documents[0].get_model_by_name("lesson time")?.setv({ start: t + 0.5 - model.window, end: t + 0.5 });
    if (t === model.frames.length - 1) run(false);
  }
  function run(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(() => show(t + 1), 1000 / model.speed) : null;
    play.textContent = playing ? "Pause" : "Play";
    story.ariaLive = playing ? "off" : "polite";
  }
  function jump(to) {
    run(false);
    show(to);
  }

  play.onclick = () => {
    run(!timer);
    if (timer) show((t + 1) % model.frames.length);
  };
  step.onclick = () => jump(t + 1);
  back.onclick = () => jump(t - 1);
  rewind.onclick = () => jump(0);
  model.on("frames", () => show(t));
  model.on("cut", () => show(t));
  model.on("speed", () => run(timer));
  model.on("active", () => run(false));
  model.on("remove", () => run(false));
  show(t);
  return root;
}
