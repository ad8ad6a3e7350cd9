// A long table shows its first rows, and gets a search box and a button for more.
for (const box of document.querySelectorAll("[data-rows]")) {
  const [search, more, count] = ["input", "button", "output"].map((name) => box.querySelector(name));
  const rows = [...box.querySelector("tbody").rows];
  const first = Number(box.dataset.rows);
  let texts;
  let limit = first;

  const show = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length) texts ??= rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase());
    const isOfFile = (row) => !box.dataset.file || row.cells[0].dataset.file === box.dataset.file;
    let found = 0;
    rows.forEach((row, at) => {
      const isShown = isOfFile(row) && words.every((word) => texts[at].includes(word)) && ++found <= limit;
      if (row.hidden === isShown) row.hidden = !isShown;
    });
    count.value = `${Math.min(found, limit).toLocaleString("en")} of ${found.toLocaleString("en")} shown`;
    more.hidden = found <= limit;
  };
  search.addEventListener("input", () => { limit = first; show(); });
  more.addEventListener("click", () => { limit += 200; show(); });
  show();
}

// A file's count of rejects narrows the table of rejected lines to that file. So does its address, such as #file-12.
const narrow = () => {
  const [lines, note] = [document.querySelector("#lines [data-rows]"), document.querySelector("#one-file")];
  const [, file] = location.hash.match(/^#file-(\d+)$/) ?? [];
  const link = file && document.querySelector(`#files a[href="#file-${file}"]`);
  if (!lines || !(link || location.hash === "#lines")) return;
  lines.dataset.file = file ?? "";
  note.hidden = !link;
  const search = lines.querySelector("input");
  search.value = "";
  search.dispatchEvent(new Event("input"));
  if (!link) return;
  const [held, all] = [lines.querySelectorAll(`[data-file="${file}"]`).length, Number(link.dataset.count)];
  const [feed, name] = link.closest("tr").cells[0].childNodes;
  note.querySelector("b").textContent = feed.textContent + name.textContent;
  note.querySelector("span").textContent = held < all ? `The report has room for ${held} of its ${all.toLocaleString("en")} problems.` : "";
  note.querySelector("code")?.replaceChildren(link.title);
  document.querySelector("#lines").scrollIntoView();
};
addEventListener("hashchange", narrow);
addEventListener("click", (event) => event.target.hash === location.hash && narrow());
narrow();
