"use strict";
// Draws a map that was laid out in advance: dots and lines on a canvas, labels as text over it.

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const themed = name => getComputedStyle(document.body).getPropertyValue(`--${name}`);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const LINE = 17, MOST_LABELS_TRIED = 1200, FEW = 160;
const SIDES = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1]];

class WordMap {
  /** `camera` is [x, y, zoom], or null to show everything. `pick` is called with a word that was clicked. */
  constructor(element, camera, pick) {
    const data = this.data = JSON.parse(element.dataset.map);
    delete element.dataset.map;
    [this.x, this.y] = data.points.map((side, axis) => side.map(n => data.low[axis] + n * data.step[axis]));
    this.camera = camera ?? data.camera;
    this.hasAxes = data.axes.some(Boolean);
    this.found = [];
    this.canvas = make("canvas");
    this.labels = make("div");
    this.tip = make("p", {className: "tip", hidden: true});
    const button = (text, title, onclick) => make("button", {title, ariaLabel: title, onclick}, text);
    const buttons = make("div", {className: "zoom"},
      button("+", "Zoom in", () => this.zoom(1.7)), button("−", "Zoom out", () => this.zoom(1 / 1.7)),
      button("All", "Show everything", () => this.look(null)));
    this.view = make("div", {className: "view", tabIndex: 0}, this.canvas, this.labels, this.tip);
    element.append(this.view, make("div", {className: "under"}, buttons, this.legend()));
    this.listen(pick);
    this.sizing = new ResizeObserver(() => this.view.isConnected ? this.draw() : this.sizing.disconnect());
    this.sizing.observe(this.view);
  }

  legend() {
    const {legend: {title, names, ends}, palette} = this.data, box = make("div", {className: "legend"});
    const named = title && make("span", {}, title);
    const swatch = (colour, className = "") => make("i", {className, style: `background:${colour}`});
    if (names?.length) box.append(named, ...names.map((name, n) => make("span", {}, swatch(palette[n]), name)));
    if (ends && title) {
      box.append(named, make("span", {}, ends[0], swatch(`linear-gradient(90deg,${palette.slice(0, -1)})`, "ramp"), ends[1]));
    }
    return box;
  }

  /** Mark a word and its neighbours, and bring the word into view. */
  show(words) {
    const points = words.map(word => this.data.labels.indexOf(word));
    this.found = points[0] < 0 ? [] : points.filter(point => point >= 0).map((point, n) => ({
      point, at: [this.x[point], this.y[point]], label: this.data.labels[point], word: this.data.labels[point],
      style: n ? "strong" : "chosen", colour: themed("accent"),
    }));
    const lost = this.found.length && this.camera && this.area && !this.within(this.pixel(this.found[0].at));
    this.look(lost ? [...this.found[0].at, this.camera[2]] : this.camera);
  }

  look(camera) {
    this.camera = camera;
    this.pending ??= requestAnimationFrame(() => { this.pending = null; this.draw(); });
  }

  zoom(factor, pixel = this.middle, shift = [0, 0]) {
    const [x, y, zoom] = this.camera ?? [...this.centre, 1], next = clamp(zoom * factor, 0.5, 300);
    const moved = (from, axis) => from +
      ((pixel[axis] - this.middle[axis]) * (1 / zoom - 1 / next) - shift[axis] / next) / this.scale[axis];
    this.look([moved(x, 0), moved(y, 1), next]);
  }

  listen(pick) {
    const view = this.view, down = new Map();
    const place = event => {
      const box = view.getBoundingClientRect();
      return [event.clientX - box.left, event.clientY - box.top];
    };
    const grip = () => {
      const [a, b = a] = down.values();
      return {at: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], span: Math.hypot(a[0] - b[0], a[1] - b[1])};
    };
    const tell = pixel => {
      const item = this.itemAt(pixel);
      this.tip.textContent = item?.tip ?? "";
      this.tip.hidden = !item?.tip;
      return item;
    };
    let travelled = 0;
    view.onpointerdown = event => {
      if (event.button) return;
      view.setPointerCapture(event.pointerId);
      travelled = down.size ? Infinity : 0;
      down.set(event.pointerId, place(event));
    };
    view.onpointermove = event => {
      if (!down.has(event.pointerId)) return void tell(place(event));
      const before = grip();
      down.set(event.pointerId, place(event));
      const after = grip(), shift = [after.at[0] - before.at[0], after.at[1] - before.at[1]];
      travelled += Math.hypot(...shift);
      // Until the map is zoomed, one finger going up or down is scrolling the page.
      const scrolling = event.pointerType === "touch" && down.size === 1 && getComputedStyle(view).touchAction !== "none";
      if (travelled > 5 && !scrolling) this.zoom(before.span ? after.span / before.span : 1, before.at, shift);
    };
    view.onpointerup = event => {
      const item = down.delete(event.pointerId) && travelled <= 5 && tell(place(event));
      if (item?.word) pick(item.word);
      if (item?.style === "region") this.look([...item.at, 2.5 * (this.camera?.[2] ?? 1)]);
    };
    view.onpointercancel = event => down.delete(event.pointerId);
    view.onpointerleave = event => { if (event.pointerType === "mouse") this.tip.hidden = true; };
    view.addEventListener("wheel", event => {
      if (!(event.ctrlKey || view.matches(":focus-within, .alone *"))) return;  // It is scrolling the page.
      event.preventDefault();
      this.zoom(1.3 ** clamp(-event.deltaY / (event.ctrlKey ? 25 : 100), -1, 1), place(event));
    }, {passive: false});
    view.onkeydown = event => {
      const shift = {ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60]}[event.key];
      const factor = {"+": 1.5, "=": 1.5, "-": 1 / 1.5}[event.key];
      if (event.ctrlKey || event.metaKey || event.altKey || !(shift || factor || event.key === "Home")) return;
      event.preventDefault();
      if (event.key === "Home") this.look(null); else this.zoom(factor ?? 1, this.middle, shift);
    };
  }

  itemAt([x, y]) {
    const label = this.placed?.find(({box}) => x >= box[0] && x <= box[0] + box[2] && y >= box[1] && y <= box[1] + LINE);
    if (label) return label.item;
    let best, least = 12;
    for (const [point, px, py] of this.shown ?? []) {
      const distance = Math.abs(px - x) + Math.abs(py - y);
      if (distance < least) [best, least] = [point, distance];
    }
    return best === undefined ? null : this.item(best);
  }

  item(point) {
    const {labels, tips, palette, shades} = this.data, label = labels[point] ?? "";
    return {label, word: label, tip: tips[point] ?? label, style: "plain", colour: palette.at(shades[point])};
  }

  /** Work out the scale at which everything is on show. */
  fit(width, height) {
    const {axes, marks, lines} = this.data;
    const area = this.area = [axes[1] ? 62 : 0, 0, width, height - (axes[0] ? 46 : 0)];
    const others = [...marks.map(mark => mark.at), ...lines.flatMap(line => line.through)];
    this.extents ??= [this.x, this.y].map((side, axis) => side.concat(others.map(at => at[axis]))
      .reduce(([low, high], n) => [Math.min(low, n), Math.max(high, n)], [Infinity, -Infinity]));
    const margins = [this.x.length > 100 ? 28 : Math.min(70, width / 8), 34];
    const scales = this.extents.map(([low, high], axis) => (area[axis + 2] - area[axis] - 2 * margins[axis]) / (high - low));
    const even = Math.min(...scales.filter(scale => scale > 0 && scale < 1e12), 1e12) % 1e12 || 100;
    this.scale = scales.map((scale, axis) => (this.hasAxes && scale > 0 && scale < 1e12 ? scale : even) * (axis ? -1 : 1));
    this.centre = this.extents.map(([low, high]) => (low + high) / 2 || 0);
    this.middle = [(area[0] + area[2]) / 2, area[3] / 2];
  }

  pixel([x, y]) {
    const camera = this.camera ?? this.centre, zoom = camera[2] ?? 1;
    return [this.middle[0] + (x - camera[0]) * this.scale[0] * zoom, this.middle[1] + (y - camera[1]) * this.scale[1] * zoom];
  }

  within([x, y]) {
    return x >= this.area[0] && x <= this.area[2] && y >= 0 && y <= this.area[3];
  }

  draw() {
    const {clientWidth: width, clientHeight: height} = this.view, fine = Math.max(devicePixelRatio, 2);
    if (!width) return;
    this.view.classList.toggle("zoomed", Boolean(this.camera));
    this.fit(width, height);
    Object.assign(this.canvas, {width: width * fine, height: height * fine});
    const pen = this.pen = this.canvas.getContext("2d");
    pen.scale(fine, fine);
    this.family = getComputedStyle(this.view).fontFamily;
    this.drawAxes();
    pen.beginPath();
    pen.rect(this.area[0], 0, width, this.area[3]);
    pen.clip();
    this.drawDots();
    this.data.lines.forEach(line => this.drawLine(line));
    this.drawLabels();
  }

  dot(x, y, radius, colour) {
    const pen = this.pen;
    pen.fillStyle = colour;
    if (radius < 1.3) return pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    pen.beginPath();
    pen.arc(x, y, radius, 0, 7);
    pen.fill();
  }

  drawDots() {
    const {palette, shades, selected} = this.data, shown = this.shown = [];
    this.x.forEach((x, point) => {
      const at = this.pixel([x, this.y[point]]);
      if (this.within(at)) shown.push([point, ...at]);
    });
    const crowding = shown.length * LINE ** 2 / (this.area[2] * this.area[3]);
    this.radius = LINE * clamp(0.15 * crowding ** -0.2, 0.055, 0.26);
    for (const [point, x, y] of shown) {
      this.pen.globalAlpha = selected && !selected[point] ? 0.14 : crowding < 0.2 ? 0.85 : 0.6;
      this.dot(x, y, this.radius, palette.at(shades[point]));
    }
    this.pen.globalAlpha = 1;
  }

  stroke(corners, colour, width, dashes = []) {
    const pen = Object.assign(this.pen, {strokeStyle: colour, lineWidth: width});
    pen.setLineDash(dashes);
    pen.beginPath();
    corners.forEach(corner => pen.lineTo(...corner));
    pen.stroke();
  }

  drawLine({through, colour, arrow, dashed, width, opacity}) {
    const corners = through.map(at => this.pixel(at)), pen = this.pen;
    if (corners.length < 2) return;
    pen.globalAlpha = opacity;
    const [[x0, y0], [x, y]] = corners.slice(-2), length = Math.hypot(x0 - x, y0 - y);
    if (arrow && length > 8) {
      const [dx, dy] = [(x0 - x) / length, (y0 - y) / length], head = Math.min(6 + 3 * width, length - 6);
      const at = (back, side) => [x + dx * back - dy * side, y + dy * back + dx * side];
      pen.fillStyle = colour;
      pen.beginPath();
      [at(6, 0), at(6 + head, 0.4 * head), at(6 + head, -0.4 * head)].forEach(corner => pen.lineTo(...corner));
      pen.fill();
      corners[corners.length - 1] = at(6 + head, 0);
    }
    this.stroke(corners, colour, width, dashed ? [4 * width, 2.5 * width] : []);
    pen.globalAlpha = 1;
  }

  drawAxes() {
    const pen = this.pen, [left, , right, bottom] = this.area, camera = this.camera ?? [...this.centre, 1];
    Object.assign(pen, {font: `13px ${this.family}`, fillStyle: themed("muted"), textBaseline: "middle"});
    this.data.axes.forEach((title, axis) => {
      if (!title) return;
      const perPixel = 1 / Math.abs(this.scale[axis] * camera[2]), reach = perPixel * (axis ? bottom : right - left) / 2;
      const power = 10 ** Math.floor(Math.log10(60 * perPixel));
      const step = [1, 2, 5, 10].map(n => n * power).find(each => each >= 60 * perPixel);
      pen.textAlign = axis ? "right" : "center";
      for (let n = Math.ceil((camera[axis] - reach) / step); n * step < camera[axis] + reach; n++) {
        const [x, y] = this.pixel([n * step, n * step]);
        if (axis ? y < 8 : x > right - 12) continue;
        this.stroke(axis ? [[left, y], [right, y]] : [[x, 0], [x, bottom]], themed(n ? "hover" : "outline"), 1);
        const text = String(+(n * step).toPrecision(9)).replace("-", "−");
        pen.fillText(text, ...(axis ? [left - 5, y] : [x, bottom + 12]), axis ? left - 26 : 60);
      }
      pen.save();
      pen.textAlign = "center";
      pen.translate(...(axis ? [13, bottom / 2] : [this.middle[0], bottom + 32]));
      pen.rotate(-axis * Math.PI / 2);
      pen.fillText(title, 0, 0, axis ? bottom : right - left);
      pen.restore();
    });
  }

  /** Marks get their labels first, and then the earlier points. A label that finds no room is left out. */
  drawLabels() {
    const {labels, selected} = this.data, pen = this.pen, few = this.shown.length <= FEW;
    const own = this.data.marks.filter(mark => !this.found.some(each => each.point === mark.point));
    const marks = [...this.found, ...own].map(mark => [mark, ...this.pixel(mark.at)]).filter(([, ...at]) => this.within(at));
    const taken = (few ? [...marks, ...this.shown] : marks).map(([, x, y]) => [x - 3, y - 3, 6, 6]);
    const free = ([x, y, w, h]) => this.within([x, y]) && this.within([x + w, y + h]) &&
      taken.every(box => x >= box[0] + box[2] || box[0] >= x + w || y >= box[1] + box[3] || box[1] >= y + h);
    const placed = this.placed = [];
    const place = (item, x, y, gap, rings, sides = SIDES.slice(0, rings ? 8 : 2)) => {
      const text = item.label.length > 40 ? `${item.label.slice(0, 39)}…` : item.label;
      pen.font = `${item.style === "plain" ? "13px" : "600 14px"} ${this.family}`;
      const w = pen.measureText(text).width + (["chosen", "region"].includes(item.style) ? 10 : 4);
      for (let ring = 0; text && ring <= rings; ring++) {
        for (const [dx, dy] of sides) {
          const far = (gap + 12 * ring) * (dx && dy ? 0.7 : 1), air = rings ? 0 : 3;
          const box = [x + dx * far + (dx - 1) * w / 2, y + dy * far + (dy - 1) * LINE / 2, w, LINE];
          if (!free(box)) continue;
          taken.push([box[0] - air, box[1] - air, w + 2 * air, LINE + 2 * air]);
          if (ring) this.stroke([[x, y], [x + dx * far, y + dy * far]], item.colour, 1);
          return placed.push({item, text, box});
        }
      }
    };
    marks.forEach(([mark, x, y]) => place(mark, x, y, 8, marks.length <= FEW ? 6 : 1));
    const perUnit = this.scale[0] * (this.camera?.[2] ?? 1);
    const level = this.data.regions.findLast(({width}, n) => !n || width * perUnit >= 6 * LINE);
    for (const [label, at, colour] of few || selected || !level ? [] : level.names) {
      const [x, y] = this.pixel(at);
      if (this.within([x, y])) place({label, at, colour, style: "region"}, x, y, 0, 0, [[0, 0], [0, -1], [0, 1]]);
    }
    const marked = new Set(marks.map(([mark]) => mark.point)), cells = new Set();
    const side = Math.max(14, Math.sqrt(this.area[2] * this.area[3] / MOST_LABELS_TRIED));
    for (const [point, x, y] of this.shown) {
      const cell = Math.floor(x / side) * 1000 + Math.floor(y / side);
      if (!labels[point] || marked.has(point) || (selected && !selected[point]) || (!few && cells.has(cell))) continue;
      cells.add(cell);
      place(this.item(point), x, y, few ? 7 : this.radius + 1, few ? 2 : 0);
    }
    for (const [{style, colour, hollow}, x, y] of marks.reverse()) {
      const radius = {chosen: 6, strong: 4.5, plain: 4}[style];
      this.dot(x, y, radius + 1, hollow ? colour : "#fff");
      this.dot(x, y, radius - (hollow ? 0.7 : 0), hollow ? "#fff" : colour);
    }
    this.labels.replaceChildren(...placed.map(({item, text, box}) => {
      const label = make("span", {className: `label ${item.style}`}, text);
      label.style.cssText = `translate: ${box[0]}px ${box[1]}px; --own: ${item.colour}`;
      if (item.word) label.dataset.word = item.word;
      return label;
    }));
  }
}
