const { columns, rows } = JSON.parse(one("#data").textContent);
const table = one("#runs");
const statusColumn = columns.findIndex((column) => column.title === "status");
const collator = new Intl.Collator("en", { numeric: true });
let sorted = rows;

function cellOf(text, index) {
  const { title, numeric } = columns[index];
  const rounded = numeric && text && title !== "seed" && Number.isFinite(Number(text));
  return Object.assign(element("td", numeric ? "number" : "", rounded ? brief(Number(text)) : text), { title: text });
}

const pager = new Pager(table, 20, (row) => element("tr", row[statusColumn] === "ok" ? "" : "failed", ...row.map(cellOf)));

function search() {
  const query = one("input", table).value.trim().toLowerCase();
  pager.show(query ? sorted.filter((row) => row.some((cell) => cell.toLowerCase().includes(query))) : sorted);
}

function sortBy(index, heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of all("th", table)) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const order = columns[index].numeric ? (a, b) => a - b : collator.compare;
  // Empty cells go last either way, and equal ones keep the order that they had.
  sorted = [...sorted].sort((a, b) => !a[index] - !b[index] || sign * order(a[index], b[index]));
  search();
}

columns.forEach(({ title, numeric }, index) => {
  const heading = element("th", numeric ? "number" : "", element("button", "", title));
  heading.addEventListener("click", () => sortBy(index, heading));
  one("thead tr", table).append(heading);
});
one("input", table).addEventListener("input", search);
choice(all("#metrics button"), (chosen) => all(".plots").forEach((plots, index) => (plots.hidden = index !== chosen)));
search();
