"use strict";
// The list's rows come finished and escaped. This only chooses which of them are in the table.
(() => {
  const STEP = 40;
  const [list, rest, filters, search, measure, change, count, more] =
    ["list", "rest", "filters", "search", "measure", "change", "count", "more"].map((id) => document.getElementById(id));
  if (!list) return;

  const first = list.tBodies.length;
  const items = [...list.tBodies, ...rest.content.children].map((node) => ({ node, words: null }));
  const fold = (text) => text.normalize("NFKC").toLowerCase();
  const wordsOf = (item) =>
    (item.words ??= fold(Array.from(item.node.querySelectorAll("bdi, b, code"), (each) => each.textContent).join("\n")));
  const number = (value) => value.toLocaleString("en");
  let matches = [];

  function show(wanted) {
    list.append(...matches.slice(list.tBodies.length, wanted).map((item) => item.node));
    const shown = list.tBodies.length;
    list.hidden = !shown;
    more.hidden = shown === matches.length;
    count.textContent = shown ? `Showing ${number(shown)} of ${number(matches.length)}` : "Nothing on this page matches";
  }

  function filter() {
    const terms = fold(search.value).split(/\s+/).filter(Boolean);
    matches = items.filter(
      (item) =>
        (!measure.value || item.node.dataset.measure === measure.value) &&
        (!change.value || item.node.dataset.change === change.value) &&
        terms.every((term) => wordsOf(item).includes(term)),
    );
    list.replaceChildren(list.tHead);
    show(first);
  }

  filters.addEventListener("input", filter);
  more.addEventListener("click", () => {
    const before = list.tBodies.length;
    show(before + STEP);
    // The keyboard goes on from the first new row, and not from a button that has moved away or gone.
    list.tBodies[before].tabIndex = -1;
    list.tBodies[before].focus();
  });
  for (const link of document.querySelectorAll("a[data-measure]")) {
    link.addEventListener("click", () => {
      [search.value, change.value, measure.value] = ["", "", link.dataset.measure];
      filter();
    });
  }
  filters.hidden = false;
  filter();
})();
