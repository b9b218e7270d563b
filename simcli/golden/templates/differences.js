const MOST_ZOOM = 16;

// The transform that brings the changed pixels to the middle, with some room around them.
function zoomTo(image, [left, top, right, bottom]) {
  const { clientWidth: width, clientHeight: height, naturalWidth, naturalHeight } = image;
  const scale = Math.min(width / naturalWidth, height / naturalHeight);
  const x = width / 2 + scale * (left + right + 1 - naturalWidth) / 2;
  const y = height / 2 + scale * (top + bottom + 1 - naturalHeight) / 2;
  const fit = Math.min(width / (right - left + 24), height / (bottom - top + 24)) / scale;
  const zoom = Math.max(1, Math.min(fit, MOST_ZOOM));
  const shift = (place, size) => (100 * Math.min(0, Math.max(size - zoom * size, size / 2 - zoom * place))) / size;
  return `translate(${shift(x, width)}%, ${shift(y, height)}%) scale(${zoom})`;
}

for (const viewer of all(".viewer")) {
  choice(all(".modes button", viewer), (_, button) => (viewer.dataset.mode = button.value));
  one("input", viewer)?.addEventListener("input", (event) => {
    viewer.style.setProperty("--split", `${event.target.value}%`);
  });
  one(".zoom", viewer)?.addEventListener("click", (event) => {
    const image = all("img", viewer).find((candidate) => candidate.clientWidth);
    viewer.style.setProperty("--zoom", zoomTo(image, viewer.dataset.box.split(" ").map(Number)));
    event.target.setAttribute("aria-pressed", viewer.classList.toggle("zoomed"));
  });
}

for (const failure of all(".failure")) {
  const frames = all(".frame", failure);
  choice(all(".frames button", failure), (chosen) => frames.forEach((frame, index) => (frame.hidden = index !== chosen)));
}
