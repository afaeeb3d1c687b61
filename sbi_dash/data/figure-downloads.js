// The browser's half of ui/figure_downloads.py.
const FORMATS = { SVG: "Vector, with editable text", PNG: "300 dpi", CSV: "The numbers" };
const PLAIN = [480, 320], WIDE = [672, 288]; // At 96 to the inch: 5 and 7 inches across.
const PLACES = ["center", "above", "below", "left", "right"];
const DPI = 300;
const DRAWN_STYLES = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "opacity", "font-size", "font-weight", "text-anchor"];
const SCREEN_ONLY = ["toolbar", "elements", "styles", "js_event_callbacks", "js_property_callbacks", "subscribed_events"];

export function render({ model }) {
  const menu = document.createElement("div");
  Object.assign(menu, { className: "menu", popover: "auto", role: "group", ariaLabel: "Download as" });
  const problem = Object.assign(document.createElement("p"), { role: "alert" });
  let opener, figure;

  for (const [format, help] of Object.entries(FORMATS)) {
    const button = menu.appendChild(document.createElement("button"));
    button.innerHTML = `<strong>${format}</strong> <span>${help}</span>`;
    Object.assign(button, { ariaLabel: format, title: help, onclick: () => download(format).catch(fail) });
  }
  menu.append(problem);

  async function download(format) {
    const about = describe(figure);
    const { diagram } = opener; // A drawing that is no Bokeh plot brings its own `svg` and `csv()`.
    if (format === "CSV" && diagram) return finish(new Blob(["\ufeff", diagram.csv()]), `${about.name}.csv`);
    if (format === "CSV") return model.send_msg({ id: figure.model.id, name: `${about.name}.csv` });
    const picture = diagram ? copyOnPaper(diagram.svg, model) : await draw(figure.model, about, model);
    if (format === "SVG") finish(picture.svg, `${about.name}.svg`);
    else finish(await png(picture), `${about.name}.png`);
  }
  function finish(blob, name) {
    const href = URL.createObjectURL(blob);
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    menu.hidePopover();
  }
  const fail = (error) => (problem.textContent = `No file was made. ${error}`);
  // The mark at the start tells spreadsheets that the text is UTF-8.
  model.on("msg:custom", ({ csv, name, error }) => (error ? fail(error) : finish(new Blob(["\ufeff", csv], { type: "text/csv" }), name)));

  document.addEventListener("click", (event) => {
    const button = event.composedPath().find((element) => element.classList?.contains("download-figure"));
    if (!button) return;
    opener = button;
    figure = [...Bokeh.index.all_views()].find((view) => view.el === button.getRootNode().host);
    problem.textContent = "";
    menu.showPopover();
    const { right, top, bottom } = button.getBoundingClientRect();
    menu.style.left = `${Math.max(right - menu.offsetWidth, 4)}px`;
    menu.style.top = `${top > menu.offsetHeight + 8 ? top - menu.offsetHeight - 4 : bottom + 4}px`;
    menu.firstChild.focus();
  });
  menu.onbeforetoggle = (event) => {
    opener.ariaExpanded = String(event.newState === "open");
    // A popover returns the focus by itself, but not into a shadow root.
    if (menu.matches(":focus-within")) opener.focus({ preventScroll: true });
  };
  menu.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Tab: event.shiftKey ? -1 : 1 }[event.key];
    if (!step) return;
    const buttons = [...menu.querySelectorAll("button")];
    buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
    event.preventDefault();
  };
  return menu;
}

// A file is named after its card. Figures that share a card are told apart by an axis.
function describe(view) {
  const axisLabel = (plot, side) => plot[side].find((part) => part.axis_label)?.axis_label ?? "";
  let card = view;
  while (card.parent && !card.model.css_classes.includes("surface")) card = card.parent;
  const parts = [...card.views.all_views()];
  const text = (selector) => parts.map((part) => part.shadow_el?.querySelector(selector)).find(Boolean)?.textContent.trim();
  const plots = parts.filter((part) => part.frame && part.model.renderers && part.model.visible).map((part) => part.model);
  const side = ["left", "below"].find((side) => new Set(plots.map((plot) => axisLabel(plot, side))).size > 1);
  const title = text("h2.title") ?? "Figure";
  const words = `${title} ${side ? axisLabel(view.model, side) : ""}`.normalize("NFKD").replace(/[\p{M}’]/gu, "");
  const name = words.toLowerCase().match(/[\p{L}\p{N}]+/gu).join("-").slice(0, 80);
  return { name, title, caption: text(".caption") ?? "" };
}

// Bokeh's own clone would part what models share, such as a legend and its renderers.
function copyOf(plot, onPaper) {
  const copies = new Map();
  function copy(value) {
    if (typeof value === "string") return Object.hasOwn(onPaper, value) ? onPaper[value] : value;
    if (Array.isArray(value)) return value.map(copy);
    if (value?.constructor === Object) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copy(item)]));
    if (!value?.syncable_properties) return value;
    if (!copies.has(value)) {
      const skipped = plot.match_aspect && value.type === "DataRange1d" ? ["start", "end"] : SCREEN_ONLY;
      const own = [...value.syncable_properties()].filter((p) => p.dirty && !p.readonly && !skipped.includes(p.attr));
      copies.set(value, new value.constructor(Object.fromEntries(own.map((p) => [p.attr, copy(p.get_value())]))));
    }
    return copies.get(value);
  }
  return copy(plot);
}

function forPaper(original, { on_paper, ink }) {
  const make = (type, attributes) => new (Bokeh.Models[type])(attributes);
  const plot = copyOf(original, on_paper);
  const [width, height] = original.tags.includes("wide") ? WIDE : PLAIN;
  plot.setv({ width, height, sizing_mode: "fixed", output_backend: "svg", toolbar_location: null, hidpi: false });
  plot.setv({ background_fill_color: null, border_fill_color: null, margin: 0, min_border_top: 10, min_border_left: 8, min_border_right: 20 });
  const axes = [...plot.left, ...plot.below].filter((part) => "axis_label" in part);
  for (const axis of axes) {
    axis.setv({ axis_line_color: ink, major_tick_line_color: ink, axis_label_text_font_size: "12px", major_label_text_font_size: "11px" });
    if (axis.axis_label) axis.visible = true; // On the page it may borrow the axis of the figure below.
  }
  // Above the data, where it hides none.
  for (const legend of PLACES.flatMap((place) => plot[place]).filter((part) => part.type === "Legend")) {
    const labels = legend.items.filter((item) => item.visible).flatMap((item) => item.get_labels_list_from_label_prop());
    const [room, widths] = [width - 70, labels.map((label) => 38 + 5.3 * label.length)];
    const ncols = widths.reduce((sum, each) => sum + each, 0) < room ? labels.length : Math.floor(room / Math.max(...widths));
    legend.setv({ location: "top_left", orientation: "horizontal", ncols: Math.max(ncols, 1), nrows: "auto" });
    // Unsized, an SVG swatch is 500 pixels square, and leaves the data no room.
    const stylesheets = [`svg { width: ${legend.glyph_width}px; height: ${legend.glyph_height}px; } .bk-item { margin-right: 12px; }`];
    legend.setv({ stylesheets, label_text_font_size: "11px", spacing: 0, margin: 2 });
    for (const place of PLACES) plot[place] = plot[place].filter((part) => part !== legend);
    if (legend.visible && labels.length) plot.above = [...plot.above, legend];
  }
  // A named colour scale, which the page explains in a caption, gets a bar.
  for (const { glyph, data_source } of plot.renderers) {
    if (!glyph?.color_mapper?.name || !data_source.get_length() || plot.right.some((part) => part.type === "ColorBar")) continue;
    const look = { title_text_font_style: "normal", title_text_font_size: "12px", title_text_color: ink, major_label_text_color: ink };
    const font = axes[0].axis_label_text_font;
    const bar = { color_mapper: glyph.color_mapper, title: glyph.color_mapper.name, title_text_font: font, major_label_text_font: font };
    plot.right = [...plot.right, make("ColorBar", { ...bar, ...look, width: 12, padding: 6, bar_line_color: ink, background_fill_color: null })];
  }
  return plot;
}

async function draw(original, about, model) {
  const plot = forPaper(original, model);
  const stage = document.body.appendChild(Object.assign(document.createElement("div"), { className: "paper", inert: true }));
  let view;
  try {
    view = await Bokeh.require("core/build_views").build_view(plot);
    view.build(stage);
    await view.ready;
    // Legends are measured by the browser, and the plot then makes room for them.
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    await view.ready;
    const svg = view.export("svg").ctx.get_svg();
    sharpenImages(svg, view);
    // Bokeh writes each text twice, and much else that cannot be seen, which would hinder editing.
    for (const unseen of svg.querySelectorAll('text[fill="none"][stroke-opacity="0"], :not(clipPath) > [fill="none"][stroke="none"]')) unseen.remove();
    const add = (tag) => svg.insertBefore(document.createElementNS(svg.namespaceURI, tag), svg.firstChild);
    const set = (element, values) => Object.entries(values).forEach(([name, value]) => element.setAttribute(name, value));
    set(add("rect"), { width: plot.width, height: plot.height, fill: "white" });
    add("desc").textContent = about.caption;
    add("title").textContent = about.title;
    set(svg, { viewBox: `0 0 ${plot.width} ${plot.height}`, width: `${0.75 * plot.width}pt`, height: `${0.75 * plot.height}pt` });
    const text = new XMLSerializer().serializeToString(svg).replace(/[\x00-\x08\x0b\x0c\x0e-\x1f]/g, ""); // XML forbids these.
    return { svg: new Blob([text], { type: "image/svg+xml" }), width: plot.width, height: plot.height };
  } finally {
    view?.remove();
    stage.remove();
  }
}

// With the light theme's styles written into each shape, so that the file stands alone.
function copyOnPaper(original, { on_paper }) {
  const stage = document.body.appendChild(Object.assign(document.createElement("div"), { className: "paper" }));
  stage.style.cssText = original.getRootNode().host.style.cssText; // It may set colours.
  const holder = stage.attachShadow({ mode: "open" }).appendChild(original.parentNode.cloneNode(false));
  const svg = holder.appendChild(original.cloneNode(true));
  const { width, height } = svg.viewBox.baseVal;
  for (const shape of svg.querySelectorAll("path, rect, circle, text")) {
    const style = getComputedStyle(shape);
    for (const name of DRAWN_STYLES) shape.setAttribute(name, style.getPropertyValue(name));
    if (shape.style.translate) shape.setAttribute("transform", `translate(${shape.style.translate.replaceAll("px", "")})`);
    shape.removeAttribute("style");
  }
  svg.insertAdjacentHTML("afterbegin", `<rect width="${width}" height="${height}" fill="white"/>`);
  const font = Object.values(on_paper).find((value) => value.includes("sans-serif"));
  Object.entries({ width: `${0.75 * width}pt`, height: `${0.75 * height}pt`, "font-family": font }).forEach((pair) => svg.setAttribute(...pair));
  stage.remove();
  return { svg: new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }), width, height };
}

// Bokeh resamples an image to screen pixels. Put every cell back, as a block that no viewer will blur.
function sharpenImages(svg, view) {
  const cells = view.model.renderers.filter((r) => r.visible).flatMap((r) => view.views.find_one(r).glyph?.image_data ?? []);
  const images = svg.querySelectorAll("image");
  cells.slice(0, images.length).forEach((source, index) => {
    const [width, height] = [source.width, source.height].map((count) => count * Math.ceil(1500 / count));
    const context = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
    context.imageSmoothingEnabled = false;
    context.drawImage(source, 0, 0, width, height);
    images[index].setAttribute("href", context.canvas.toDataURL());
  });
}

async function png({ svg, width, height }) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: (width * DPI) / 96, height: (height * DPI) / 96 });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  const file = await new Promise((resolve) => canvas.toBlob(resolve));
  // A canvas states no resolution. This is the pHYs chunk for 300 dpi, which goes after the 33 bytes of header.
  const resolution = Uint8Array.from("000000097048597300002e2300002e230178a53f76".match(/../g), (byte) => parseInt(byte, 16));
  return new Blob([file.slice(0, 33), resolution, file.slice(33)], { type: "image/png" });
}
