//! The edge cases that suit each variable of a description, the most telling first.

use super::draw::Aim;
use super::network::{Chords, Density, Labels, Network, Pieces, Skeleton};
use super::pattern::{Part, Pattern, Place, Shape, Twist, Window};
use super::pick::{self, Echo, Pick, near};
use super::plan::{Scale, Wish};
use super::random::Random;
use crate::expr::{Interval, Scope, VariableId};
use crate::input::{Input, Structure, Variable};

pub struct Catalog<'a> {
    pub input: &'a Input,
    /// One for each variable.
    pub roles: Vec<Role>,
}

pub struct Role {
    pub is_size: bool,
    /// A size that counts repetitions which have sizes of their own: the number of cases in one input.
    pub counts_cases: bool,
    /// The earlier variables that a number may coincide with.
    pub echoes: Vec<VariableId>,
    /// The earlier numbers that items may coincide with.
    pub keys: Vec<VariableId>,
    /// The earlier lists that a list may copy.
    pub originals: Vec<VariableId>,
    pub cases: Vec<Wish>,
}

impl<'a> Catalog<'a> {
    pub fn new(input: &'a Input) -> Self {
        Self { input, roles: (0..input.variables().len()).map(|id| role(input, id)).collect() }
    }

    /// Whether an input is only a few numbers.
    pub fn is_flat(&self) -> bool {
        self.input.blocks().len() == 1 && self.input.variables().iter().all(Variable::is_number)
    }

    pub fn has_sizes(&self) -> bool {
        self.roles.iter().any(|role| role.is_size)
    }

    /// The characters in `range`. Any that a rule counts, such as a maze's start, are left to the repair.
    pub fn letters(&self, id: VariableId, range: Interval) -> Vec<i64> {
        let all = self.input.variables()[id].alphabet.iter().map(|c| i64::from(*c)).filter(|c| range.contains(*c));
        let common: Vec<_> = all.clone().filter(|c| !self.input.is_rationed(id, *c)).collect();
        if common.is_empty() { all.collect() } else { common }
    }

    pub fn any_wish(&self, id: VariableId, scale: Scale, random: &mut Random) -> Wish {
        let (variable, role) = (&self.input.variables()[id], &self.roles[id]);
        if role.is_size {
            return Wish::of(if variable.block > 0 && random.one_in(4) { Pick::AnyMagnitude } else { scale.pick() })
                .capped(scale);
        }
        let mut wish = random.choose(&role.cases);
        if variable.is_number() && random.one_in(2) {
            let small = Pick::Between(-12, 12);
            let usual = if scale <= Scale::Small { [small, small] } else { [Pick::Anywhere, Pick::AnyMagnitude] };
            wish = Wish::of(random.choose(&usual));
        } else if random.one_in(2) {
            let small = [Window::Zero(3), Window::Zero(9), Window::Crowded, Window::Whole];
            let windows = if variable.is_text() { [2, 2, 3, 255].map(Window::Low) } else { small };
            let shape = match variable.structure {
                Structure::Grid { .. } if variable.is_text() => Shape::Ends(3 + random.below(11) as u8),
                _ => Shape::Random,
            };
            wish.pattern = Pattern::new(shape, random.choose(&windows));
        }
        if variable.graph().is_some() && random.one_in(2) {
            wish.network = Network {
                skeleton: random.choose(&[Skeleton::Random, Skeleton::Deep, Skeleton::Bare]),
                labels: random.choose(&[Labels::Shuffled, Labels::EndsKept]),
                density: random.choose(&[Density::Sparse(-1), Density::Sparse(1), Density::Double, Density::Any]),
                ..wish.network
            };
        }
        wish
    }
}

impl Scale {
    pub const ALL: [Self; 5] = [Self::Tiny, Self::Small, Self::Middle, Self::Large, Self::Full];

    pub fn pick(self) -> Pick {
        match self {
            Self::Tiny => Pick::Between(3, 8),
            Self::Small => Pick::Between(9, 31),
            Self::Middle => Pick::Middling,
            Self::Large => Pick::Percent(25, 99),
            Self::Full => pick::HIGHEST,
        }
    }
}

impl Wish {
    /// Cases of mixed sizes stay small in a small input.
    fn capped(self, scale: Scale) -> Self {
        if self.pick == Some(Pick::AnyMagnitude) && scale < Scale::Large { Self::of(Pick::Between(0, 4)) } else { self }
    }
}

fn role(input: &Input, id: VariableId) -> Role {
    let variable = &input.variables()[id];
    let earlier = |suits: &dyn Fn(VariableId, &Variable) -> bool| -> Vec<VariableId> {
        let is_alike = |other: &Variable| other.decimals == variable.decimals && other.is_text() == variable.is_text();
        let before = input.variables()[..id].iter().enumerate();
        let fitting = before.filter(|(other, it)| is_alike(it) && it.has_items() && !input.is_size(*other));
        fitting.filter(|(other, it)| suits(*other, it)).map(|(other, _)| other).collect()
    };
    let is_visible = |other: &Variable| input.encloses(other.block, variable.block);
    let holds_sizes =
        |block| (0..input.variables().len()).any(|v| input.variables()[v].block == block && input.is_size(v));
    let mut role = Role {
        is_size: input.is_size(id),
        counts_cases: input.blocks().iter().enumerate().any(|(block, it)| it.count.mentions(id) && holds_sizes(block)),
        echoes: earlier(&|_, _| true),
        keys: earlier(&|_, other| other.is_number() && is_visible(other)),
        originals: earlier(&|_, other| !other.is_number() && is_visible(other)),
        cases: Vec::new(),
    };
    let of_pattern = |pattern| Wish { pattern, ..Wish::ANY };
    role.cases = match &variable.structure {
        Structure::Number | Structure::Length => {
            let picks = picks(variable, &role).into_iter().map(Wish::of);
            if variable.block == 0 {
                picks.collect()
            } else {
                weave(patterns(variable, &role).into_iter().map(of_pattern), picks)
            }
        }
        Structure::Graph(graph) => {
            // The second network is a path, on which the greatest weights give the longest distance.
            let usual =
                [(Shape::Random, Window::Whole), (Shape::Greatest, Window::Whole), (Shape::Random, Window::Zero(3))]
                    .map(|(shape, window)| Pattern::new(shape, window));
            let weights = usual.into_iter().chain(weave(patterns(variable, &role), usual.repeat(4)));
            let networks = networks().into_iter().take(if graph.is_tree { 12 } else { usize::MAX });
            networks.zip(weights).map(|(network, pattern)| Wish { network, pattern, ..Wish::ANY }).collect()
        }
        _ => patterns(variable, &role).into_iter().map(of_pattern).collect(),
    };
    role
}

/// One from each in turn, then the rest of the longer.
pub fn weave<T>(a: impl IntoIterator<Item = T>, b: impl IntoIterator<Item = T>) -> Vec<T> {
    let (mut b, mut woven) = (b.into_iter(), Vec::new());
    for item in a {
        woven.push(item);
        woven.extend(b.next());
    }
    woven.extend(b);
    woven
}

fn picks(variable: &Variable, role: &Role) -> Vec<Pick> {
    use Echo::*;
    let one = 10i128.pow(variable.decimals);
    let mut own =
        vec![Pick::Anywhere, Pick::TopPower(2, 0), Pick::Square(0), Pick::Between(2, 9), Pick::TopPower(2, -1)];
    own.extend([0, one, -one].into_iter().filter(|value| variable.range.contains(*value)).map(near));
    own.extend([
        Pick::Prime,
        Pick::MultipleOf(100),
        Pick::MultipleOf(1200),
        Pick::Square(-1),
        Pick::TopPower(2, 1),
        Pick::PrimeSquared,
        Pick::AnyPower(0),
        Pick::Smooth,
    ]);
    own.extend([
        Pick::AnyPower(-1),
        Pick::TopPower(10, -1),
        Pick::AnyMagnitude,
        Pick::AnyPower(1),
        Pick::Percent(50, 50),
    ]);
    if variable.block > 0 || !role.echoes.is_empty() {
        own =
            weave([pick::LOWEST, pick::HIGHEST, Pick::Exactly(Aim::FromLow(1)), Pick::Exactly(Aim::FromHigh(1))], own);
    }
    if role.echoes.is_empty() {
        return own;
    }
    let echoes =
        [Any, First, Last, Absent, Any, Kin, SumOfTwo, Least(-1), Greatest(1), SumOfSome, Greatest(0), Least(0)];
    let more = [Twice, SumOfRun, Total(0), Total(-1), Negated];
    let (early, late) = echoes.split_at(4);
    let woven = weave(late.iter().chain(&more).copied().map(Pick::Echo), own);
    early.iter().copied().map(Pick::Echo).chain(woven).collect()
}

fn patterns(variable: &Variable, role: &Role) -> Vec<Pattern> {
    use {Place::*, Shape::*, Twist::Odd, Window::*};
    let of = Pattern::new;
    let mut own = match &variable.structure {
        Structure::Grid { .. } if variable.is_text() => {
            [Ends(4), Ends(12), Random, Winding(true), Winding(false), Alternating]
                .into_iter()
                .chain([Ends(7), Ends(9), Ends(1), Ends(15), Runs, Mirrored])
                .map(|shape| of(shape, Whole))
                .chain(
                    [First, Last, Anywhere]
                        .into_iter()
                        .flat_map(|at| [Least, Greatest].map(|all| of(all, Whole).with(Odd(at)))),
                )
                .collect()
        }
        _ if variable.is_text() => vec![
            of(Random, Whole),
            of(Random, Low(2)),
            of(Periodic, Low(3)),
            of(Mirrored, Whole),
            of(Least, Whole).with(Odd(Last)),
            of(Mirrored, Low(2)).with(Odd(Middle)),
            of(Least, Whole).with(Odd(First)),
            of(Mirrored, Whole).with(Odd(Last)),
            of(Alternating, Whole),
            of(Balanced, Low(2)),
            of(Periodic, Whole).with(Odd(Last)),
            of(Equal, Whole).with(Odd(Middle)),
            of(Mirrored, Low(3)).with(Odd(First)),
            of(ThueMorse, Low(2)),
            of(Ascending, Whole),
            of(Descending, Whole),
            of(Runs, High(3)),
            of(Periodic, Low(2)).with(Odd(Middle)),
            of(Periodic, Low(2)).with(Odd(First)),
            of(Equal, Whole),
        ],
        _ => vec![
            of(Random, Whole),
            of(Few, Whole),
            of(Ascending, Whole),
            of(Descending, Whole),
            of(Alternating, Whole),
            of(Random, Zero(3)),
            of(Equal, Whole),
            of(Random, Low(3)).with(Odd(Anywhere)),
            of(Ascending, Crowded).with(Odd(Last)),
            of(Ascending, Whole).with(Odd(First)),
            of(Random, Whole).with(Twist::Twin),
            of(Random, High(9)),
            of(Random, PowersOfTwo),
            of(Ascending, Whole).with(Odd(Middle)),
            of(Greatest, Whole).with(Odd(First)),
            of(Random, Crowded),
            of(Peak, Whole),
            of(Ends(8), Whole),
            of(Valley, Whole),
            of(Least, Whole).with(Odd(Last)),
            of(Balanced, Zero(1)),
            of(Random, Magnitudes),
            of(Runs, Zero(9)),
            of(Mirrored, Whole),
        ],
    };
    if variable.range.lo < 0 && variable.range.hi > 0 {
        own.splice(2..2, [of(Random, Negative)]);
        own.splice(9..9, [of(Random, Positive), of(Equal, Zero(0))]);
    }
    let mut related = Vec::new();
    if !role.originals.is_empty() && !variable.is_number() {
        let copy = |part| of(Copy(part), Whole);
        related.extend([Part::Inside, Part::Start, Part::End, Part::Shuffled].map(copy));
        related.extend([Last, First, Middle].map(|at| copy(Part::Inside).with(Odd(at))));
        related.extend([copy(Part::Shuffled).with(Twist::Trade), copy(Part::Scattered), copy(Part::Reversed)]);
    }
    if !role.keys.is_empty() {
        related = weave(
            related,
            [
                of(Random, RoundKey),
                of(Random, ShareOfKey),
                of(Random, FromKey).with(Twist::Key(First)),
                of(Random, UpToKey).with(Twist::Key(Last)),
                of(Random, RoundKey).with(Twist::KeyAbsent),
                of(Random, Whole).with(Twist::Key(Anywhere)),
                of(Random, Whole).with(Twist::KeyInTwo),
                of(Random, UpToKey),
            ],
        );
    }
    weave(own, related)
}

/// The first twelve differ in their skeletons, which is all there is to a tree.
fn networks() -> Vec<Network> {
    use {Density::*, Labels::*, Pieces::*, Skeleton::*};
    let rows = [
        (Random, Chords::Random, One, Shuffled, Any),
        (Path, Chords::Forward, One, InOrder, Sparse(-1)),
        (Star, Chords::Repeats, One, InOrder, Double),
        (Deep, Chords::Short, One, EndsKept, Double),
        (Random, Chords::Bipartite, Two, Shuffled, Double),
        (Path, Chords::Ring, One, Shuffled, Sparse(0)),
        (Binary, Chords::Random, One, Shuffled, Complete),
        (Path, Chords::Short, One, Reversed, Any),
        (Caterpillar, Chords::Forward, Many, Shuffled, Double),
        (Broom, Chords::Repeats, LastAlone, EndsKept, Any),
        (Spider, Chords::NearlyBipartite, Two, EndsKept, Sparse(1)),
        (Star, Chords::Forward, One, Reversed, Sparse(-1)),
        (Bare, Chords::Random, One, Shuffled, Sparse(0)),
        (Path, Chords::Forward, One, EndsKept, Complete),
        (Deep, Chords::Repeats, One, EndsKept, Any),
        (Bare, Chords::Forward, One, Shuffled, Double),
        (Random, Chords::Bipartite, One, Shuffled, Any),
        (Deep, Chords::Ring, Many, Reversed, Sparse(0)),
    ];
    rows.map(|(skeleton, chords, pieces, labels, density)| Network { skeleton, chords, pieces, labels, density }).into()
}
