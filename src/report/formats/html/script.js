"use strict";
// Whatever comes from the results goes into the page as a text node, never as markup.
const $ = (id) => document.getElementById(id);
const [problems, revealed] = JSON.parse($("data").textContent);
const MARKS = { A: "AC", W: "WA", T: "TLE", M: "MLE", O: "OLE", R: "RE", J: "JE", S: "SKIPPED" };
const VERDICTS = ["AC", "WA", "TLE", "MLE", "OLE", "RE", "CE", "JE", "REVIEW", "MISSING"];
const byName = new Intl.Collator(undefined, { numeric: true }).compare;
const ORDERS = {
  Student: (a, b) => byName(a.student, b.student),
  Verdict: (a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict),
  Score: (a, b) => (a.score ?? -1) - (b.score ?? -1),
};
const view = { problem: null, order: "Student", direction: 1, verdict: null, selection: null };

function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const round = (number) => Math.round(number * 100) / 100;
const points = (score, max) => (score === null ? "–" : `${round(score)}/${round(max)}`);
const fails = (mark) => "WTMOR".includes(mark ?? " ");
const quiet = (text) => make("span", { className: "quiet" }, text);
const badge = (verdict) => make("b", { className: "verdict", style: `color: var(--${verdict})` }, verdict);
const table = (rows) => make("table", {}, ...rows.map((row) => make("tr", {}, ...row.map((it) => make("td", {}, it)))));

/** The rows that share a key, the largest groups first. */
function groups(rows, keyOf) {
  const found = new Map();
  for (const row of rows) {
    const key = keyOf(row);
    if (key) (found.get(key) ?? found.set(key, []).get(key)).push(row);
  }
  return [...found.values()].sort((a, b) => b.length - a.length);
}

/** A button that narrows the grid to `rows`. */
function selector(label, rows, ...children) {
  const onclick = () => update({ selection: { label, rows: new Set(rows) }, verdict: null });
  return make("button", { title: label, onclick }, ...children);
}

function showFigures(rows) {
  const scores = rows.map((row) => row.score).filter((score) => score !== null).sort((a, b) => a - b);
  const median = (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  const count = (...verdicts) => rows.filter((row) => verdicts.includes(row.verdict)).length;
  const figures = {
    students: rows.length,
    accepted: count("AC"),
    "mean score": scores.length ? Math.round(mean * 10) / 10 : "–",
    "median score": scores.length ? round(median) : "–",
    "need a look": count("JE", "REVIEW"),
    missing: count("MISSING"),
    late: rows.filter((row) => row.late).length,
  };
  const figure = ([label, value]) => make("div", {}, make("b", {}, value), quiet(label));
  $("figures").replaceChildren(...Object.entries(figures).map(figure));
}

function showScores(rows) {
  const bins = Array.from({ length: 11 }, () => []);
  for (const row of rows) if (row.score !== null) bins[Math.floor((10 * row.score) / row.max + 1e-9)]?.push(row);
  const tallest = Math.max(1, ...bins.map((bin) => bin.length));
  const bar = (bin, at) => {
    const label = at === 10 ? "Full marks" : `${at * 10}% to under ${at * 10 + 10}%`;
    const column = make("i", { style: `height: ${(112 * bin.length) / tallest}px` });
    return selector(label, bin, bin.length || "", column, quiet(at * 10));
  };
  $("scores").replaceChildren(...bins.map(bar));
}

/** What went wrong first, in words that do not depend on the student's file or line. */
function failure(row) {
  if (row.breaks_rule && ![...row.marks].some(fails)) return "breaks a rule";
  if (row.verdict === "CE") {
    const messages = row.sections.flatMap((section) => section.quotes)[0]?.text ?? "";
    return messages.match(/error(?:\[\w+\])?: (.*)/i)?.[1] ?? "does not compile";
  }
  const failed = [...row.marks].flatMap((mark, at) => (fails(mark) ? [view.problem.tests[at][0]] : []));
  const hint = row.sections.find((section) => section.hint)?.hint;
  return failed.length ? hint || `fails ${failed.join(", ")}` : "";
}

function showGroups(rows) {
  const fill = (id, items, none) => $(id).replaceChildren(...(items.length ? items : [quiet(none)]));
  const item = (label, group, ...more) =>
    selector(label, group, make("b", {}, group.length), ...more, make("span", {}, label));
  const alike = groups(rows, (row) => failure(row) && row.verdict + failure(row));
  fill("failures", alike.map((group) => item(failure(group[0]), group, badge(group[0].verdict))), "Nobody failed.");
  const same = groups(rows, (row) => row.source).filter((group) => group.length > 1);
  const names = (group) => group.slice(0, 20).map((row) => row.student).join(", ");
  fill("identical", same.map((group) => item(names(group), group)), "No two students handed in the same source.");
}

/** A student's tests as one gradient, so that a thousand rows are a thousand nodes. */
function strip(row) {
  if (!row.marks) return make("span", { className: "name quiet" }, failure(row) || (row.sections.at(-1)?.notes[0] ?? ""));
  const { tests } = view.problem;
  const colour = (mark) => (mark === "A" ? "pass" : fails(mark) || mark === "J" ? MARKS[mark] : "line");
  const stop = (run) => `var(--${colour(run[1])}) 0 ${(100 * (run.index + run[0].length)) / tests.length}%`;
  const stops = [...row.marks.padEnd(tests.length).matchAll(/(.)\1*/g)].map(stop);
  const node = make("span", { className: "strip", style: `background: linear-gradient(90deg, ${stops})` });
  node.onmousemove = (event) => {
    const at = Math.min(tests.length - 1, Math.floor((event.offsetX / node.clientWidth) * tests.length));
    node.title = `${tests[at][0]}: ${MARKS[row.marks[at]] ?? "not run"}`;
  };
  return node;
}

function rowNode(row) {
  const late = row.late ? make("small", { className: "late" }, " late") : "";
  const name = make("button", { className: "name", title: row.student }, row.student, late);
  const score = make("span", { className: "score" }, points(row.score, row.max));
  const cells = [name, badge(row.verdict), score, strip(row)];
  return make("div", { className: "row", role: "row", onclick: () => showDetail(row) }, ...cells);
}

function showHead({ tests, rows }) {
  const sorter = (order) => {
    const arrow = view.order === order ? (view.direction > 0 ? " ▲" : " ▼") : "";
    const onclick = () => update({ order, direction: view.order === order ? -view.direction : 1 });
    return make("button", { className: order === "Score" ? "score" : "", onclick }, order, quiet(arrow));
  };
  const bar = ([name], at) => {
    const failed = rows.filter((row) => fails(row.marks[at]));
    const node = selector(`${failed.length} failed ${name}`, failed);
    node.style.setProperty("--failed", `${Math.ceil(100 * Math.sqrt(failed.length / rows.length))}%`);
    return node;
  };
  const bands = [];
  for (const [, group, hidden] of tests) {
    const label = hidden ? `${group}, hidden` : group;
    if (bands.at(-1)?.label === label) bands.at(-1).size += 1;
    else bands.push({ label, size: 1 });
  }
  const band = ({ label, size }) => make("small", { title: label, style: `flex: ${size}` }, label);
  const bars = make("div", { className: "bars" }, ...tests.map(bar));
  const columns = make("div", {}, bars, make("div", { className: "bands" }, ...bands.map(band)));
  $("head").replaceChildren(...Object.keys(ORDERS).map(sorter), columns);
}

function showControls(rows) {
  const chip = (verdict) => {
    const count = rows.filter((row) => row.verdict === verdict).length;
    const onclick = () => update({ verdict: view.verdict === verdict ? null : verdict });
    const className = view.verdict === verdict ? "chosen" : "";
    return count ? [make("button", { className, onclick }, badge(verdict), ` ${count}`)] : [];
  };
  $("verdicts").replaceChildren(...VERDICTS.flatMap(chip));
  $("selection").hidden = !view.selection;
  $("selection").textContent = `${view.selection?.label.slice(0, 50) ?? ""} ×`;
}

function update(changes) {
  const { problem, order, direction, verdict, selection } = Object.assign(view, changes);
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const wanted = fold($("search").value.trim());
  const shown = problem.rows
    .filter((row) => (!verdict || row.verdict === verdict) && (!selection || selection.rows.has(row)))
    .filter((row) => !wanted || fold(row.student).includes(wanted))
    .sort((a, b) => direction * ORDERS[order](a, b));
  showControls(problem.rows);
  showHead(problem);
  $("rows").replaceChildren(...shown.map((row) => (row.node ??= rowNode(row))));
  $("count").textContent = `${shown.length} of ${problem.rows.length} students`;
}

function quote({ label, text, is_diff }) {
  const colour = (line) => (is_diff && { "-": "AC", "+": "WA" }[line[0]]) || "text";
  const lines = text.trimEnd().split("\n").map((line) => make("span", { style: `color: var(--${colour(line)})` }, `${line}\n`));
  return [quiet(label), make("pre", {}, ...lines)];
}

function showDetail(row) {
  const facts = [points(row.score, row.max), row.language, row.late && "late"].filter(Boolean).join(" · ");
  const section = ({ title, notes, quotes }) => [
    make("h3", {}, title),
    ...notes.map((note) => make("p", {}, note)),
    ...quotes.flatMap(quote),
  ];
  const test = ([name, , hidden], at) => {
    const usage = [`${row.cpu[at] / 10} ms`, `${(row.memory[at] / 1024).toFixed(1)} MiB`];
    const cells = [name, badge(MARKS[row.marks[at]]), ...usage, quiet(hidden ? "hidden" : ""), row.reasons[at] ?? ""];
    return "S ".includes(row.marks[at] ?? " ") ? [] : [cells];
  };
  const tests = view.problem.tests.flatMap(test);
  $("detail").replaceChildren(
    make("button", { className: "close", onclick: () => $("detail").close() }, "Close"),
    make("h2", {}, `${row.student} `, badge(row.verdict), quiet(` ${facts}`)),
    table(row.groups.map((group) => [group.name, badge(group.verdict), points(group.score, group.max_score)])),
    ...row.sections.flatMap(section),
    ...(tests.length ? [make("h3", {}, "Tests that ran"), table(tests)] : []),
  );
  $("detail").showModal();
}

function showProblem(id, problem) {
  const tab = ([other, data]) =>
    make("button", { className: other === id ? "chosen" : "", onclick: () => showProblem(other, data) }, other);
  document.title = $("title").textContent = problem.name === id ? id : `${problem.name} (${id})`;
  $("problems").replaceChildren(...(problems.length > 1 ? problems.map(tab) : []));
  $("grid").style.setProperty("--test", `${100 / Math.max(1, problem.tests.length)}%`);
  update({ problem, verdict: null, selection: null });
  showFigures(problem.rows);
  showScores(problem.rows);
  showGroups(problem.rows);
}

$("revealed").hidden = !revealed;
$("search").oninput = () => update({});
$("selection").onclick = () => update({ selection: null });
if (problems.length) showProblem(...problems[0]);
