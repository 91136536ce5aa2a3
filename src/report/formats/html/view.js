
// The address holds all that is shown, so that a reload, a link and Back all work.
const KEYS = ["problem", "similar", "sort", "verdict", "only", "find", "student", "pair"];
const view = {};
/** What the page now shows of it. */
const drawn = {};

const views = data.problems.length > 1 ? [totalOf(data.problems), ...data.problems] : data.problems;
for (const { rows } of views) rows.push(...data.absent.map((student) => absentRow(student, rows[0].max)));

/** Typing in the search box is one step for Back, however many letters it has. */
function go(changes) {
  const isTyping = Object.keys(changes).join() === "find" && view.find;
  const address = `#${new URLSearchParams(Object.entries({ ...view, ...changes }).filter(([, value]) => value))}`;
  if (address === (location.hash || "#")) return;
  if (isTyping) history.replaceState(null, "", address);
  else location.hash = address;
  draw();
}

/** Whether any of these differs from when `part` was last drawn. */
function hasChanged(part, ...values) {
  const before = drawn[part];
  drawn[part] = JSON.stringify(values);
  return drawn[part] !== before;
}

function draw() {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const key of KEYS) view[key] = address.get(key) ?? "";
  const problem = view.similar ? undefined : views.find(({ id }) => id === view.problem) ?? views[0];
  if (hasChanged("page", problem?.id)) {
    const title = problem?.id && problem.name !== problem.id ? `${problem.name} (${problem.id})` : problem?.name;
    document.title = $("title").textContent = title ?? "Similar code";
    [...$("tabs").children].forEach((tab, at) => (tab.className = views[at] === problem ? "chosen" : ""));
    $("class").hidden = !problem;
    $("similar").hidden = Boolean(problem);
    if (problem) showProblem(problem);
    else showSimilar();
  }
  if (problem && hasChanged("rows", problem.id, view.sort, view.verdict, view.only, view.find)) showRows(problem);
  if (hasChanged("detail", problem?.id, view.student, view.pair)) drawDetail(problem);
}

function drawDetail(problem) {
  const row = problem?.rows.find(({ student }) => student === view.student);
  const pair = data.similar.pairs.find((pair) => pairName(pair) === view.pair);
  const parts = pair ? pairDetail(pair) : row && (row.byProblem ? totalDetail(row) : submissionDetail(row, problem));
  if (!parts) return $("detail").close();
  $("detail").className = pair ? "wide" : "";
  fill($("detail"), [button({ student: "", pair: "" }, { className: "close" }, "Close"), ...parts]);
  if (!$("detail").open) $("detail").showModal();
  $("detail").scrollTop = 0;
  $("detail").firstChild.focus();
}

const RESET = { verdict: "", only: "", student: "", pair: "" };
const tabs = views.map(({ id, name }) => button({ ...RESET, problem: id, similar: "" }, {}, id || name));
if (views.length) asOneStop(fill($("tabs"), [...tabs, button({ ...RESET, similar: "yes" }, {}, "Similar code")]));
$("revealed").hidden = !data.quotes_hidden;
$("search").oninput = () => go({ find: $("search").value });
$("search").onkeydown = (event) => {
  const first = $("rows").querySelector("button");
  if (!first || !["Enter", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "Enter") first.click();
  else first.focus();
};
$("selection").onclick = () => go({ only: "" });
$("detail").oncancel = () => go({ student: "", pair: "" });
$("detail").onclick = (event) => {
  const { left, right, top, bottom } = $("detail").getBoundingClientRect();
  const isOutside = event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom;
  // The second half of a double click lands outside too.
  if (event.target === $("detail") && isOutside && event.detail === 1) go({ student: "", pair: "" });
};
onhashchange = draw;
draw();
