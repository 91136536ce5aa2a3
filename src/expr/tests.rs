use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Two variables, `x` and `y`.
struct Pair([Interval; 2]);

impl Scope for Pair {
    fn variable(&self, name: &str) -> Result<Expr, String> {
        let id = ["x", "y"].iter().position(|known| *known == name).ok_or("unknown")?;
        Ok(Expr { node: Node::Variable(id), ..Expr::number(0) })
    }

    fn length(&self, _: VariableId) -> Expr {
        unreachable!("there is no list")
    }

    fn parent(&self, _: BlockId) -> BlockId {
        0
    }

    fn is_alternative(&self, _: BlockId) -> bool {
        false
    }

    fn is_graph(&self, _: VariableId) -> bool {
        false
    }

    fn word(&self, _: &str) -> Result<i128, String> {
        Err("there is no choice".into())
    }

    fn check_word(&self, _: VariableId, _: i128) -> Result<(), String> {
        Ok(())
    }
}

impl Env<'_> for Pair {
    fn variable(&mut self, id: VariableId) -> Interval {
        self.0[id]
    }

    fn item(&mut self, _: VariableId, _: Interval) -> Interval {
        unreachable!("there is no list")
    }

    fn reaches(&mut self, _: VariableId, _: [Interval; 2]) -> Interval {
        unreachable!("there is no graph")
    }

    fn index(&mut self, _: Over) -> Interval {
        unreachable!("there is no list")
    }

    fn fold(&mut self, _: &Fold) -> Interval {
        unreachable!("there is no list")
    }
}

fn eval(text: &str, x: Interval, y: Interval) -> Result<Interval, String> {
    let mut pair = Pair([x, y]);
    Ok(parse(text, &pair)?.node.eval(&mut pair))
}

fn value(text: &str) -> Result<Option<i128>, String> {
    eval(text, Interval::point(3), Interval::point(-7)).map(Interval::value)
}

#[test]
fn reads_what_setters_write() {
    for (text, expected) in [
        ("2e5", 200_000),
        ("prime(x) and prime(2) and prime(1009) and prime(2^61 - 1)", 1),
        ("prime(y) or prime(0) or prime(1) or prime(41 * 41) or prime(3825123056546413051)", 0),
        ("2.5e5", 250_000),
        ("2 · 10^5", 200_000),
        ("-10^9", -1_000_000_000),
        ("2**3**2", 512),
        ("1_000 - 1 - 1", 998),
        ("x * (x - 1) / 2", 3),
        ("y / 2", -4),
        ("y % 2", 1),
        ("1 <= x <= 3", 1),
        ("1 ≤ x < 3", 0),
        ("not x > 5 and abs(y) = 7", 1),
        ("x == 3 or 1 / 0 == 1", 1),
        ("0.1 + 0.2 == 0.3", 1),
        ("10^-6 == 1e-6", 1),
        ("1.0 / 4 == 0.25", 1),
        ("min(x, y, 0) + max(x, 'a')", 90),
        ("if(x > y, sqrt(17), 0)", 4),
    ] {
        assert_eq!(value(text), Ok(Some(expected)), "{text}");
    }
}

#[test]
fn overflow_gives_no_number_but_still_compares() {
    assert_eq!(value("10^50"), Ok(None));
    assert_eq!(value("10^50 - 10^50"), Ok(None));
    assert_eq!(value("10^50 > 10^18"), Ok(Some(1)));
}

#[test]
fn errors_say_where() {
    assert_eq!(value("2 x"), Err("expected an operator at `x`".into()));
    assert_eq!(value("(x + "), Err("expected a number or a name at the end".into()));
    assert!(value(&"(".repeat(900)).unwrap_err().contains("nested"));
    let doubling = format!("{}x{}", "0<(".repeat(30), ")<2".repeat(30));
    assert!(value(&doubling).unwrap_err().contains("too large"));
}

fn expressions() -> impl Strategy<Value = String> {
    "x|y|[0-9]|10\\^[0-9]{1,2}|0\\.5".prop_recursive(4, 24, 2, |inner| {
        prop_oneof![
            (inner.clone(), "[-+*/%^<>=]|<=|!=", inner.clone()).prop_map(|(a, op, b)| format!("({a} {op} {b})")),
            ("abs|sqrt|-", inner).prop_map(|(call, a)| format!("{call}({a})")),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_text_makes_the_parser_panic(text in "([-+*/%^<>=!(),.'_exy0-9 ≤\\[\\]]|min|sum|if|and|not|\\PC){0,24}") {
        let _ = value(&text);
    }

    #[test]
    fn an_interval_holds_every_value_of_its_points(text in expressions(), x in -9..9i128, y in -9..9i128, slack in 0..5i128) {
        let around = |value| Interval::new(value - slack, value + 3);
        if let Ok(Some(exact)) = eval(&text, Interval::point(x), Interval::point(y)).map(Interval::value) {
            prop_assert!(eval(&text, around(x), around(y)).unwrap().contains(exact));
        }
    }
}
