
function quote({ label, text, is_diff }) {
  const colour = (line) => (is_diff && { "-": "AC", "+": "WA" }[line[0]]) || "text";
  const lines = text.trimEnd().split("\n").map((line) => make("span", { style: `color: var(--${colour(line)})` }, `${line}\n`));
  return [quiet(label), make("pre", {}, ...lines)];
}

function heading(row) {
  const facts = [points(row.score, row.max), row.language, row.submitted, row.late && "late"].filter(Boolean);
  return make("h2", { id: "detail-title" }, `${row.student} `, badge(row.verdict), quiet(` ${facts.join(" · ")}`));
}

function totalDetail(row) {
  const part = ([problem, { verdict, score, max }]) =>
    [button({ problem, only: "", verdict: "" }, { className: "link" }, problem), badge(verdict), points(score, max)];
  return [heading(row), table([...row.byProblem].map(part))];
}

function submissionDetail(row, problem) {
  const group = ({ name, verdict, score, max_score, manual }) => [name, manual ? quiet("by hand") : badge(verdict), points(score, max_score)];
  const final = row.score === null ? [] : [[make("b", {}, "Final score"), make("b", {}, round(row.score))]];
  const section = ({ title, notes, quotes }) => [
    make("h3", {}, title),
    ...notes.map((note) => make("p", {}, note)),
    ...quotes.flatMap(quote),
  ];
  const said = row.sections.flatMap(({ notes, quotes }) => [...notes, ...quotes.map(({ text }) => text)]);
  const messages = [...said, ...Object.values(row.reasons ?? {})].join("\n");
  const file = (file) => {
    const node = listing(file);
    for (const line of linesNamed(messages, file)) node.children[line - 1]?.classList.add("named");
    return [make("h3", {}, file.name), node];
  };
  const test = ([name, , hidden], at) => {
    if ("S ".includes(row.marks[at] ?? " ")) return [];
    const usage = [`${row.cpu[at] / 10} ms`, `${(row.memory[at] / 1024).toFixed(1)} MiB`];
    return [[name, badge(MARKS[row.marks[at]]), ...usage, quiet(hidden ? "hidden" : ""), row.reasons[at] ?? ""]];
  };
  const tests = problem.tests.flatMap(test);
  const twins = problem.rows.filter((other) => other !== row && row.source && other.source === row.source);
  const names = twins.slice(0, 20).map((other) => other.student).join(", ") + (twins.length > 20 ? ", …" : "");
  return [
    heading(row),
    twins.length ? make("p", { className: "quiet" }, `The same source, byte for byte: ${names}`) : "",
    table(row.groups.map(group)),
    ...(row.steps.length ? [make("h3", {}, "The score"), table([...row.steps, ...final])] : []),
    ...row.sections.flatMap(section),
    ...codeOf(problem.id, row.student).flatMap(file),
    tests.length ? make("details", {}, make("summary", {}, `Tests that ran (${tests.length})`), table(tests)) : "",
  ];
}
