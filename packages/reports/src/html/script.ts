/**
 * Runs in the page. The form is the only state: the table, the tiles and the charts follow it, and so does the address,
 * so that a filtered view can be linked to. It writes no markup, so users' text stays text.
 */
export const SCRIPT = `
document.documentElement.classList.add("scripted");
const STEP = 100;
const form = document.getElementById("filters");
const more = document.getElementById("more");
const selects = [...form.querySelectorAll("select")];
const search = form.elements.q;
const rows = [...document.querySelectorAll("tbody tr")].map((element) => ({
  element,
  facets: element.dataset.facets.split(" ").map(Number),
  result: element.cells[0].textContent,
  text: element.textContent.toLowerCase(),
}));
const format = (count) => count.toLocaleString("en");
let limit = STEP;

function update() {
  const chosen = selects.map(({ selectedOptions: [option] }) => Number(option?.dataset.index ?? -1));
  const words = search.value.toLowerCase().split(/\\s+/).filter(Boolean);
  const totals = selects.map(() => new Map());
  let matches = 0;
  for (const { element, facets, result, text } of rows) {
    const hasWords = words.every((word) => text.includes(word));
    const misses = chosen.flatMap((index, i) => (index === -1 || index === facets[i] ? [] : i));
    element.classList.toggle("off", !(hasWords && misses.length === 0 && ++matches <= limit));
    if (!hasWords || misses.length > 1) continue;
    // A chart ignores its own filter, so that it goes on showing the other choices.
    for (const i of misses.length === 0 ? facets.keys() : misses) {
      const total = totals[i].get(facets[i]) ?? { all: 0 };
      total.all++;
      total[result] = (total[result] ?? 0) + 1;
      totals[i].set(facets[i], total);
    }
  }
  selects.forEach((select, i) => {
    select.classList.toggle("set", chosen[i] !== -1);
    drawTotals(select.name, totals[i], chosen[i]);
  });
  const part = matches < rows.length ? format(matches) + " of " : "";
  document.getElementById("count").textContent = part + format(rows.length) + (rows.length === 1 ? " finding" : " findings");
  document.getElementById("none").hidden = matches > 0;
  more.hidden = matches <= limit;
  more.textContent = "Show more (" + format(matches - limit) + " left)";
}

function drawTotals(facet, totals, chosen) {
  const most = [...totals.values()].reduce((largest, { all }) => Math.max(largest, all), 1);
  for (const button of document.querySelectorAll("[data-facet=" + facet + "] button")) {
    const index = Number(button.dataset.index);
    const total = totals.get(index) ?? { all: 0 };
    button.setAttribute("aria-pressed", index === chosen);
    button.querySelector("b").textContent = format(total.all);
    if (facet === "result") continue;
    button.hidden = total.all === 0 && index !== chosen;
    if (facet !== "severity") button.style.order = -total.all;
    for (const part of button.querySelectorAll("i")) {
      const count = total[part.dataset.result] ?? 0;
      part.style.width = (100 * count) / most + "%";
      part.title = part.dataset.result + "s: " + format(count);
    }
  }
}

function filtersChanged() {
  limit = STEP;
  update();
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  history.replaceState(null, "", "#" + query);
}

function readAddress() {
  const query = new URLSearchParams(location.hash.slice(1));
  search.value = query.get("q") ?? "";
  for (const select of selects) {
    select.value = query.get(select.name) ?? "";
    if (select.selectedIndex === -1) select.value = "";
  }
  update();
}

form.addEventListener("input", filtersChanged);
form.addEventListener("reset", () => setTimeout(filtersChanged));
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => {
  limit *= 3;
  update();
});
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-facet] button");
  if (!button) return;
  const select = form.elements[button.closest("[data-facet]").dataset.facet];
  const option = select.querySelector('[data-index="' + button.dataset.index + '"]');
  select.selectedIndex = option.selected ? 0 : option.index;
  filtersChanged();
});
addEventListener("hashchange", readAddress);
readAddress();
`;
