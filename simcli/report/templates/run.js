const data = JSON.parse(one("#data").textContent);
const COLORS = ["#2563eb", "#f0703c", "#0e9f6e", "#9b51e0", "#d9a000", "#0aa5c2", "#e0457b", "#64748b", "#65a30d", "#b45309", "#4338ca", "#be123c"];
const FRAME_SLACK = 1e-9;
const LANE = 46;
const LABEL = 16;
const RULER = 22;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

const kinds = Object.entries(data.kinds).map(([name, bins], index) => ({ name, bins, color: COLORS[index], on: true }));
const events = data.events.map(([t, kind, a, b, weight, x, y, speed, impulse, radius, range]) => (
  { t, kind: kinds[kind], a, b, weight, x, y, details: { speed, impulse, radius, range } }
));
const logged = sum(kinds.map((kind) => sum(kind.bins)));
const video = one("video");
const canvas = one("#timeline");
const digits = clamp(4 - Math.floor(Math.log10(data.span)), 2, 12);
const state = { time: data.start, listed: events, lanes: [], current: null };

// The video

const frameAt = (time) => clamp(Math.ceil(((time - FRAME_SLACK - data.start) * data.fps) / data.speed), 0, data.frames - 1);

function fromBase64(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

function loadVideo() {
  const embedded = one("#video")?.textContent;
  if (embedded) {
    // Browsers limit the length of a data address, and seek better in a blob.
    const bytes = fromBase64(embedded.slice(embedded.indexOf(",") + 1));
    video.src = URL.createObjectURL(new Blob([bytes], { type: "video/mp4" }));
  }
  const complain = () => (one("#unplayable").hidden = false);
  if (video.error) complain();
  video.addEventListener("error", complain);
  video.addEventListener("seeked", followVideo);
  video.addEventListener("play", function tick() {
    followVideo();
    if (!video.paused) requestAnimationFrame(tick);
  });
  const button = one("#play");
  button.addEventListener("click", () => (video.paused ? video.play().catch(() => {}) : video.pause()));
  for (const change of ["play", "pause"]) video.addEventListener(change, () => (button.textContent = video.paused ? "Play" : "Pause"));
  // The browser's own controls would hide the floor of a paused scene, so they come only when pointed at.
  video.addEventListener("pointerenter", () => (video.controls = true));
  video.addEventListener("pointerleave", (leave) => (video.controls = leave.pointerType === "touch"));
}

function followVideo() {
  const frame = Math.min(Math.floor(video.currentTime * data.fps), data.frames - 1);
  if (frame !== frameAt(state.time)) show(data.start + (frame * data.speed) / data.fps);
}

function seek(time, event) {
  show(clamp(time, 0, data.span), event);
  if (!video) return;
  video.pause();
  // The middle of the frame, so that rounding cannot land on its neighbour.
  video.currentTime = (frameAt(state.time) + 0.5) / data.fps;
}

// The present time

function firstAtOrAfter(time) {
  let [low, high] = [0, state.listed.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (state.listed[middle].t < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

function show(time, event = null) {
  Object.assign(state, { time, current: event });
  one("#clock").textContent = `t = ${time.toFixed(digits)} s${video ? `, frame ${frameAt(time)}` : ""}`;
  canvas.setAttribute("aria-valuenow", time);
  const page = Math.floor(firstAtOrAfter(time) / pager.size);
  if (!event && page !== pager.page) pager.turn(page);
  for (const row of pager.body.rows) row.classList.toggle("current", row.event === event);
  if (video) {
    const marker = one("#marker");
    marker.hidden = event?.x == null;
    if (!marker.hidden) Object.assign(marker.style, { left: `${(100 * event.x) / data.shown[0]}%`, top: `${(100 * event.y) / data.shown[1]}%` });
  }
  drawTimeline();
}

// The list and its filters

function dot(kind) {
  const node = element("span", "dot");
  node.style.setProperty("--color", kind.color);
  return node;
}

function rowOf(event) {
  const details = Object.entries(event.details).filter(([, value]) => value != null).map(([name, value]) => `${name} ${brief(value)}`);
  const parties = [data.names[event.a], data.names[event.b]].filter(Boolean).join(" · ");
  const row = element("tr", event === state.current ? "current" : "",
    element("td", "number", event.t.toFixed(digits)),
    element("td", "", dot(event.kind), event.kind.name),
    element("td", "parties", parties),
    element("td", "number", details[0] ?? ""),
  );
  const place = event.x == null ? [] : [`at (${brief(event.x)}, ${brief(event.y)})`];
  Object.assign(row, { event, tabIndex: 0, title: [parties, `t = ${event.t} s`, ...place, ...details].join("\n") });
  row.addEventListener("click", () => seek(event.t, event));
  row.addEventListener("keydown", (press) => press.key === "Enter" && seek(event.t, event));
  return row;
}

const isOrIsIn = (query) => (name) => name === query || name.startsWith(`${query}.`);

// A whole name or group if there is one, so that "gas.1" does not bring "gas.10"; else any part.
function namesMatching(query) {
  const whole = data.names.map(isOrIsIn(query));
  return whole.includes(true) ? whole : data.names.map((name) => name.toLowerCase().includes(query.toLowerCase()));
}

function binsOf(kind) {
  const bins = kind.bins.map(() => 0);
  for (const event of state.listed) {
    if (event.kind === kind) bins[Math.min(Math.floor((event.t * bins.length) / data.span), bins.length - 1)] += event.weight;
  }
  return bins;
}

// Whether the sample is known to hold every event that the filters let through.
function isWhole(query) {
  const chosen = kinds.filter((kind) => kind.on);
  if (!query) return state.listed.length === sum(chosen.map((kind) => sum(kind.bins)));
  const common = new Map(data.thinned).get(query.split(".")[0]) ?? [];
  return data.names.some(isOrIsIn(query)) && !chosen.some((kind) => common.includes(kind.name));
}

function filter() {
  const query = one("#name").value.trim();
  const named = query && namesMatching(query);
  state.listed = events.filter((event) => event.kind.on && (!named || named[event.a] || named[event.b]));
  state.lanes = kinds.filter((kind) => kind.on).map((kind) => ({ ...kind, bins: named ? binsOf(kind) : kind.bins }));
  const note = one("#sampled");
  note.hidden = events.length === logged;
  note.textContent = isWhole(query)
    ? "These events are rare, so the list has all of them."
    : `The list holds a sample of ${grouped(events.length)} of the ${grouped(logged)} events, in which rare kinds and names are whole. The timeline ${named ? "is estimated from it" : "counts them all"}.`;
  pager.show(state.listed);
  show(state.time);
}

// The timeline

function drawTimeline() {
  const lanes = state.lanes.length ? state.lanes : [{ name: "", bins: [] }];
  const [width, height] = [canvas.clientWidth, lanes.length * LANE + RULER];
  canvas.style.height = `${height}px`;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  lanes.forEach((lane, index) => drawLane(pen, lane, index * LANE, width));
  drawRuler(pen, width, height - RULER);
  const x = clamp((width * state.time) / data.span, 1, width - 1);
  pen.fillStyle = "#10141f";
  pen.fillRect(x - 1, 0, 2, height - RULER);
}

function drawLane(pen, { name, bins, color }, top, width) {
  const [most, step, room] = [Math.max(...bins), width / bins.length, LANE - 4];
  pen.fillStyle = "#f1f4f9";
  pen.fillRect(0, top, width, room);
  pen.fillStyle = color;
  pen.beginPath();
  bins.forEach((count, index) => {
    const height = count && Math.max(8, ((room - LABEL) * count) / most);
    pen.rect(index * step, top + room - height, step, height);
  });
  pen.fill();
  pen.fillStyle = "#626c80";
  pen.fillText(name, 7, top + 12);
}

function drawRuler(pen, width, top) {
  const least = (data.span * 90) / width;
  const step = [1, 2, 5, 10].map((factor) => factor * 10 ** Math.floor(Math.log10(least))).find((size) => size >= least);
  pen.fillStyle = "#626c80";
  for (let index = 0; index * step <= data.span * (1 + 1e-9); index++) {
    const x = (width * index * step) / data.span;
    pen.textAlign = x < 20 ? "left" : x > width - 20 ? "right" : "center";
    pen.fillRect(Math.min(x, width - 1), top - 3, 1, 5);
    pen.fillText(`${brief(index * step)} s`, x, top + 15);
  }
}

// A click within a few pixels of a lone event means that event.
function point(press) {
  const perPixel = data.span / canvas.clientWidth;
  const time = (press.clientX - canvas.getBoundingClientRect().left) * perPixel;
  const [first, last] = [firstAtOrAfter(time - 4 * perPixel), firstAtOrAfter(time + 4 * perPixel)];
  if (last - first !== 1) return seek(time);
  pager.turn(Math.floor(first / pager.size));
  seek(state.listed[first].t, state.listed[first]);
}

const pager = new Pager(one("#events"), 12, rowOf);
for (const kind of kinds) {
  const button = element("button", "", dot(kind), kind.name, element("small", "", grouped(sum(kind.bins))));
  button.setAttribute("aria-pressed", true);
  button.addEventListener("click", () => {
    button.setAttribute("aria-pressed", (kind.on = !kind.on));
    filter();
  });
  one("#kinds").append(button);
}
one("#groups").append(...data.groups.map((name) => new Option(name, name)));
one("#name").addEventListener("input", filter);
canvas.addEventListener("pointerdown", (press) => {
  canvas.setPointerCapture(press.pointerId);
  point(press);
});
canvas.addEventListener("pointermove", (move) => canvas.hasPointerCapture(move.pointerId) && point(move));
canvas.addEventListener("keydown", (press) => {
  const frames = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[press.key];
  if (!frames) return;
  press.preventDefault();
  seek(state.time + (frames * data.speed) / data.fps);
});
addEventListener("resize", drawTimeline);
if (video) addEventListener("DOMContentLoaded", loadVideo);
if (!one("#player").hidden) filter();
