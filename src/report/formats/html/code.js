
const KEYWORDS = new Set(`and as assert auto bool boolean break case catch char class const continue def default del delete
  do double elif else enum except extends false False final finally float fn for from global goto if impl implements import in
  int interface is lambda let long loop match mod mut namespace new None not null nullptr or package pass private protected
  pub public raise return self short sizeof static struct super switch template this throw throws trait true True try typedef
  unsigned use using var void while with yield`.split(/\s+/));
const REST = String.raw`"(?:\\.|[^"\\\n])*"?|'(?:\\.[^'\n]{0,8}|[^'\\\n])'|\w+|[^]`;
const TOKENS = {
  python: new RegExp(String.raw`#.*|"""[^]*?(?:"""|$)|'{3}[^]*?(?:'{3}|$)|'(?:\\.|[^'\\\n])*'?|${REST}`, "g"),
  other: new RegExp(String.raw`//.*|/\*[^]*?(?:\*/|$)|${REST}`, "g"),
};

function kindOf(token, isPython) {
  if (isPython ? token[0] === "#" : /^\/[/*]/.test(token)) return "comment";
  if (/^["']./.test(token)) return "string";
  return /^\d/.test(token) ? "number" : KEYWORDS.has(token) ? "keyword" : "";
}

/** A file as numbered, coloured lines. */
function listing({ name, text }) {
  const isPython = /\.py\w*$/i.test(name);
  const lines = [make("div")];
  for (const [token] of text.replace(/\n$/, "").matchAll(TOKENS[isPython ? "python" : "other"])) {
    const className = kindOf(token, isPython);
    token.split("\n").forEach((part, at) => {
      if (at) lines.push(make("div"));
      if (part) lines.at(-1).append(className ? make("span", { className }, part) : part);
    });
  }
  const node = fill(make("pre", { className: "code" }), lines);
  node.normalize();
  return node;
}

const codeOf = (problem, student) => (Object.hasOwn(data.code[problem] ?? {}, student) ? data.code[problem][student] : []);

/** The lines of a file that messages name, as in `a.c:12`, `File "a.py", line 12` or `line 12 of a.c`. */
function linesNamed(messages, file) {
  const name = file.name.split("/").pop().replace(/[^\w]/g, "\\$&");
  const places = new RegExp(String.raw`(?<![\w-])${name}(?::|", line )(\d+)|line (\d+) of (?:\S*/)?${name}`, "g");
  return [...messages.matchAll(places)].map((place) => Number(place[1] ?? place[2]));
}
