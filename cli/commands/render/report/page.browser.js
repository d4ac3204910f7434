// Adds search, paging, local times and copy buttons to a page that can be read without them.
const PAGE_SIZE = 50;
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

document.body.classList.add("live");
const timeZone = document.querySelector("time")?.dataset.zone;
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short", timeZone });
for (const time of all("time")) time.textContent = dates.format(new Date(time.dateTime));
for (const command of all(".command")) command.append(copyButton(command.firstElementChild));
if (byId("features")) setUpList(all(".feature"));

function copyButton(code) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
  });
  return button;
}

function setUpList(rows) {
  const [search, state, more] = ["search", "state", "show-more"].map(byId);
  const texts = new Map();
  const textOf = (row) => texts.get(row) ?? texts.set(row, row.textContent.toLowerCase()).get(row);
  let limit = PAGE_SIZE;

  function show(newLimit = PAGE_SIZE) {
    limit = newLimit;
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = rows.filter(
      (row) => (!state.value || row.dataset.state === state.value) && words.every((word) => textOf(row).includes(word)),
    );
    const shown = new Set(matches.slice(0, limit));
    for (const row of rows) row.hidden = !shown.has(row);
    more.hidden = matches.length <= limit;
    byId("matches").value = `${matches.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
  }

  /** A link leads to its feature even where the filter had hidden it. */
  function reveal(hash) {
    const row = byId(hash.slice(1));
    if (!row?.matches(".feature")) return;
    Object.assign(row, { hidden: false, open: true }).scrollIntoView();
  }

  search.addEventListener("input", () => show());
  state.addEventListener("change", () => show());
  more.addEventListener("click", () => show(limit + 4 * PAGE_SIZE));
  document.addEventListener("toggle", ({ target }) => showPictures(target), true);
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("a");
    if (!link?.dataset.state) return reveal(link?.hash ?? "");
    [search.value, state.value] = ["", link.dataset.state];
    show();
  });
  show();
  reveal(location.hash);
}

function showPictures(row) {
  for (const image of all("img:not([src])", row)) image.src = byId(`picture-${image.dataset.picture}`).value;
}
