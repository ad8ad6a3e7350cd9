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
    let found = 0;
    rows.forEach((row, at) => {
      const isShown = words.every((word) => texts[at].includes(word)) && ++found <= limit;
      if (row.hidden === isShown) row.hidden = !isShown;
    });
    count.value = `${Math.min(found, limit).toLocaleString("en")} of ${found.toLocaleString("en")} shown`;
    more.hidden = found <= limit;
  };
  search.addEventListener("input", () => { limit = first; show(); });
  more.addEventListener("click", () => { limit += 200; show(); });
  show();
}
