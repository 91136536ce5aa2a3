
const byName = new Intl.Collator(undefined, { numeric: true }).compare;
const ORDERS = {
  Student: (a, b) => byName(a.student, b.student),
  Verdict: (a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict),
  Score: (a, b) => (a.score ?? -1) - (b.score ?? -1),
};

const absentRow = (student, max) =>
  ({ student, verdict: "MISSING", score: null, max, marks: "", groups: [], steps: [], sections: [], isAbsent: true });

/** A row for each student, with the sum over the problems. It is unknown while one that was handed in has no score. */
function totalOf(problems) {
  const parts = new Map();
  for (const { id, rows } of problems) {
    for (const row of rows) (parts.get(row.student) ?? parts.set(row.student, new Map()).get(row.student)).set(id, row);
  }
  const total = ([student, byProblem]) => {
    const rows = [...byProblem.values()];
    const handedIn = rows.filter((row) => row.verdict !== "MISSING" || row.score !== null);
    const isKnown = handedIn.length && handedIn.every((row) => row.score !== null);
    const sum = (key) => rows.reduce((sum, row) => sum + row[key], 0);
    const some = (key) => rows.some((row) => row[key]);
    const worst = rows.find((row) => row.needs_a_look) ?? handedIn.find((row) => row.verdict !== "AC");
    const { verdict } = worst ?? rows.find((row) => row.verdict !== "AC") ?? rows[0];
    const flags = { late: some("late"), needs_a_look: some("needs_a_look"), is_awaited: some("is_awaited") };
    return { student, verdict, score: isKnown ? sum("score") : null, max: sum("max"), byProblem, ...flags };
  };
  return { id: "", name: "All problems", tests: [], rows: [...parts].map(total) };
}

const binOf = (row) => (row.score === null || !row.max ? -1 : Math.min(10, Math.floor((10 * row.score) / row.max + 1e-9)));
const lost = (part) => part && part.score !== null && part.score < (part.max_score ?? part.max);

/** For each kind of selection: its words, and whether it has a row. A selection is written as `kind:value`. */
const SELECTIONS = {
  bin: (at) => [at === "10" ? "full marks" : `${at * 10}% to under ${at * 10 + 10}%`, (row) => binOf(row) === Number(at)],
  failure: (key, { rows }) => [rows.find((row) => row.failure?.key === key)?.failure.label, (row) => row.failure?.key === key],
  test: (name, { tests }) => {
    const at = tests.findIndex((test) => test[0] === name);
    return [`failed ${name}`, (row) => fails(row.marks?.[at])];
  },
  lost: (name) => [`lost points in ${name}`, (row) => lost(row.byProblem?.get(name) ?? row.groups?.find((it) => it.name === name))],
  late: () => ["late", (row) => row.late],
  look: () => ["need a look", (row) => row.needs_a_look],
  awaited: () => ["await manual points", (row) => row.is_awaited],
  missing: () => ["missing", (row) => row.verdict === "MISSING"],
};

function selectionOf(text, problem) {
  const [, kind, value] = text.match(/^(\w*):?([^]*)$/);
  const [label, has] = Object.hasOwn(SELECTIONS, kind) ? SELECTIONS[kind](value, problem) : ["", () => true];
  return { label: label ?? "another failure", has };
}

/** A button that shows only the students of a selection. */
const selector = (only, title, ...children) => button({ only, verdict: "", find: "" }, { title }, ...children);

function showFigures(problem) {
  const { rows } = problem;
  const scores = rows.map((row) => row.score).filter((score) => score !== null).sort((a, b) => a - b);
  const median = (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  const figure = (label, value) => make("div", {}, make("b", {}, value), quiet(label));
  const counted = (kind) => {
    const { label, has } = selectionOf(kind, problem);
    const count = rows.filter(has).length;
    return count || kind !== "awaited" ? selector(kind, "Show them", make("b", {}, count), quiet(label)) : "";
  };
  $("figures").replaceChildren(
    figure("students", rows.length),
    figure("accepted", rows.filter((row) => row.verdict === "AC").length),
    figure("mean score", scores.length ? Math.round(mean * 10) / 10 : "–"),
    figure("median score", scores.length ? round(median) : "–"),
    ...["look", "awaited", "missing", "late"].map(counted),
  );
  const cause = (row) => (row.needs_a_look ? "need a look" : row.is_awaited ? "await manual points" : "handed in nothing");
  const unscored = [...Map.groupBy(rows.filter((row) => row.score === null), cause)];
  const causes = unscored.map(([cause, rows]) => `${cause} (${rows.length})`).join(" or ");
  $("left-out").textContent = causes && `The mean, the median and the chart leave out those who ${causes}.`;
  asOneStop($("figures"));
}

function showScores(problem) {
  const bins = Array.from({ length: 11 }, (_, at) => problem.rows.filter((row) => binOf(row) === at).length);
  const bar = (count, at) => {
    const column = make("i", { style: `height: ${(112 * count) / Math.max(1, ...bins)}px` });
    return selector(`bin:${at}`, selectionOf(`bin:${at}`).label, count || "", column, quiet(at * 10));
  };
  asOneStop(fill($("scores"), bins.map(bar)));
}

function showLists(problem) {
  const list = (id, items, none) => asOneStop(fill($(id), items.length ? items : [quiet(none)]));
  const item = (only, count, label, ...more) => selector(only, label, make("b", {}, count), ...more, make("span", {}, label));
  const alike = [...Map.groupBy(problem.rows.filter((row) => row.failure), (row) => row.failure.key).values()];
  const failure = (rows) => item(`failure:${rows[0].failure.key}`, rows.length, rows[0].failure.label, badge(rows[0].verdict));
  list("failures", alike.sort((a, b) => b.length - a.length).map(failure), "Nobody failed.");
  const groups = problem.rows.flatMap((row) => (row.groups ?? []).map((group) => group.name));
  const names = problem.id ? [...new Set(groups)] : data.problems.map(({ id }) => id);
  const part = (name) => item(`lost:${name}`, problem.rows.filter(selectionOf(`lost:${name}`).has).length, `in ${name}`);
  list("parts", names.map(part), "No test was run.");
}

const colourOf = (mark) => `var(--${mark === "A" ? "pass" : fails(mark) || mark === "J" ? MARKS[mark] : "line"})`;

/** A student's tests as one gradient, so that a thousand rows are a thousand nodes. */
function strip(row, { tests }) {
  const cause = row.isAbsent ? "in the gradebook only" : row.failure?.label ?? row.sections.at(-1)?.notes[0] ?? "";
  if (!row.marks) return make("span", { className: "name quiet" }, cause);
  const stop = (run) => `${colourOf(run[1])} 0 ${(100 * (run.index + run[0].length)) / tests.length}%`;
  const stops = [...row.marks.padEnd(tests.length).matchAll(/(.)\1*/g)].map(stop);
  const node = make("span", { className: "strip", style: `background: linear-gradient(90deg, ${stops})` });
  node.onmousemove = (event) => {
    const at = Math.min(tests.length - 1, Math.floor((event.offsetX / node.clientWidth) * tests.length));
    node.title = `${tests[at][0]}: ${MARKS[row.marks[at]] ?? "not run"}`;
  };
  return node;
}

function scoresByProblem(row) {
  const cell = ({ id }) => {
    const part = row.byProblem.get(id);
    return make("span", {}, ...(part ? [badge(part.verdict), part.score === null ? "" : ` ${round(part.score)}`] : []));
  };
  return make("span", { className: "columns" }, ...data.problems.map(cell));
}

function rowNode(row, problem) {
  const late = row.late ? make("small", { className: "late" }, "late") : "";
  const name = make("span", { className: "who" }, make("button", { className: "name", title: row.student }, row.student), late);
  const score = make("span", { className: "score" }, row.is_awaited ? quiet("to mark") : points(row.score, row.max));
  const cells = [name, badge(row.verdict), score, row.byProblem ? scoresByProblem(row) : strip(row, problem)];
  return make("div", { className: "row", onclick: () => go({ student: row.student }) }, ...cells);
}

function testColumns({ tests, rows }) {
  const bar = ([name], at) => {
    const failed = rows.filter((row) => fails(row.marks[at])).length;
    const node = selector(`test:${name}`, `${failed} failed ${name}`);
    node.style.setProperty("--failed", `${Math.ceil(100 * Math.sqrt(failed / rows.length))}%`);
    return node;
  };
  const bands = [];
  const hasHidden = tests.some(([, , hidden]) => hidden);
  for (const [, name, hidden] of tests) {
    const group = hasHidden && !hidden ? "public" : name;
    if (bands.at(-1)?.group === group) bands.at(-1).size += 1;
    else bands.push({ group, size: 1 });
  }
  // A narrow group's label runs on over its neighbour's place, on a line of its own.
  const band = ({ group, size }, at) =>
    make("small", { style: `flex: ${size}; margin-top: ${(at % 3) * 1.2}em` }, make("span", {}, group));
  const bars = asOneStop(fill(make("div", { className: "bars" }), tests.map(bar)));
  return make("div", {}, bars, fill(make("div", { className: "bands" }), bands.map(band)));
}

/** All that stays the same while the rows are sorted and filtered, so that the focus stays too. */
function showProblem(problem) {
  for (const node of document.querySelectorAll(".of-problem")) node.hidden = !problem.id;
  $("grid").style.setProperty("--test", `${100 / Math.max(1, problem.tests.length)}%`);
  showFigures(problem);
  showScores(problem);
  showLists(problem);
  const sorter = (order) => {
    const onclick = () => go({ sort: (view.sort || "Student") === order ? `-${order}` : order });
    return make("button", { className: order === "Score" ? "sorter score" : "sorter", value: order, onclick }, order, quiet(""));
  };
  const titles = () => make("span", { className: "columns" }, ...data.problems.map(({ id }) => make("span", { title: id }, id)));
  $("head").replaceChildren(...Object.keys(ORDERS).map(sorter), problem.id ? testColumns(problem) : titles());
  const chip = (verdict) => {
    const count = problem.rows.filter((row) => row.verdict === verdict).length;
    const onclick = () => go({ verdict: view.verdict === verdict ? "" : verdict });
    return count ? [make("button", { value: verdict, onclick }, badge(verdict), ` ${count}`)] : [];
  };
  asOneStop(fill($("verdicts"), VERDICTS.flatMap(chip)));
  const key = ([mark, verdict]) =>
    make("span", { className: "quiet" }, make("i", { style: `background: ${colourOf(mark)}` }), MEANINGS[verdict] ?? "not run");
  fill($("legend"), Object.entries(MARKS).map(key));
}

function showRows(problem) {
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const order = Object.keys(ORDERS).find((name) => view.sort.endsWith(name)) ?? "Student";
  const direction = view.sort.startsWith("-") ? -1 : 1;
  const selection = selectionOf(view.only, problem);
  const wanted = fold(view.find.trim());
  const shown = problem.rows
    .filter((row) => (!view.verdict || row.verdict === view.verdict) && selection.has(row))
    .filter((row) => !wanted || fold(row.student).includes(wanted))
    .sort((a, b) => direction * ORDERS[order](a, b));
  for (const sorter of document.querySelectorAll(".sorter")) {
    sorter.lastChild.textContent = sorter.value === order ? (direction > 0 ? " ▲" : " ▼") : "";
  }
  for (const chip of $("verdicts").children) chip.className = chip.value === view.verdict ? "chosen" : "";
  $("search").value = view.find;
  $("selection").hidden = !view.only;
  $("selection").textContent = `${selection.label.slice(0, 50)} ×`;
  const nodes = shown.map((row) => (row.node ??= rowNode(row, problem)));
  const before = [...$("rows").children];
  if (nodes.length !== before.length || nodes.some((node, at) => node !== before[at])) asOneStop(fill($("rows"), nodes));
  $("count").textContent = `${shown.length} of ${problem.rows.length} students`;
  const filters = [view.find && `“${view.find}” in the name`, view.verdict, view.only && selection.label].filter(Boolean);
  $("empty").hidden = shown.length > 0;
  const clear = button({ find: "", verdict: "", only: "" }, { className: "close" }, "Show all");
  $("empty").replaceChildren(`No student has all of: ${filters.join("; ")}. `, clear);
}
