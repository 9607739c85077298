// The browser does the scrolling, so that it remembers where Back returns to.
function openSearch(hash) {
  const search = document.getElementById(hash.slice(1));
  if (!search?.matches(".search")) return null;
  search.hidden = false;
  search.open = true;
  return search;
}

async function copyCode(button) {
  const code = button.closest(".code").querySelector("pre");
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    // Browsers keep the clipboard from pages that are served over plain HTTP.
    getSelection().selectAllChildren(code);
    button.textContent = "Selected: press Ctrl+C";
  }
  setTimeout(() => (button.textContent = "Copy"), 3000);
}

const nearTheScreen = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    nearTheScreen.unobserve(target);
    setTimeout(() => drawChart(target));
  }
}, { rootMargin: "400px" });

function watchCharts(card) {
  if (card.open) for (const chart of card.querySelectorAll("[data-chart]")) nearTheScreen.observe(chart);
}

const cards = document.querySelectorAll(".card");
for (const card of cards) card.addEventListener("toggle", () => watchCharts(card));
cards.forEach(watchCharts);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => cards.forEach(watchCharts));

document.addEventListener("click", ({ target }) => {
  if (target.closest(".sortable th")) sortBy(target.closest("th"));
  else if (target.matches(".copy")) copyCode(target);
  else if (target.closest("a")) {
    // Otherwise Back could return to the search that was opened before, and not to the link.
    history.replaceState(null, "", location.href.split("#")[0]);
    openSearch(target.closest("a").hash);
  }
});
document.getElementById("filter").addEventListener("input", ({ target }) => filterDispatches(target.value));
addEventListener("hashchange", () => openSearch(location.hash));
openSearch(location.hash)?.scrollIntoView();
