
const PASSAGE_COLOURS = 6;
const pairName = ({ problem, students }) => JSON.stringify([problem, ...students]);

function showSimilar() {
  const { pairs, clusters } = data.similar;
  const item = (pair) => {
    const cells = [make("b", {}, pair.score.toFixed(2)), quiet(pair.problem), make("span", {}, pair.students.join(" and "))];
    return button({ pair: pairName(pair) }, {}, ...cells);
  };
  asOneStop(fill($("pairs"), pairs.length ? pairs.map(item) : [quiet("No two submissions have anything in common.")]));
  const cluster = ({ problem, students }) => make("p", {}, make("b", {}, students.length), quiet(` ${problem} `), students.join(", "));
  $("clusters-card").hidden = !clusters.length;
  fill($("clusters"), clusters.map(cluster));
}

/** A click on a passage brings its partner beside it. */
function pairDetail(pair) {
  const sides = pair.students.map((student) => new Map(codeOf(pair.problem, student).map((file) => [file.name, listing(file)])));
  const panes = sides.map((files) => fill(make("div", { className: "pane" }), [...files].flatMap(([name, node]) => [quiet(name), node])));
  pair.passages.forEach((places, number) => {
    const lines = places.map(({ file, lines: [first, last] }, side) => [...sides[side].get(file).children].slice(first - 1, last));
    const align = (side) => {
      const [own, other] = [side, 1 - side].map((at) => lines[at][0].getBoundingClientRect().top);
      panes[1 - side].scrollTop += other - own;
    };
    lines.forEach((passage, side) => {
      for (const line of passage) Object.assign(line, { className: `passage p${number % PASSAGE_COLOURS}`, onclick: () => align(side) });
    });
  });
  return [
    make("h2", { id: "detail-title" }, `${pair.problem}: ${pair.score.toFixed(2)} `, quiet("Matching passages share a colour. Click one to line it up.")),
    make("div", { className: "sides" }, ...pair.students.map((student) => make("h3", {}, student)), ...panes),
  ];
}
