//! Turns text into an `Expr`, resolving names and fixing each part's scale on the way.

use super::token::{self, Token};
use super::{BlockId, Expr, Fold, Node, Op, Over, Scope, VariableId};
use crate::text;

const MAX_LENGTH: usize = 1000;
const MAX_DEPTH: usize = 40;
const MAX_NODES: usize = 400;
/// The decimals kept by a division or square root of decimals.
const PRECISION: u32 = 12;
const FUNCTIONS: [&str; 15] = [
    "abs",
    "all",
    "any",
    "count",
    "if",
    "len",
    "max",
    "min",
    "previous",
    "prime",
    "reaches",
    "same",
    "sqrt",
    "sum",
    "sum_before",
];
/// Beyond any value, so that it does not count in a `min`.
const ABSENT: i128 = 1 << 120;

type Parsed = Result<Expr, String>;

pub fn parse(text: &str, scope: &impl Scope) -> Parsed {
    if text.len() > MAX_LENGTH {
        return Err(format!("an expression may have at most {MAX_LENGTH} characters"));
    }
    let (token, rest) = token::next(text)?;
    let mut parser = Parser { token, rest, here: text, depth: 0, scope };
    let expr = parser.either()?;
    match parser.token {
        Token::End => Ok(expr),
        _ => Err(parser.expected("an operator")),
    }
}

struct Parser<'a, S> {
    token: Token<'a>,
    /// The text from `token` on, and after it.
    here: &'a str,
    rest: &'a str,
    depth: usize,
    scope: &'a S,
}

impl<S: Scope> Parser<'_, S> {
    fn advance(&mut self) -> Result<(), String> {
        self.here = self.rest;
        (self.token, self.rest) = token::next(self.rest)?;
        Ok(())
    }

    fn take(&mut self, signs: &[&str]) -> Result<Option<&'static str>, String> {
        match self.token {
            Token::Sign(sign) if signs.contains(&sign) => self.advance().map(|()| Some(sign)),
            _ => Ok(None),
        }
    }

    fn close(&mut self, sign: &str) -> Result<(), String> {
        self.take(&[sign])?.map(drop).ok_or_else(|| self.expected(&format!("`{sign}`")))
    }

    fn expected(&self, what: &str) -> String {
        match self.token {
            Token::End => format!("expected {what} at the end"),
            _ => format!("expected {what} at `{}`", text::excerpt(self.here.trim().as_bytes(), 1, 20)),
        }
    }

    fn nested(&mut self, part: fn(&mut Self) -> Parsed) -> Parsed {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("an expression may be nested at most {MAX_DEPTH} deep"));
        }
        let expr = part(self)?;
        self.depth -= 1;
        Ok(expr)
    }

    /// Operands joined from the left by any of `signs`.
    fn series(&mut self, signs: &[&str], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let mut left = operand(self)?;
        while let Some(sign) = self.take(signs)? {
            let right = operand(self)?;
            left = self.binary(left, sign, right)?;
        }
        Ok(left)
    }

    fn either(&mut self) -> Parsed {
        self.series(&["or"], |parser| parser.series(&["and"], Self::negation))
    }

    fn negation(&mut self) -> Parsed {
        if self.take(&["not"])?.is_none() {
            return self.chain();
        }
        let inner = self.nested(Self::negation)?;
        self.binary(inner, "==", Expr::number(0))
    }

    /// `a < b <= c` is `a < b and b <= c`.
    fn chain(&mut self) -> Parsed {
        let mut left = self.terms()?;
        let mut whole = None;
        while let Some(sign) = self.take(&["<", "<=", ">", ">=", "==", "!="])? {
            let right = self.terms()?;
            let link = self.binary(left, sign, right.clone())?;
            whole = Some(match whole {
                Some(earlier) => self.binary(earlier, "and", link)?,
                None => link,
            });
            left = right;
        }
        Ok(whole.unwrap_or(left))
    }

    fn terms(&mut self) -> Parsed {
        self.series(&["+", "-"], |parser| parser.series(&["*", "/", "%"], Self::signed))
    }

    fn signed(&mut self) -> Parsed {
        if let Some(sign) = self.take(&["-", "+"])? {
            let inner = self.nested(Self::signed)?;
            return self.binary(Expr::number(0), sign, inner);
        }
        let base = self.atom()?;
        if self.take(&["^"])?.is_none() {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?;
        self.power(base, exponent)
    }

    fn atom(&mut self) -> Parsed {
        match self.token {
            Token::Number { digits, decimals } => self.advance().map(|()| Expr { decimals, ..Expr::number(digits) }),
            Token::Word(word) => {
                self.advance()?;
                self.scope.word(word).map(Expr::number)
            }
            Token::Sign("(") => {
                self.advance()?;
                let inner = self.nested(Self::either)?;
                self.close(")").map(|()| inner)
            }
            Token::Name(name) => {
                self.advance()?;
                match self.take(&["(", "["])? {
                    Some("(") => self.call(name),
                    Some(_) => self.item(name),
                    None => self.scope.variable(name),
                }
            }
            _ => Err(self.expected("a number or a name")),
        }
    }

    fn item(&mut self, name: &str) -> Parsed {
        let list = self.scope.variable(name)?;
        let id = whole_list(&list).ok_or_else(|| format!("`{name}` is one number, so it has no items"))?;
        let index = self.nested(Self::either)?;
        self.close("]")?;
        let decimals = list.decimals;
        let place = self.place(&[&Expr { list: None, ..list }, &index])?;
        Ok(Expr { node: Node::Item(id, Box::new(index.scaled(0, false))), decimals, ..place })
    }

    fn call(&mut self, name: &str) -> Parsed {
        let mut arguments = vec![self.nested(Self::either)?];
        while self.take(&[","])?.is_some() {
            arguments.push(self.nested(Self::either)?);
        }
        self.close(")")?;
        let first = arguments.remove(0);
        let zero = Expr::number(0);
        match (name, arguments.as_slice()) {
            ("abs", []) => Ok(Expr { node: Node::Abs(Box::new(first.node)), ..first }),
            ("sqrt", []) => {
                let decimals = if first.decimals == 0 { 0 } else { PRECISION / 2 };
                Ok(Expr { node: Node::Sqrt(Box::new(first.clone().scaled(2 * decimals, false))), decimals, ..first })
            }
            ("len", []) => match first.list {
                Some(list) => Ok(self.scope.length(list)),
                None => self.fold(name, Op::Add, Expr { block: first.block, ..Expr::number(1) }),
            },
            ("sum", []) => self.fold(name, Op::Add, first),
            ("min", []) => self.fold(name, Op::Min, first),
            ("max", []) => self.fold(name, Op::Max, first),
            ("min" | "max", _) => arguments.into_iter().try_fold(first, |a, b| self.binary(a, name, b)),
            ("count", [value]) => self.fold(name, Op::Add, self.binary(first, "==", value.clone())?),
            ("count" | "any" | "all", []) if !first.is_condition => {
                Err(format!("`{name}` takes a condition, like `{name}(a > 0)`"))
            }
            ("count", []) => self.fold(name, Op::Add, first),
            ("any", []) => self.binary(self.fold(name, Op::Add, first)?, ">", zero),
            ("all", []) => self.all(first),
            ("if", [yes, no]) => self.conditional(first, yes.clone(), no.clone()),
            ("prime", []) if first.decimals > 0 => Err("`prime` takes an integer".into()),
            ("prime", []) => Ok(Expr { node: Node::Prime(Box::new(first.node)), is_condition: true, ..first }),
            ("reaches", [from, to]) => self.reaches(first, [from, to]),
            ("same", [other]) => self.same(first, other.clone()),
            ("sum_before", []) => self.look_back(name, Over::Before, first),
            ("previous", []) => self.look_back(name, Over::Previous, first),
            ("previous", [at_first]) => {
                let previous = self.look_back(name, Over::Previous, first)?;
                let node = Node::Index(Over::Repetitions(previous.block)).with(Op::Equal, 1);
                self.conditional(Expr { node, block: previous.block, ..zero }, at_first.clone(), previous)
            }
            _ if FUNCTIONS.contains(&name) => {
                Err(format!("`{name}` cannot take {}", text::count(arguments.len() + 1, "argument")))
            }
            _ => Err(format!("`{name}` is not a function; there are {}", FUNCTIONS.join(", "))),
        }
    }

    /// Folds over the items of a list or, if there is none, over the repetitions of a block.
    fn fold(&self, name: &str, op: Op, body: Expr) -> Parsed {
        let (over, block) = match (body.list, body.block) {
            (Some(list), block) => (Over::Items(list), block),
            (None, 0) => return Err(format!("`{name}` needs a list, or a variable of a `repeat`")),
            (None, block) => (Over::Repetitions(block), self.scope.parent(block)),
        };
        let folded = folded(op, over, block, body);
        // An alternative comes once or not at all, so what is meant is the repeat around it.
        match over {
            Over::Repetitions(inner) if self.scope.is_alternative(inner) && block != 0 => {
                self.fold(name, op, or_absent(op, over, folded))
            }
            _ => Ok(folded),
        }
    }

    /// The sum of `body` over some of the repetitions before the current one.
    fn look_back(&self, name: &str, over: fn(BlockId) -> Over, body: Expr) -> Parsed {
        let (block, parent) = (body.block, self.scope.parent(body.block));
        if block == 0 || body.list.is_some() {
            return Err(format!("`{name}` needs one number for each repetition of a `repeat`"));
        }
        if self.scope.is_alternative(block) {
            return self.look_back(name, over, folded(Op::Add, Over::Repetitions(block), parent, body));
        }
        Ok(Expr { block, ..folded(Op::Add, over(block), parent, body) })
    }

    fn all(&self, condition: Expr) -> Parsed {
        let failures = self.fold("all", Op::Add, self.binary(condition, "==", Expr::number(0))?)?;
        self.binary(failures, "==", Expr::number(0))
    }

    fn conditional(&self, condition: Expr, yes: Expr, no: Expr) -> Parsed {
        let decimals = yes.decimals.max(no.decimals);
        let place = self.place(&[&condition, &yes, &no])?;
        let is_condition = yes.is_condition && no.is_condition;
        let parts = [condition.node, yes.scaled(decimals, false), no.scaled(decimals, false)];
        Ok(Expr { node: Node::If(Box::new(parts)), decimals, is_condition, ..place })
    }

    fn reaches(&self, graph: Expr, ends: [&Expr; 2]) -> Parsed {
        let id = whole_list(&graph).filter(|id| self.scope.is_graph(*id));
        let id = id.ok_or("`reaches` takes a graph and two nodes, like `reaches(roads, 1, n)`")?;
        let place = self.place(&[&Expr { list: None, ..graph }, ends[0], ends[1]])?;
        let node = Node::Reaches(id, Box::new(ends.map(|end| end.clone().scaled(0, false))));
        Ok(Expr { node, is_condition: true, ..place })
    }

    /// Whether two strings or lists are equal as a whole.
    fn same(&self, left: Expr, right: Expr) -> Parsed {
        let lists = whole_list(&left).zip(whole_list(&right)).ok_or("`same` compares two strings or two lists")?;
        let lengths = self.binary(self.scope.length(lists.0), "==", self.scope.length(lists.1))?;
        self.binary(lengths, "and", self.all(self.binary(left, "==", right)?)?)
    }

    fn power(&self, base: Expr, exponent: Expr) -> Parsed {
        let place = self.place(&[&base, &exponent])?;
        match (&exponent.node, exponent.decimals, base.decimals) {
            (Node::Number(n @ -18..0), 0, 0) if base.node == Node::Number(10) => {
                Ok(Expr { decimals: n.unsigned_abs() as u32, ..Expr::number(1) })
            }
            (Node::Number(..0), ..) => Err("only 10 can have a negative exponent, from -1 to -18".into()),
            (_, 0, 0) => Ok(Expr { node: base.node.with(Op::Pow, exponent.node), ..place }),
            (Node::Number(n @ 0..=4), 0, decimals) => {
                Ok(Expr { node: base.node.with(Op::Pow, *n), decimals: decimals * *n as u32, ..place })
            }
            _ => Err("an exponent must be whole, and at most 4 on a decimal".into()),
        }
    }

    fn binary(&self, left: Expr, sign: &str, right: Expr) -> Parsed {
        let (op, left, right) = match sign {
            ">" => (Op::Less, right, left),
            ">=" => (Op::AtMost, right, left),
            _ => (Op::SIGNS.iter().find(|(_, known)| *known == sign).expect("the parser took it").0, left, right),
        };
        if matches!(op, Op::And | Op::Or) && !(left.is_condition && right.is_condition) {
            return Err(format!("`{sign}` joins two conditions, like `n > 1 {sign} k > 1`"));
        }
        if let (Op::Equal | Op::Unequal, Node::Variable(id), Node::Number(value)) = (op, &left.node, &right.node) {
            self.scope.check_word(*id, *value)?;
        }
        let place = self.place(&[&left, &right])?;
        let is_condition = matches!(op, Op::Less | Op::AtMost | Op::Equal | Op::Unequal | Op::And | Op::Or);
        let finest = left.decimals.max(right.decimals);
        let (left_scale, right_scale, decimals) = match op {
            Op::Mul => (left.decimals, right.decimals, left.decimals + right.decimals),
            Op::Div if finest > 0 => (right.decimals + PRECISION, right.decimals, PRECISION),
            _ => (finest, finest, if is_condition { 0 } else { finest }),
        };
        let node = left.scaled(left_scale, false).with(op, right.scaled(right_scale, false));
        Ok(Expr { node, decimals, is_condition, ..place })
    }

    /// A blank expression that lies where all of `parts` have a value.
    fn place(&self, parts: &[&Expr]) -> Parsed {
        let mut place = Expr::number(0);
        let mut nodes = 0;
        for part in parts {
            part.node.walk(&mut |_| nodes += 1);
            place.list = place.list.or(part.list);
            if self.scope.encloses(place.block, part.block) {
                place.block = part.block;
            } else if !self.scope.encloses(part.block, place.block) {
                return Err("this mixes variables of two `repeat`s; put one in `sum`, `min` or `max`".into());
            }
            if nodes > MAX_NODES || part.decimals > 30 {
                return Err("this expression is too large; split it in two".into());
            }
        }
        Ok(place)
    }
}

fn whole_list(expr: &Expr) -> Option<VariableId> {
    expr.list.filter(|list| expr.node == Node::Variable(*list))
}

fn folded(op: Op, over: Over, block: BlockId, body: Expr) -> Expr {
    let node = Node::Fold(Box::new(Fold { op, over, body: body.node, block }));
    Expr { node, decimals: body.decimals, block, ..Expr::number(0) }
}

/// Where there is nothing to fold `over`, a value that changes no further fold with `op`.
fn or_absent(op: Op, over: Over, fold: Expr) -> Expr {
    let absent = match op {
        Op::Min => ABSENT,
        Op::Max => -ABSENT,
        _ => return fold,
    };
    let terms = folded(Op::Add, over, fold.block, Expr::number(1)).node;
    Expr { node: Node::If(Box::new([terms, fold.node, absent.into()])), ..fold }
}
