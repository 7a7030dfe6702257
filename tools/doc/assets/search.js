// Filters UMBER_ITEMS as the reader types. Each is a path, a kind, an address and a summary, all as HTML.
"use strict";

const MOST_SHOWN = 100;
const box = document.querySelector("header input");
const [page, results] = document.querySelectorAll("main");

// Lower is better, and -1 is no match.
function rank(item, query) {
    const path = item[0].toLowerCase();
    const name = path.split("::").pop();
    const words = item[3].replace(/<[^>]*>/g, "").toLowerCase();
    return [name === query, name.startsWith(query), name.includes(query), path.includes(query), words.includes(query)]
        .indexOf(true);
}

function search() {
    const query = box.value.trim().toLowerCase();
    page.hidden = query !== "";
    results.hidden = query === "";
    if (query === "") return;
    const rows = UMBER_ITEMS.map(item => ({ item, rank: rank(item, query) }))
        .filter(found => found.rank >= 0)
        .sort((a, b) => a.rank - b.rank || a.item[0].length - b.item[0].length)
        .slice(0, MOST_SHOWN)
        .map(({ item: [path, kind, url, summary] }) =>
            `<dt><a href="${url}">${path}</a></dt><dd><small>${kind}</small> ${summary}</dd>`);
    results.innerHTML = rows.length > 0 ? `<h1>Results</h1><dl>${rows.join("")}</dl>` : "<h1>No results</h1>";
}

function clear() {
    box.value = "";
    search();
}

box.addEventListener("input", search);
// A link may lead into the page that the results cover.
document.addEventListener("click", event => event.target.closest("a") && clear());
document.addEventListener("keydown", event => {
    if (event.key === "Escape") clear();
    if (event.key === "Enter" && event.target === box && !results.hidden) results.querySelector("a")?.click();
    if (event.key === "/" && event.target !== box) {
        event.preventDefault();
        box.focus();
    }
});

box.value = new URLSearchParams(location.search).get("search") ?? "";
search();
