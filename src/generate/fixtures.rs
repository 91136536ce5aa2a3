use super::catalog::Catalog;
use super::draw::{DrawError, Drawn};
use super::plan::Plan;
use super::random::Random;
use super::vocabulary::Vocabulary;
use super::wish::Scale;
use crate::input::Input;
use crate::input::tests::{CASES, COMMANDS, PILES, STACK, described};
use crate::store::Hash;

/// Descriptions of every type, with conditions that chance alone would rarely meet.
pub fn descriptions() -> Vec<Input> {
    let n = "n: {type: int, min: 1, max: 60}";
    let list = |keys: &str| format!("{n}, a: {{type: list, length: n, {keys}}}");
    let graph = |keys: &str| {
        format!("{{{n}, m: {{type: int, min: 0, max: 300}}}}, g: {{type: graph, nodes: n, edges: m, {keys}}}")
    };
    let grid =
        format!("{{{n}, m: {{type: int, min: 2, max: 60}}}}, g: {{type: grid, rows: n, columns: m, alphabet: '.#SE'}}");
    let repeat = |keys: &str, line: &str| format!("all: {{type: repeat, {keys}, lines: [{line}]}}");
    let points = "{x: {type: int, min: 0, max: 8}, y: {type: int, min: 0, max: 8}}";
    let queries = format!(
        "{n}, q: {{type: int, min: 0, max: 50}},
         asks: {{type: repeat, count: q, lines: [{{l: {{type: int, min: 1, max: n}}, r: {{type: int, min: 1, max: n}}}}]}}"
    );
    [
        (PILES.into(), "n % 2 == 0; sum(a) % 2 == 1"),
        (CASES.into(), "sum(n) <= 1500; x != 0"),
        (list("min: -10^18, max: 10^18, sorted: true, distinct: true"), ""),
        (list("min: -2^63, max: 2^63 - 1"), "a % 3 == 0"),
        (list("min: 1, max: 10^9"), "sum(a) == 1000"),
        (list("min: 1, max: 10^9"), "max(a) - min(a) <= 5"),
        (list("min: 0, max: 70, distinct: true"), "a != 7"),
        (list("min: 0, max: 1, decimals: 3") + ", k: {type: float, min: 0, max: 1}", "a <= k"),
        (list("min: 1, max: 10^6") + ", b: {type: list, length: n, min: 1, max: 10^6}", "a <= b"),
        (list("min: 1, max: 10^6") + ", k: {type: int, min: 1, max: 10^6}", "any(a == k)"),
        (format!("{n}, p: {{type: permutation, length: n, first: 0}}"), "p[-1] == 0"),
        ("s: {type: string, length: 1..50, alphabet: 0-9}, t: {type: string, length: 0..50}".into(), "s[0] != '0'"),
        ("s: {type: string, length: 1..26, alphabet: 'a-z ', distinct: true}".into(), ""),
        (grid, "n * m <= 400; count(g, 'S') == 1; count(g, 'E') == 1"),
        (queries, "l <= r"),
        (format!("{n}, t: {{type: tree, nodes: n, weights: {{min: -9, max: 9}}}}"), ""),
        (format!("{n}, t: {{type: tree, nodes: n, directed: true}}, u: {{type: tree, nodes: n, parents: true}}"), ""),
        (graph("connected: true"), ""),
        (graph("directed: true, acyclic: true, connected: true"), ""),
        (graph("directed: true, simple: false, first: 0"), ""),
        (graph("directed: true"), ""),
        (graph("acyclic: true"), ""),
        (graph("directed: true, lower_first: true"), ""),
        (graph("connected: true, lower_first: true, with: {w: {type: int, min: 1, max: n}, c: {type: choice, of: [a, bb]}}"), ""),
        (list("min: 0, max: 70, distinct: true, descending: true"), ""),
        (list("min: 1, max: n, index: i"), "a <= i"),
        ("n: {type: int, min: 2, max: 60}, p: {type: permutation, length: n, index: i}".into(), "p != i"),
        ("a: {type: list, length: 0..50, min: -3, max: 3, until: 0}, k: {type: choice, of: [1, 10, 1000000]}".into(), "k > 1"),
        (repeat("count: 1..80, until: 0 0, distinct: true, sorted: x", points), ""),
        (repeat("count: 1..80, distinct: true, descending: true", points), "x < y"),
        (repeat("count: 1..60, index: i", "{x: {type: int, min: 0, max: i}}"), "abs(x - previous(x)) <= 2"),
        (repeat("count: 1..60, distinct: s, sorted: s", "{s: {type: string, length: 1..5, alphabet: ab}, x: {type: int, min: 0, max: 9}}"), ""),
        (repeat("count: 1..60, distinct: true, sorted: true", "at: {type: string, pattern: '([01][0-9]|2[0-3]):[0-5][0-9]'}"), ""),
        (repeat("count: 1..9, until: '', distinct: true", "row: {type: repeat, count: 1..5, words: {x: {type: int, min: 0, max: 1}}}"), ""),
        ("s: {type: string, pattern: '(ab)+|[1-9]{3}', length: 1..50}, t: {type: string, pattern: 'a|b c{2,4}'}".into(), ""),
        (COMMANDS.into(), STACK),
        (list("min: 1, max: 10^6, distinct: true"), "prime(a)"),
        (graph("directed: true"), "m >= 1; reaches(g, 1, n)"),
        (graph("directed: true") + ", {s: {type: int, min: 1, max: n}, t: {type: int, min: 1, max: n}}", "reaches(g, s, t)"),
        (format!("{n}, t: {{type: tree, nodes: n, directed: true, lower_first: true}}"), ""),
        (
            repeat("count: 2..40, distinct: true, until: end", "name: {type: string, length: 1..5}")
                + ", {a: {type: earlier, of: name}, to: {type: literal, text: '->'}, b: {type: earlier, of: name}}",
            "not same(a, b)",
        ),
        (list("min: 1, max: 10^6") + ", k: {type: earlier, of: a}", ""),
    ]
    .map(|(lines, require): (String, _)| described(&lines, require).unwrap())
    .into()
}

fn vocabulary() -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    ["\"abba\"", "'S'", "\"%d hello\\n\"", "40", "1e9", "0.5f"].into_iter().for_each(|token| vocabulary.add(token));
    vocabulary
}

fn seed(index: usize) -> Hash {
    Hash::of(&index.to_le_bytes())
}

pub fn any_input(input: &Input, index: usize) -> Drawn {
    let catalog = Catalog::new(input, &vocabulary());
    catalog.any_plan(Scale::Large, &mut Random::new(seed(index))).draw(&catalog, seed(index)).unwrap()
}

fn all_plans(catalog: &Catalog) -> Vec<Plan> {
    let mut random = Random::new(seed(0));
    let any: Vec<_> = Scale::ALL.repeat(6).into_iter().map(|scale| catalog.any_plan(scale, &mut random)).collect();
    [catalog.corners(), catalog.edge_cases([Scale::Full, Scale::Tiny], false), any].concat()
}

fn corner(lines: &str, require: &str, index: usize) -> Result<Drawn, DrawError> {
    let input = described(lines, require).unwrap();
    let catalog = Catalog::new(&input, &vocabulary());
    catalog.corners()[index].draw(&catalog, seed(0))
}

#[test]
fn every_plan_gives_a_valid_input() {
    for (number, input) in descriptions().iter().enumerate() {
        let catalog = Catalog::new(input, &vocabulary());
        for (index, plan) in all_plans(&catalog).iter().enumerate() {
            let drawn =
                plan.draw(&catalog, seed(index)).unwrap_or_else(|e| panic!("description {number}, plan {index}: {e}"));
            assert_eq!(input.validate(&drawn.bytes), Ok(drawn.values));
        }
    }
}

#[test]
fn a_constraint_moves_the_extremes_as_little_as_it_must() {
    let piles = |index| corner(PILES, "n % 2 == 0; sum(a) % 2 == 1", index).unwrap().values.column(1).to_vec();
    assert_eq!((piles(0).len(), piles(0).iter().sum()), (500, 249_999));
    assert_eq!((piles(1).len(), piles(1).iter().sum()), (2, 3));
}

#[test]
fn distinct_repetitions_can_take_every_value_there_is() {
    let lines = "n: {type: int, min: 1, max: 5000},
        all: {type: repeat, count: n, distinct: id, lines: [{id: {type: int, min: 1, max: n}, a: {type: int, min: 1, max: 9}}]}";
    let mut ids = corner(lines, "", 0).unwrap().values.column(1).to_vec();
    ids.sort_unstable();
    assert_eq!(ids, Vec::from_iter(1..=5000));
}

#[test]
fn cases_use_up_their_total() {
    assert_eq!(corner(CASES, "sum(n) <= 1500", 0).unwrap().values.column(1), [15; 100]);
}

#[test]
fn an_unmet_condition_is_named() {
    let failure = corner(PILES, "a % 2 == 0; sum(a) % 2 == 1", 1).unwrap_err();
    assert_eq!(failure, DrawError::Unmet("`sum(a) % 2 == 1`".into()));
    assert_eq!(corner(&PILES.replacen("500", "10^9", 1), "", 0).unwrap_err(), DrawError::TooLarge);
}
