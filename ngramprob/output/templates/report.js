// Sorts, filters and unfolds the tables. Without it each is shown whole, in its first order.
"use strict";

const FOLDED = 12;
const filter = document.querySelector("nav input");

function button(text, action) {
  const made = document.createElement("button");
  made.textContent = text;
  made.addEventListener("click", action);
  return made;
}

// Columns of numbers start with the highest, and columns of text with A.
function sort(table, rows, heading) {
  const texts = rows.map((row) => row.cells[heading.cellIndex].textContent);
  const numbers = texts.map((text) => (text === "–" ? -Infinity : Number(text.replaceAll(",", ""))));
  const areNumbers = !numbers.some(Number.isNaN);
  const before = heading.getAttribute("aria-sort");
  const isAscending = before ? before === "descending" : !areNumbers;
  const compare = (a, b) => (areNumbers ? numbers[a] - numbers[b] : texts[a].localeCompare(texts[b]));
  const order = [...rows.keys()].sort((a, b) => (isAscending ? compare(a, b) : compare(b, a)));
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", isAscending ? "ascending" : "descending");
  table.tBodies[0].append(...order.map((index) => rows[index]));
}

function enliven(table) {
  const rows = [...table.tBodies[0].rows];
  let isFolded = true;
  const unfold = button("", () => {
    isFolded = !isFolded;
    update();
  });

  function update() {
    const wanted = filter.value.trim().toLowerCase();
    let found = 0;
    for (const row of table.tBodies[0].rows) {
      const isFound = row.cells[0].textContent.toLowerCase().includes(wanted);
      if (isFound) found += 1;
      row.hidden = !isFound || (isFolded && found > FOLDED);
    }
    unfold.hidden = found <= FOLDED;
    unfold.textContent = isFolded ? `Show ${found - FOLDED} more` : "Show fewer";
    unfold.setAttribute("aria-expanded", !isFolded);
  }

  for (const heading of table.querySelectorAll("thead th")) {
    const sorter = button(heading.textContent, () => {
      sort(table, rows, heading);
      update();
    });
    heading.replaceChildren(sorter);
  }
  unfold.className = "unfold";
  table.parentElement.after(unfold);
  filter.addEventListener("input", update);
  update();
}

document.querySelectorAll("main .listing").forEach(enliven);
filter.hidden = false;
