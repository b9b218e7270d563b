const MOST_ZOOM = 16;
const ROOM_IN_PIXELS = 24;

const percent = (share) => `${100 * share}%`;

function setUp(viewer) {
  const [left, top, right, bottom] = viewer.dataset.box.split(" ").map(Number);
  const [width, height] = viewer.dataset.size.split(" ").map(Number);
  const change = { left: left / width, top: top / height, width: (right + 1 - left) / width, height: (bottom + 1 - top) / height };
  const [x, y] = [change.left + change.width / 2, change.top + change.height / 2];
  for (const [side, share] of Object.entries(change)) one(".spot", viewer).style[side] = percent(share);
  viewer.style.setProperty("--aspect", width / height);
  viewer.style.setProperty("--handle", y > 0.7 ? "44px" : "calc(100% - 40px)");

  // Zooming brings the changed pixels as near to the middle as the frame's edges allow.
  const needed = Math.max(change.width + ROOM_IN_PIXELS / width, change.height + ROOM_IN_PIXELS / height);
  const zoom = Math.max(1, Math.min(1 / needed, MOST_ZOOM));
  const shift = (middle) => Math.min(0, Math.max(1 - zoom, 0.5 - zoom * middle));
  viewer.style.setProperty("--zoom", `translate(${percent(shift(x))}, ${percent(shift(y))}) scale(${zoom})`);

  const slider = one("input", viewer);
  const splitAt = (share) => {
    slider.value = 100 * share;
    viewer.style.setProperty("--split", percent(share));
  };
  slider.addEventListener("input", () => splitAt(slider.value / 100));
  one(".zoom", viewer).addEventListener("click", (click) => {
    const zoomed = viewer.classList.toggle("zoomed");
    click.target.setAttribute("aria-pressed", zoomed);
    splitAt(zoomed ? shift(x) + zoom * x : x);
  });
  splitAt(x);
}

for (const viewer of all(".viewer")) {
  choice(all(".modes button", viewer), (_, button) => (viewer.dataset.mode = button.value));
  if (viewer.dataset.box) setUp(viewer);
}

for (const failure of all(".failure")) {
  const frames = all(".frame", failure);
  choice(all(".frames button", failure), (chosen) => frames.forEach((frame, index) => (frame.hidden = index !== chosen)));
}
