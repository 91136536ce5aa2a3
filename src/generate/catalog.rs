//! The edge cases that suit each variable of a description, the most telling first.

use itertools::{Itertools, chain, interleave};

use super::graph_shape::{Chords, Density, GraphShape, Labels, Pieces, Skeleton};
use super::pattern::{Arrangement, CopiedPart, Deviation, Pattern, Place, Window};
use super::phrase::Phrase;
use super::pick::{Coincidence, HIGHEST, LOWEST, Pick, SECOND_HIGHEST, SECOND_LOWEST, near};
use super::vocabulary::Vocabulary;
use super::wish::Wish;
use crate::expr::{Interval, Node, Scope, VariableId};
use crate::input::{Input, Structure, Variable};

/// A string that is never longer than this is a name or a word.
const WORD_LENGTH: i128 = 100;

pub struct Catalog<'a> {
    pub input: &'a Input,
    /// One for each variable.
    pub profiles: Vec<Profile>,
}

pub struct Profile {
    pub is_size: bool,
    /// A size that counts repetitions which have sizes of their own: the number of cases in one input.
    pub counts_cases: bool,
    /// The earlier variables that a number may coincide with.
    pub coincidences: Vec<VariableId>,
    /// The earlier numbers that items may coincide with.
    pub keys: Vec<VariableId>,
    /// The earlier lists that a list may copy.
    pub originals: Vec<VariableId>,
    /// The earlier numbers, sizes too, that a number may be close to. On repeated lines it is among them itself.
    pub neighbours: Vec<VariableId>,
    /// The strings that a string may repeat, itself included.
    pub texts: Vec<VariableId>,
    /// The string that a size is the length of.
    pub length_of: Option<VariableId>,
    /// From the [`Vocabulary`].
    pub constants: Vec<i64>,
    pub words: Vec<Vec<Vec<i64>>>,
    pub cases: Vec<Wish>,
}

impl<'a> Catalog<'a> {
    pub fn new(input: &'a Input, vocabulary: &Vocabulary) -> Self {
        Self { input, profiles: (0..input.variables.len()).map(|id| profile(input, id, vocabulary)).collect() }
    }

    /// Whether an input is only a few numbers.
    pub fn is_flat(&self) -> bool {
        self.input.blocks.len() == 1 && self.input.variables.iter().all(Variable::is_number)
    }

    /// The characters in `range`. Any that a rule counts, such as a maze's start, are left to the repair.
    pub fn letters(&self, id: VariableId, range: Interval) -> Vec<i64> {
        let all = self.input.variables[id].alphabet.iter().map(|c| i64::from(*c)).filter(|c| range.contains(*c));
        let common: Vec<_> = all.clone().filter(|c| !self.input.is_rationed(id, *c)).collect();
        if common.is_empty() { all.collect() } else { common }
    }
}

fn profile(input: &Input, id: VariableId, vocabulary: &Vocabulary) -> Profile {
    let variable = &input.variables[id];
    let earlier = |suits: &dyn Fn(&Variable) -> bool| -> Vec<VariableId> {
        let is_alike = |other: &Variable| other.decimals == variable.decimals && other.is_text() == variable.is_text();
        let fits = |other: &Variable| is_alike(other) && other.has_items() && !other.is_choice() && suits(other);
        (0..id).filter(|other| fits(&input.variables[*other]) && !input.is_size(*other)).collect()
    };
    let is_visible = |other: &Variable| input.encloses(other.block, variable.block);
    // The length of a word on a line does not make that line a case.
    let is_case_size = |size: &VariableId| {
        let is_word =
            input.variables[*size].is_length() && input.variables.get(size + 1).is_some_and(Variable::is_text);
        !is_word || input.variables[*size].range.hi > WORD_LENGTH
    };
    let holds_sizes = |block| input.sizes().filter(is_case_size).any(|size| input.variables[size].block == block);
    let own_and_earlier = |suits: &dyn Fn(&Variable) -> bool| -> Vec<VariableId> {
        (0..id + usize::from(variable.block > 0)).filter(|other| suits(&input.variables[*other])).collect()
    };
    let is_string = |other: &Variable| other.is_text() && other.list().is_some();
    let is_amount = |other: &Variable| other.is_number() && !other.is_choice() && other.decimals == variable.decimals;
    let has_this_length = |other: &Variable| is_string(other) && *other.extent()[1] == Node::Variable(id);
    let mut profile = Profile {
        is_size: input.is_size(id),
        counts_cases: input.is_size(id)
            && input.blocks.iter().enumerate().any(|(block, it)| it.count.mentions(id) && holds_sizes(block)),
        coincidences: earlier(&|_| true),
        keys: earlier(&|other| other.is_number() && is_visible(other)),
        originals: earlier(&|other| !other.is_number() && is_visible(other)),
        neighbours: own_and_earlier(&is_amount),
        texts: own_and_earlier(&is_string),
        length_of: input.variables.iter().position(has_this_length),
        constants: vocabulary.constants(variable),
        words: vocabulary.words(input, id),
        cases: Vec::new(),
    };
    profile.cases = cases(variable, &profile);
    profile
}

fn cases(variable: &Variable, profile: &Profile) -> Vec<Wish> {
    if variable.is_choice() || variable.earlier.is_some() {
        return position_cases(variable);
    }
    let patterns = patterns(variable, profile).into_iter();
    if let Some(graph) = variable.graph() {
        // The second shape is a path, on which the greatest weights give the longest distance.
        let greatest = Pattern::new(Arrangement::Greatest, Window::Whole);
        let usual = [Pattern::RANDOM, greatest, Pattern::new(Arrangement::Random, Window::Zero(3))];
        let weights = chain(usual, interleave(patterns, usual.repeat(4)));
        let shapes = graph_shapes().into_iter().take(if graph.is_tree { 12 } else { usize::MAX });
        return shapes.zip(weights).map(|(graph_shape, pattern)| Wish { graph_shape, pattern, ..Wish::ANY }).collect();
    }
    let patterns = patterns.map(|pattern| Wish { pattern, ..Wish::ANY });
    let picks = picks(variable, profile).into_iter().map(Wish::of);
    match (variable.is_number(), variable.block) {
        (true, 0) => picks.collect(),
        (true, _) => interleave(patterns, picks).collect(),
        (false, _) => interleave(patterns, from_vocabulary(variable, profile)).collect(),
    }
}

/// For a list, string or grid.
fn from_vocabulary(variable: &Variable, profile: &Profile) -> Vec<Wish> {
    use Phrase::*;
    let of_words =
        [Inside(0), Inside(1), Joined, Word(0), Word(1), Inside(2)].into_iter().filter(|_| !profile.words.is_empty());
    let reused = (variable.is_text() && !profile.texts.is_empty()).then_some(Reused);
    let constants = (!profile.constants.is_empty()).then_some(Wish::of(Pick::Constant));
    chain(reused, of_words).map(Wish::saying).chain(constants).collect()
}

/// For a variable that is drawn as a position: among the words of a choice, or among earlier values.
fn position_cases(variable: &Variable) -> Vec<Wish> {
    use Arrangement::*;
    let words = if variable.earlier.is_some() { 0 } else { variable.words.len() as i128 };
    let picks = chain((0..words).map(near), [Pick::Anywhere, HIGHEST, LOWEST]).map(Wish::of);
    if variable.block == 0 {
        return picks.collect();
    }
    let arrangements = [Random, Ascending, Runs, Descending, Ends(4), Random, Peak, Alternating, Ends(12), Valley, Few];
    let patterns = arrangements.map(|it| Wish { pattern: Pattern::new(it, Window::Whole), ..Wish::ANY });
    chain(patterns, picks.take(6)).collect()
}

fn picks(variable: &Variable, profile: &Profile) -> Vec<Pick> {
    use Coincidence::*;
    let one = 10i128.pow(variable.decimals);
    let mut own =
        vec![Pick::Anywhere, Pick::TopPower(2, 0), Pick::Square(0), Pick::Between(2, 9), Pick::TopPower(2, -1)];
    own.extend([0, one, -one].into_iter().filter(|value| variable.range.contains(*value)).map(near));
    own.extend([Pick::Prime, Pick::MultipleOf(100), Pick::MultipleOf(1200), Pick::Square(-1), Pick::TopPower(2, 1)]);
    own.extend([Pick::PrimeSquared, Pick::AnyPower(0), Pick::Smooth, Pick::AnyPower(-1), Pick::TopPower(10, -1)]);
    own.extend([Pick::AnyMagnitude, Pick::AnyPower(1), Pick::Percent(50, 50)]);
    if !profile.constants.is_empty() {
        own = interleave(own, vec![Pick::Constant; profile.constants.len().min(4)]).collect();
    }
    if !profile.neighbours.is_empty() {
        own.splice(3..3, [Pick::Close(1), Pick::Close(6)]);
    }
    if variable.block > 0 || !profile.coincidences.is_empty() {
        own = interleave([LOWEST, HIGHEST, SECOND_LOWEST, SECOND_HIGHEST], own).collect();
    }
    if profile.coincidences.is_empty() {
        return own;
    }
    let early = [Any, First, Last, Absent].map(Pick::Coincidence);
    let later = [Any, SharedFactor, SumOfTwo, Least(-1), Greatest(1), SumOfSome, Greatest(0), Least(0)];
    let rare = [Twice, SumOfRun, Total(0), Total(-1), Negated];
    chain(early, chain(later, rare).map(Pick::Coincidence).interleave(own)).collect()
}

fn patterns(variable: &Variable, profile: &Profile) -> Vec<Pattern> {
    use {Arrangement::*, Deviation::Odd, Place::*, Window::*};
    let of = Pattern::new;
    let mut own = match &variable.structure {
        Structure::Grid { .. } if variable.is_text() => {
            let usual = [Ends(4), Ends(12), Random, Winding(true), Winding(false), Alternating];
            let rarer = [Ends(7), Ends(9), Ends(1), Ends(15), Runs, Mirrored];
            let odd_cell = [First, Last, Anywhere].map(|at| [Least, Greatest].map(|all| of(all, Whole).with(Odd(at))));
            chain(usual, rarer).map(|arrangement| of(arrangement, Whole)).chain(odd_cell.concat()).collect()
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
            of(Random, Cluster(6)),
            of(Random, Low(3)).with(Odd(Anywhere)),
            of(Ascending, Crowded).with(Odd(Last)),
            of(Ascending, Whole).with(Odd(First)),
            of(Random, Whole).with(Deviation::Twin),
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
    if !profile.originals.is_empty() && !variable.is_number() {
        let copy = |part| of(Copy(part), Whole);
        related.extend([CopiedPart::Inside, CopiedPart::Start, CopiedPart::End, CopiedPart::Shuffled].map(copy));
        related.extend([Last, First, Middle].map(|at| copy(CopiedPart::Inside).with(Odd(at))));
        related.push(copy(CopiedPart::Shuffled).with(Deviation::Trade));
        related.extend([CopiedPart::Scattered, CopiedPart::Reversed].map(copy));
    }
    if !profile.keys.is_empty() {
        let with_key = [
            of(Random, RoundKey),
            of(Random, ShareOfKey),
            of(Random, FromKey).with(Deviation::Key(First)),
            of(Random, UpToKey).with(Deviation::Key(Last)),
            of(Random, RoundKey).with(Deviation::KeyAbsent),
            of(Random, Whole).with(Deviation::Key(Anywhere)),
            of(Random, Whole).with(Deviation::KeyInTwo),
            of(Random, UpToKey),
        ];
        related = interleave(related, with_key).collect();
    }
    interleave(own, related).collect()
}

/// The first twelve differ in their skeletons, which is all there is to a tree.
fn graph_shapes() -> [GraphShape; 18] {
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
    rows.map(|(skeleton, chords, pieces, labels, density)| GraphShape { skeleton, chords, pieces, labels, density })
}
