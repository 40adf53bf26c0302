// Plays the plan in the page's JSON on a canvas. Text from the plan is only ever set as `textContent`.

/**
 * @typedef {object} Data A cell is its number in reading order.
 * @property {string} title
 * @property {number} width
 * @property {number} height
 * @property {number[]} runs How many walls there are in a row, then how many corridors, and so on.
 * @property {?number} steps Null if there is no plan.
 * @property {?number} sumOfCosts
 * @property {{name: string, goal: number, moves: number[]}[]} ghosts The moves are the first cell, and
 *   then what each step adds to it, until the ghost stops for good.
 * @property {?{step: number, ghosts: number[], message: string}} fault The first broken rule.
 *
 * @typedef {{name: string, goal: number, path: Int32Array, colour: string}} Ghost
 * @typedef {[x: number, y: number]} Point
 */

const [WALL, CORRIDOR, ALARM] = ["#241b35", "#f6f0e4", "#ff2020"];
/** In pixels: the most for a cell's side, and the least at which goals and names are drawn. */
const [LARGEST_SIDE, SIDE_FOR_GOALS, SIDE_FOR_NAMES] = [96, 7, 18];
const PAN_PIXELS = 80;
const ZOOM_FACTOR = 1.5;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new TypeError(`the page has no ${id}`);
}

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

// The plan.

/** @type {Data} */
const data = JSON.parse(element("data", HTMLElement).textContent ?? "");
const { width, height, fault } = data;
const steps = data.steps ?? 0;

/** @type {Ghost[]} */
const ghosts = data.ghosts.map(({ name, goal, moves }, index) => {
  let cell = 0;
  const path = Int32Array.from(moves, (move) => (cell += move));
  // Hues a golden angle apart stay distinct however many there are.
  return { name, goal, path, colour: `hsl(${(215 + index * 137) % 360} 78% 40%)` };
});

/** @type {(cell: number) => Point} */
const centreOf = (cell) => [(cell % width) + 0.5, Math.floor(cell / width) + 0.5];
/** @type {(cell: number) => string} */
const nameOf = (cell) => `(${cell % width},${Math.floor(cell / width)})`;
/** @type {(ghost: Ghost, step: number) => number} */
const cellOf = ({ path }, step) => path[Math.min(Math.floor(step), path.length - 1)];

/** @type {(ghost: Ghost, time: number) => Point} */
function placeOf(ghost, time) {
  const [from, to, part] = [centreOf(cellOf(ghost, time)), centreOf(cellOf(ghost, time + 1)), time % 1];
  return [from[0] + (to[0] - from[0]) * part, from[1] + (to[1] - from[1]) * part];
}

// What is shown.

const canvas = element("floor", HTMLCanvasElement);
const view = {
  /** In steps, with a fraction while playing. */
  time: 0,
  isPlaying: false,
  /** @type {Ghost | undefined} */
  picked: undefined,
  /** @type {Point} The place at the middle of the canvas. */
  centre: [width / 2, height / 2],
  /** 1 shows the whole floor. */
  zoom: 1,
};

/** @type {() => number} A cell's side in pixels, when the whole floor is shown. */
const fittingSide = () => Math.min(canvas.clientWidth / width, canvas.clientHeight / height, LARGEST_SIDE);
/** @type {() => number} */
const side = () => fittingSide() * view.zoom;

/** @type {(event: MouseEvent) => Point} */
const placeUnder = ({ offsetX, offsetY }) => [
  view.centre[0] + (offsetX - canvas.clientWidth / 2) / side(),
  view.centre[1] + (offsetY - canvas.clientHeight / 2) / side(),
];

/** @type {(right: number, down: number) => void} Moves the view by so many pixels. */
function pan(right, down) {
  const [x, y] = view.centre;
  view.centre = [clamp(x + right / side(), 0, width), clamp(y + down / side(), 0, height)];
}

/** @type {(factor: number, fixed?: Point) => void} */
function zoom(factor, [x, y] = view.picked ? placeOf(view.picked, view.time) : view.centre) {
  const before = view.zoom;
  view.zoom = clamp(before * factor, 1, LARGEST_SIDE / fittingSide());
  const shrink = before / view.zoom;
  view.centre = [x + (view.centre[0] - x) * shrink, y + (view.centre[1] - y) * shrink];
  if (view.zoom === 1) view.centre = [width / 2, height / 2];
}

/** @type {(step: number) => void} */
function goTo(step) {
  view.isPlaying = false;
  view.time = clamp(step, 0, steps);
}

/** @type {(ghost: Ghost | undefined) => void} Picks it, and brings it into a view that is zoomed in. */
function find(ghost) {
  view.picked = ghost;
  if (ghost && view.zoom > 1) view.centre = placeOf(ghost, view.time);
}

// Drawing.

const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const walls = drawWalls();

/** @type {() => HTMLCanvasElement} The floor, with a pixel for each cell. */
function drawWalls() {
  const picture = Object.assign(document.createElement("canvas"), { width, height });
  const brush = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  const image = brush.createImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const colours = [WALL, CORRIDOR].map((colour) => {
    const bytes = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
    return new Uint32Array(Uint8Array.of(...bytes, 255).buffer)[0];
  });
  let cell = 0;
  data.runs.forEach((length, index) => pixels.fill(colours[index % 2], cell, (cell += length)));
  brush.putImageData(image, 0, 0);
  return picture;
}

/** @type {() => void} */
function draw() {
  const [size, across, down] = [side(), canvas.clientWidth, canvas.clientHeight];
  const [left, top] = [across / 2 - view.centre[0] * size, down / 2 - view.centre[1] * size];
  /** @type {(place: Point) => Point} */
  const pixel = ([x, y]) => [left + x * size, top + y * size];
  /** @type {(pixel: Point) => boolean} */
  const isSeen = ([x, y]) => x > -size && y > -size && x < across + size && y < down + size;
  // However small a cell is, a ghost stays large enough to see.
  const radius = Math.max(0.42 * size, 2.2);

  const [columns, rows] = [across, down].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== columns || canvas.height !== rows) [canvas.width, canvas.height] = [columns, rows];
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, across, down);
  [pen.globalAlpha, pen.imageSmoothingEnabled] = [1, size < 1];
  pen.drawImage(walls, left, top, width * size, height * size);
  [pen.textAlign, pen.textBaseline, pen.lineJoin] = ["center", "middle", "round"];
  pen.font = `bold ${size * (ghosts.length < 100 ? 0.5 : ghosts.length < 2000 ? 0.36 : 0.28)}px sans-serif`;

  const { picked, time } = view;
  for (const ghost of size < SIDE_FOR_GOALS ? [] : ghosts) {
    const at = pixel(centreOf(ghost.goal));
    pen.globalAlpha = picked ? 0.2 : 0.55;
    if (isSeen(at)) drawGoal(ghost, at, 0.44 * size, size / 16);
  }
  for (const ghost of ghosts) {
    const at = pixel(placeOf(ghost, time));
    // In a crowd, those that have stopped for good fade, so that the rest stand out.
    pen.globalAlpha = picked || (size < SIDE_FOR_NAMES && time >= ghost.path.length - 1 && time < steps) ? 0.4 : 1;
    if (isSeen(at)) drawGhost(ghost, at, radius);
  }
  pen.globalAlpha = 1;
  if (picked) {
    const way = Array.from(picked.path, (cell) => pixel(centreOf(cell)));
    const [now, thickness] = [pixel(placeOf(picked, time)), Math.max(size / 6, 2.5)];
    // The way that is behind it is thin, and the way ahead is thick.
    drawLine(way, picked.colour, thickness / 2.5);
    drawLine([now, ...way.slice(Math.floor(time) + 1)], picked.colour, thickness);
    drawGoal(picked, pixel(centreOf(picked.goal)), Math.max(0.46 * size, 7), Math.max(size / 10, 2.5));
    drawGhost(picked, now, Math.max(radius, 5));
    drawRing(now, Math.max(radius, 5), "black");
  }
  for (const index of fault?.step === time ? fault.ghosts : []) {
    drawRing(pixel(placeOf(ghosts[index], time)), Math.max(1.4 * radius, 10), ALARM);
  }
}

/** @type {(ghost: Ghost, at: Point, radius: number) => void} */
function drawGhost({ name, colour }, [x, y], radius) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
  if (radius >= 0.42 * SIDE_FOR_NAMES) {
    pen.fillStyle = "white";
    pen.fillText(name, x, y);
  }
}

/** @type {(ghost: Ghost, at: Point, reach: number, thickness: number) => void} */
function drawGoal({ name, colour }, [x, y], reach, thickness) {
  [pen.strokeStyle, pen.fillStyle, pen.lineWidth] = [colour, colour, thickness];
  pen.strokeRect(x - reach, y - reach, 2 * reach, 2 * reach);
  if (reach >= 0.44 * SIDE_FOR_NAMES) pen.fillText(name.toUpperCase(), x, y);
}

/** @type {(points: Point[], colour: string, thickness: number) => void} */
function drawLine(points, colour, thickness) {
  [pen.strokeStyle, pen.lineWidth] = [colour, thickness];
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

/** @type {(at: Point, radius: number, colour: string) => void} */
function drawRing([x, y], radius, colour) {
  [pen.strokeStyle, pen.lineWidth] = [colour, Math.max(radius / 6, 2)];
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.stroke();
}

// The controls.

const scrubber = element("scrubber", HTMLInputElement);
const speed = element("speed", HTMLSelectElement);
const nameField = element("name", HTMLInputElement);

/** @type {(id: string, text: string) => void} */
function show(id, text) {
  const place = element(id, HTMLElement);
  if (place.textContent !== text) place.textContent = text;
}

/** @type {(ghost: Ghost, step: number) => string} */
function describe(ghost, step) {
  const last = ghost.path.length - 1;
  const arrival = ghost.path[last] === ghost.goal ? `home from step ${last}` : "never home";
  const trip = `from ${nameOf(ghost.path[0])} to ${nameOf(ghost.goal)}`;
  return `${ghost.name} is on ${nameOf(cellOf(ghost, step))}; ${trip}, ${arrival}`;
}

/** When the last frame of this playing was drawn, in milliseconds. */
let lastFrame = 0;
let isFrameDue = false;

/** @type {() => void} Asks for one frame, however often it is called before that. */
function refresh() {
  if (!isFrameDue) requestAnimationFrame(frame);
  isFrameDue = true;
}

/** @type {(now: number) => void} */
function frame(now) {
  isFrameDue = false;
  if (view.isPlaying) {
    // Playing pauses at a broken rule. A hidden tab gets no frames, and does not catch up.
    const stop = fault && fault.step > view.time ? fault.step : steps;
    view.time += (clamp(now - lastFrame, 0, 250) / 1000) * Number(speed.value);
    if (view.time >= stop) goTo(stop);
    refresh();
  }
  lastFrame = now;
  const step = Math.floor(view.time);
  draw();
  scrubber.value = String(step);
  show("step", `step ${step} of ${steps}`);
  show("play", view.isPlaying ? "Pause" : "Play");
  show("picked", view.picked ? describe(view.picked, step) : "");
  if (document.activeElement !== nameField) nameField.value = view.picked?.name ?? "";
}

/** @type {() => void} */
function playOrPause() {
  if (view.isPlaying) return goTo(Math.floor(view.time));
  [view.time, view.isPlaying, lastFrame] = [view.time < steps ? view.time : 0, true, performance.now()];
}

/** @type {() => void} */
function goToFault() {
  if (!fault) return;
  goTo(fault.step);
  if (fault.ghosts.length === 0) return;
  zoom(Math.max(1, (2 * SIDE_FOR_NAMES) / side()));
  find(ghosts[fault.ghosts[0]]);
  // With one of them picked, the other would fade.
  if (fault.ghosts.length > 1) view.picked = undefined;
}

/** @type {(count: number) => void} */
const stepBy = (count) => goTo(Math.floor(view.time) + count);

/** @type {(count: number) => void} */
function pickNext(count) {
  const index = view.picked ? ghosts.indexOf(view.picked) + count : Math.min(count, 0);
  find(ghosts.at(index % ghosts.length));
}

/** @type {(place: Point) => void} Picks the nearest ghost, or else the one whose goal is there. */
function pickAt([x, y]) {
  let nearest = ghosts.find(({ goal }) => Math.hypot(centreOf(goal)[0] - x, centreOf(goal)[1] - y) < 0.5);
  let least = Math.max(0.5, 8 / side());
  for (const ghost of ghosts) {
    const place = placeOf(ghost, view.time);
    const distance = Math.hypot(place[0] - x, place[1] - y);
    if (distance < least) [nearest, least] = [ghost, distance];
  }
  view.picked = nearest;
}

/** @type {Record<string, () => void>} By the id of the button. */
const buttons = {
  play: playOrPause,
  back: () => stepBy(-1),
  forward: () => stepBy(1),
  in: () => zoom(ZOOM_FACTOR),
  out: () => zoom(1 / ZOOM_FACTOR),
  fit: () => zoom(0),
  fault: goToFault,
};

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const keys = {
  " ": playOrPause,
  arrowleft: ({ shiftKey }) => stepBy(shiftKey ? -10 : -1),
  arrowright: ({ shiftKey }) => stepBy(shiftKey ? 10 : 1),
  home: () => goTo(0),
  end: () => goTo(steps),
  "+": buttons.in,
  "=": buttons.in,
  "-": buttons.out,
  0: buttons.fit,
  w: () => pan(0, -PAN_PIXELS),
  a: () => pan(-PAN_PIXELS, 0),
  s: () => pan(0, PAN_PIXELS),
  d: () => pan(PAN_PIXELS, 0),
  n: () => pickNext(1),
  p: () => pickNext(-1),
  escape: () => find(undefined),
  f: goToFault,
};

/**
 * @template {keyof HTMLElementEventMap} Kind
 * @param {HTMLElement} target
 * @param {Kind} kind
 * @param {(event: HTMLElementEventMap[Kind]) => void} handle A frame is drawn after it.
 */
function on(target, kind, handle) {
  /** @type {typeof handle} */
  const listener = (event) => {
    handle(event);
    refresh();
  };
  target.addEventListener(kind, listener, { passive: false });
}

for (const [id, action] of Object.entries(buttons)) {
  on(element(id, HTMLButtonElement), "click", action);
  // A click leaves the focus where it was, so that space still plays.
  on(element(id, HTMLButtonElement), "mousedown", (event) => event.preventDefault());
}
on(scrubber, "input", () => goTo(scrubber.valueAsNumber));
on(speed, "change", () => speed.blur());
on(nameField, "input", () => find(ghosts.find(({ name }) => name === nameField.value.trim().toLowerCase())));
on(document.body, "keydown", (event) => {
  const { key, target } = event;
  if (target === nameField && (key === "Enter" || key === "Escape")) return nameField.blur();
  const isTheirs = target === nameField || target === speed || (key === " " && target instanceof HTMLButtonElement);
  const action = keys[key.toLowerCase()];
  if (!action || isTheirs || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event);
});

/** @type {?{last: Point, travel: number}} Where the pointer last was while it is held, in pixels. */
let drag = null;
on(canvas, "pointerdown", (event) => {
  if (!event.isPrimary || event.button !== 0) return;
  canvas.setPointerCapture(event.pointerId);
  drag = { last: [event.clientX, event.clientY], travel: 0 };
});
on(canvas, "pointermove", ({ clientX, clientY, isPrimary }) => {
  if (!drag || !isPrimary) return;
  const [right, down] = [drag.last[0] - clientX, drag.last[1] - clientY];
  pan(right, down);
  drag = { last: [clientX, clientY], travel: drag.travel + Math.hypot(right, down) };
});
on(canvas, "pointerup", (event) => {
  // A hand shakes a little during a click.
  if (drag && drag.travel < 5) pickAt(placeUnder(event));
});
on(canvas, "lostpointercapture", () => (drag = null));
on(canvas, "wheel", (event) => {
  event.preventDefault();
  const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
  zoom(Math.exp(-pixels / 400), placeUnder(event));
});
new ResizeObserver(refresh).observe(canvas);

document.title = data.title;
show("title", data.title);
const figures = data.steps === null ? "no plan" : `${steps} step(s), sum of costs ${data.sumOfCosts}`;
show("summary", `${width}x${height}, ${ghosts.length} ghost(s), ${figures}`);
show("fault", fault?.message ?? "");
element("fault", HTMLElement).hidden = !fault;
scrubber.max = String(steps);
speed.value = steps < 60 ? "3" : steps < 600 ? "10" : "30";
