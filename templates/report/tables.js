"use strict";

// Empty cells go last in both directions. Numbers start largest first.
function sortBy(header) {
  const table = header.closest("table");
  const numeric = header.classList.contains("number");
  const previous = header.getAttribute("aria-sort");
  const descending = previous ? previous === "ascending" : numeric;
  for (const other of header.parentElement.children) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const order = numeric ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[header.cellIndex];
    return { row, key: cell.dataset.sort ?? cell.textContent.trim() };
  });
  keyed.sort((a, b) => !a.key - !b.key || (descending ? -1 : 1) * order(a.key, b.key));
  for (const { row } of keyed) table.tBodies[0].append(row);
}

function filterDispatches(query) {
  const words = query.toLowerCase().split(/\s+/);
  const rows = [...document.querySelectorAll("#summary tbody tr")];
  for (const row of rows) {
    const text = row.textContent.toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
    document.getElementById(row.dataset.search).hidden = row.hidden;
  }
  const notice = document.getElementById("no-match");
  notice.hidden = !query.trim() || rows.some((row) => !row.hidden);
  notice.textContent = `No dispatch matches “${query.trim()}”.`;
}
