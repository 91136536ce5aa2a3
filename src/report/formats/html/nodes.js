"use strict";
// Whatever comes from the results goes into the page as a text node, never as markup.
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const MARKS = { A: "AC", W: "WA", T: "TLE", M: "MLE", O: "OLE", R: "RE", J: "JE", S: "SKIPPED" };
const MEANINGS = {
  AC: "accepted", WA: "wrong answer", TLE: "time limit exceeded", MLE: "memory limit exceeded",
  OLE: "output limit exceeded", RE: "run-time error", CE: "compile error", JE: "judge error",
  REVIEW: "a person must look", MISSING: "nothing handed in",
};
const VERDICTS = Object.keys(MEANINGS);

function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** In place of `replaceChildren`, whose arguments are too few for a long list. */
function fill(node, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  node.replaceChildren(fragment);
  return node;
}

const round = (number) => Math.round(number * 100) / 100;
const points = (score, max) => (score === null ? "–" : `${round(score)}/${round(max)}`);
const fails = (mark) => "WTMOR".includes(mark ?? " ");
const quiet = (text) => make("span", { className: "quiet" }, text);
const badge = (verdict) =>
  make("b", { className: "verdict", title: MEANINGS[verdict] ?? "", style: `color: var(--${verdict})` }, verdict);
const table = (rows) => fill(make("table"), rows.map((row) => make("tr", {}, ...row.map((it) => make("td", {}, it)))));
const button = (changes, properties, ...children) =>
  make("button", { onclick: () => go(changes), ...properties }, ...children);

/** Makes the buttons in `node` one stop for Tab. The arrow keys move among them. */
function asOneStop(node) {
  const all = [...node.querySelectorAll("button")];
  all.forEach((item, at) => (item.tabIndex = at ? -1 : 0));
  node.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    const next = step && all[all.indexOf(document.activeElement) + step];
    if (!next) return;
    event.preventDefault();
    next.focus();
  };
  return node;
}
