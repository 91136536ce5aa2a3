//! Combines the variables' edge cases into plans for whole inputs.

use itertools::{Itertools, interleave};

use super::catalog::Catalog;
use super::goal::NumberGoal;
use super::graph_shape::Density;
use super::pattern::{Arrangement, Pattern, Window};
use super::pick::{HIGHEST, LOWEST, Pick, SECOND_HIGHEST, SECOND_LOWEST, ZERO, near};
use super::plan::Plan;
use super::wish::{Scale, Wish};
use crate::expr::{Node, VariableId};
use crate::input::{Graph, Input, Structure};

/// So many words of a choice are sure to be tested.
const WORDS: usize = 40;

impl Catalog<'_> {
    pub fn ids(&self) -> std::ops::Range<VariableId> {
        0..self.profiles.len()
    }

    pub fn numbers(&self) -> impl Iterator<Item = VariableId> {
        self.ids().filter(|id| self.input.variables[*id].is_number())
    }

    pub fn plan(&self, scale: Scale, wish: impl FnMut(VariableId) -> Wish) -> Plan {
        Plan {
            wishes: self.ids().map(wish).collect(),
            scale,
            varied: false,
            in_unison: false,
            is_round: false,
            shares_evenly: true,
        }
    }

    /// Every size gets one pick and every value another. Lists follow `values` to an end, or are random.
    fn corner(&self, sizes: Pick, values: Pick) -> Plan {
        let pattern = match values {
            LOWEST => Pattern::new(Arrangement::Least, Window::Whole),
            HIGHEST => Pattern::new(Arrangement::Greatest, Window::Whole),
            SECOND_LOWEST => Pattern::new(Arrangement::Greatest, Window::Low(2)),
            SECOND_HIGHEST => Pattern::new(Arrangement::Least, Window::High(2)),
            ZERO => Pattern::new(Arrangement::Equal, Window::Zero(0)),
            _ => Pattern::RANDOM,
        };
        let scale = if sizes == HIGHEST || sizes == SECOND_HIGHEST { Scale::Full } else { Scale::Tiny };
        self.plan(scale, |id| Wish { pattern, ..Wish::of(if self.profiles[id].is_size { sizes } else { values }) })
    }

    /// The smallest and largest inputs, and those beside them. A set always has these.
    pub fn corners(&self) -> Vec<Plan> {
        let has_sizes = self.input.sizes().next().is_some();
        let mut plans = vec![self.corner(HIGHEST, HIGHEST), self.corner(LOWEST, LOWEST)];
        if has_sizes {
            plans.extend([self.corner(HIGHEST, LOWEST), self.corner(LOWEST, HIGHEST)]);
        }
        let beside = |pick| self.corner(pick, if has_sizes { Pick::Anywhere } else { pick });
        plans.extend([SECOND_LOWEST, SECOND_HIGHEST].map(beside));
        if self.input.variables.iter().any(|variable| variable.range.lo < 0 && variable.range.hi > 0) {
            plans.push(self.corner(Scale::Tiny.pick(), ZERO));
        }
        plans
    }

    /// An input in which variable `id` is at `pick` and the rest is ordinary, with other sizes at `sizes`.
    pub fn reaching(&self, id: VariableId, pick: Pick, sizes: Pick) -> Plan {
        let mut plan = self.corner(sizes, Pick::Anywhere);
        plan.wishes[id] = self.corner(pick, pick).wishes[id];
        if self.profiles[id].is_size && pick != LOWEST && pick != SECOND_LOWEST {
            plan.scale = Scale::Full;
        }
        plan
    }

    /// Each bound of a variable with its neighbour, where `corners` may have missed it because another variable
    /// was in the way, and the same just past the bounds of the narrower `groups`.
    pub fn bounds(&self, groups: &[&Input]) -> Vec<(VariableId, i128, Vec<Plan>)> {
        let mut wanted = Vec::new();
        for (id, variable) in self.input.variables.iter().enumerate() {
            let range = variable.range;
            if variable.earlier.is_some()
                || self.input.variables.get(id + 1).is_some_and(|next| variable.is_length() && next.earlier.is_some())
            {
                continue;
            }
            // Each word of a choice is a bound.
            let words = (0..).map(near).zip(variable.words.iter().map(|word| i128::from(word.value)));
            let ends = [LOWEST, HIGHEST, SECOND_LOWEST, SECOND_HIGHEST].into_iter();
            let ends = ends.zip([range.lo, range.hi, range.lo + 1, range.hi - 1]).chain(words.take(WORDS));
            let narrower = groups
                .iter()
                .filter_map(|group| Some(group.variables.get(id).filter(|it| it.name == variable.name)?.range))
                .filter(|_| variable.is_number() && !variable.is_choice());
            let past = narrower.flat_map(|inner| [(inner.hi + 1, range.hi), (inner.lo - 1, range.lo)]);
            let past = past.filter_map(|(from, to)| self.input.first_admitted(id, from, to)).map(|at| (near(at), at));
            for (pick, value) in ends.filter(|(_, value)| self.input.admits(id, *value)).chain(past) {
                let others = [Scale::Tiny.pick(), LOWEST, HIGHEST];
                let mut plans = others.map(|sizes| self.reaching(id, pick, sizes)).to_vec();
                plans.extend([LOWEST, HIGHEST].map(|values| {
                    let mut plan = self.corner(Scale::Tiny.pick(), values);
                    plan.wishes[id] = plans[0].wishes[id];
                    Plan { scale: plans[0].scale, ..plan }
                }));
                wanted.push((id, value, plans));
            }
        }
        wanted
    }

    /// Each number at zero, or at one end while the others are at the other, and sizes at which buffers and trees fill up.
    fn contrasts(&self) -> Vec<Plan> {
        let mut plans = Vec::new();
        let (sizes, values): (Vec<_>, Vec<_>) = self.numbers().partition(|id| self.profiles[*id].is_size);
        let is_signed = |id: &&VariableId| self.input.admits(**id, -1) && self.input.admits(**id, 0);
        plans.extend(values.iter().filter(is_signed).map(|id| self.reaching(*id, ZERO, Scale::Tiny.pick())));
        for (pick, rest) in [(LOWEST, HIGHEST), (HIGHEST, LOWEST)] {
            plans.extend(sizes.iter().filter(|_| sizes.len() > 1).map(|id| self.reaching(*id, pick, rest)));
            for id in values.iter().filter(|id| self.input.variables[**id].block == 0 || values.len() > 1) {
                let mut plan = self.reaching(*id, pick, HIGHEST);
                values.iter().filter(|other| *other != id).for_each(|other| plan.wishes[*other] = Wish::of(rest));
                plans.push(plan);
            }
        }
        if !sizes.is_empty() {
            let at = |pick| Plan { scale: Scale::Large, ..self.corner(pick, Pick::Anywhere) };
            let first_takes_all = Plan { shares_evenly: false, ..self.corner(HIGHEST, Pick::Anywhere) };
            plans.extend(self.profiles.iter().any(|profile| profile.counts_cases).then_some(first_takes_all));
            plans.extend([at(Pick::TopPower(2, 1)), self.corner(LOWEST, Pick::Anywhere), at(Pick::TopPower(2, 0))]);
        }
        plans
    }

    /// Every edge case of every variable at each of `scales`, and the contrasts, the most telling first.
    /// With `mixed` the second scale starts early, for a group whose tests are the only ones.
    pub fn edge_cases(&self, scales: [Scale; 2], mixed: bool) -> Vec<Plan> {
        let values = || self.ids().filter(|id| !self.profiles[*id].is_size);
        let rows = values().map(|id| self.profiles[id].cases.len()).max().unwrap_or(0);
        let pass = |pass: usize| {
            (0..rows).map(move |row| {
                // The second pass pairs the cases of two variables differently.
                let case = |id: VariableId| {
                    let cases = &self.profiles[id].cases;
                    cases[(row + pass * values().filter(|other| *other < id).count()) % cases.len()]
                };
                let scale = scales[pass];
                let mut plan =
                    self.plan(scale, |id| if self.profiles[id].is_size { Wish::of(scale.pick()) } else { case(id) });
                plan.in_unison = row % 4 == 2;
                plan.is_round = row % 3 == pass || plan.wishes.iter().any(Wish::is_for_close_values);
                self.proportion(&mut plan, row);
                plan
            })
        };
        // Where a set cannot hold them all, each case should come once before any comes twice.
        let rest = if mixed {
            interleave(self.contrasts(), pass(1)).collect()
        } else {
            [self.contrasts(), pass(1).collect()].concat()
        };
        let mut rest = rest.into_iter();
        let mut plans = Vec::new();
        for run in &pass(0).chunks(if mixed { 2 } else { 4 }) {
            plans.extend(run.chain(rest.next()));
        }
        plans.extend(rest);
        plans
    }

    /// An input of a few numbers in which the last is at `goal`, so that a search can count through its values.
    pub fn counted(&self, goal: NumberGoal) -> Plan {
        let rest = if matches!(goal, NumberGoal::FromHigh(_)) { Pick::Percent(99, 100) } else { LOWEST };
        self.plan(Scale::Full, |id| Wish::of(if id + 1 == self.profiles.len() { Pick::Exactly(goal) } else { rest }))
    }

    /// Brings the large sizes of a plan down to about `percent` of their range.
    pub fn reduce(&self, plan: &mut Plan, percent: u8) {
        for id in self.input.sizes() {
            if matches!(plan.wishes[id].pick, Some(HIGHEST | Pick::TopPower(..) | Pick::Percent(..))) {
                plan.wishes[id].pick = Some(Pick::Percent(percent / 2, percent));
            }
        }
    }

    /// Relates sizes: cases to their size, edges to nodes, rows to columns. `variant` picks among the ways.
    pub fn proportion(&self, plan: &mut Plan, variant: usize) {
        let is_large = plan.scale >= Scale::Large;
        for (id, variable) in self.input.variables.iter().enumerate() {
            if self.profiles[id].counts_cases && plan.scale != Scale::Middle {
                // Many small cases find more than a few do; a large case needs the whole of a bounded total.
                let counts =
                    if is_large { [LOWEST, SECOND_LOWEST, LOWEST] } else { [Scale::Small.pick(), near(200), LOWEST] };
                plan.wishes[id] = Wish::of(counts[variant % 3]);
            }
            match &variable.structure {
                Structure::Graph(graph) => self.set_density(plan, plan.wishes[id].graph_shape.density, graph),
                // Under a bound on their product, the greatest number of rows would leave one column.
                Structure::Grid { rows: Node::Variable(rows), columns } if is_large && variant % 4 != 3 => {
                    let cells = self.input.most_cells(*rows, columns);
                    plan.wishes[*rows] = cells.map_or(plan.wishes[*rows], |cells| Wish::of(near(cells.isqrt())));
                }
                _ => {}
            }
            // A pattern that is sought in a text should often be much shorter than it.
            if let Some(list) = variable.list()
                && let Node::Variable(length) = list.length
                && let Some(original) = self.profiles[id].originals.first()
                && self.input.variables[*original].list().is_none_or(|other| other.length != list.length)
            {
                let shorter = [Pick::Between(1, 3), if is_large { Pick::Percent(40, 50) } else { Pick::Between(2, 4) }];
                plan.wishes[length] = shorter.get(variant / 2 % 3).map_or(plan.wishes[length], |pick| Wish::of(*pick));
            }
        }
    }

    fn set_density(&self, plan: &mut Plan, density: Density, graph: &Graph) {
        let (&Node::Variable(nodes), &Node::Variable(edges)) = (&graph.nodes, &graph.edges) else { return };
        match density {
            _ if nodes >= edges => {}
            Density::Any => {}
            Density::Sparse(more) => plan.wishes[edges].tied_to = Some((nodes, 1, more.into())),
            Density::Double => plan.wishes[edges].tied_to = Some((nodes, 2, 0)),
            Density::Complete if plan.scale >= Scale::Large => {
                let most = self.input.variables[edges].range.hi.max(0);
                plan.wishes[nodes] = Wish::of(near((2 * most).isqrt()));
                plan.wishes[edges] = Wish::of(HIGHEST);
            }
            Density::Complete => plan.wishes[edges].tied_to = Some((nodes, 8, 0)),
        }
    }
}
