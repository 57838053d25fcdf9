// The table of sentences. Users' text goes into the page only as text nodes.
"use strict";

const PAGE = 25;
const byId = (id) => document.getElementById(id);
const figures = JSON.parse(byId("figures").textContent);
const data = JSON.parse(byId("data").textContent);

const rows = data.rows.map(([length, source, references, stored], index) => {
  const outputs = stored.map(([stretches, chrf, ...faults]) => ({ stretches, chrf, faults }));
  const texts = outputs.map((output) => output.stretches.join(""));
  const tags = new Set(outputs.flatMap((output) => output.faults));
  if (new Set(texts).size > 1) tags.add("differing");
  const all = [source, ...references.map((stretches) => stretches.join("")), ...texts];
  const searched = all.join("\n").toLowerCase();
  return { line: index + 1, length, source, references, outputs, tags, searched };
});

const SORT_KEYS = {
  line: (row) => row.line,
  length: (row) => row.length,
  chrf: (row, system) => row.outputs[system].chrf,
  gain: (row, system) => row.outputs[system].chrf - row.outputs[0].chrf,
};

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  for (const child of children) made.append(child);
  return made;
}

function textRow(label, stretches, language, { markClass = "", figure = "", faults = [] }) {
  // The language picks the right forms of the characters that Chinese and Japanese share.
  const text = Object.assign(element("td", "text"), { lang: language, dir: "auto" });
  stretches.forEach((each, index) => text.append(index % 2 ? element("mark", markClass, each) : each));
  for (const fault of faults) text.append(element("span", "fault", data.faults[fault]));
  const heading = element("th", "", element("span", "", label));
  return element("tr", "", heading, text, element("td", "figure", figure));
}

function sentence(row) {
  const group = element("tbody", "");
  if (row.source !== null) group.append(textRow("Source", [row.source], figures.src, {}));
  for (const reference of row.references) {
    group.append(textRow("Reference", reference, figures.tgt, { markClass: "missed" }));
  }
  row.outputs.forEach(({ stretches, chrf, faults }, system) => {
    const figure = `chrF ${chrf.toFixed(1)}`;
    group.append(textRow(figures.systems[system].name, stretches, figures.tgt, { figure, faults }));
  });
  group.querySelector(".figure").append(`line ${row.line}`);
  return group;
}

let chosen = [];

function showMore() {
  const table = byId("rows");
  table.append(...chosen.slice(table.children.length, table.children.length + PAGE).map(sentence));
  byId("more").hidden = table.children.length === chosen.length;
  const total = chosen.length.toLocaleString("en");
  byId("count").textContent = `Showing ${table.children.length} of ${total}.`;
}

function choose() {
  const query = byId("search").value.trim().toLowerCase();
  const tag = byId("show").value;
  const [name, system] = byId("sort").value.split(" ");
  const sign = byId("descending").checked ? -1 : 1;
  const key = (row) => sign * SORT_KEYS[name](row, system);
  chosen = rows.filter((row) => row.searched.includes(query) && (!tag || row.tags.has(tag)));
  chosen.sort((one, other) => key(one) - key(other));
  byId("rows").replaceChildren();
  showMore();
}

document.querySelector(".controls").addEventListener("input", choose);
byId("more").addEventListener("click", showMore);
byId("download").href = URL.createObjectURL(new Blob([JSON.stringify(figures, null, 2)]));
choose();
