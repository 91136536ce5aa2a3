//! The legal inputs of one group, drawn from its description or printed by the problem's generator.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail};

use super::calls;
use super::catalog::Catalog;
use super::draw::{DrawError, Drawn};
use super::goal::NumberGoal;
use super::oracle::{Oracle, given};
use super::plan::Plan;
use super::random::Random;
use super::recipe::Recipe;
use super::vocabulary::Vocabulary;
use super::wish::Scale;
use crate::data::Data;
use crate::input::{Input, Values};
use crate::problem::Group;
use crate::store::{Hash, Key};

pub struct InputSource<'a> {
    pub oracle: &'a Oracle<'a>,
    group: &'a str,
    input: Option<&'a Input>,
    /// `None` when the generator makes the inputs.
    pub(super) catalog: Option<Catalog<'a>>,
    edge_cases: Vec<Plan>,
    pub(super) samples: Vec<Values>,
    seed: Hash,
    pub is_hidden: bool,
}

/// A request for one input. Its label picks its randomness, so no input depends on which came before it.
#[derive(Clone)]
pub struct InputRequest {
    pub label: String,
    pub scale: Scale,
    /// Without one, anything of that scale will do.
    pub plan: Option<Plan>,
}

pub struct Candidate {
    pub input: Data,
    pub values: Option<Values>,
}

/// How large the inputs of a search may get.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Small,
    Full,
}

impl InputRequest {
    pub fn any(purpose: &str, scale: Scale, number: usize) -> Self {
        Self { label: format!("{purpose} {} {number}", scale as u8), scale, plan: None }
    }

    pub fn all(purpose: &str, plans: &[Plan]) -> Vec<Self> {
        plans.iter().enumerate().map(|(number, plan)| Self::planned(purpose, plan, number)).collect()
    }

    fn planned(purpose: &str, plan: &Plan, number: usize) -> Self {
        Self { plan: Some(plan.clone()), ..Self::any(purpose, plan.scale, number) }
    }
}

impl<'a> InputSource<'a> {
    /// Hidden inputs of a group.
    ///
    /// The recipe is part of the seed, so that two problems with the same description have different tests.
    pub fn secret(oracle: &'a Oracle, group: &'a Group, recipe: Recipe, secret: &str) -> Self {
        let seed = Key::new("hidden").hash(recipe.0).bytes(secret);
        let vocabulary = Vocabulary::with_samples(oracle, group.input.as_ref());
        Self { is_hidden: true, ..Self::new(oracle, &group.name, group.input.as_ref(), seed, vocabulary) }
    }

    /// These depend on the recipe alone, and so not on the samples.
    pub fn public(oracle: &'a Oracle, group: &'a Group) -> Self {
        Self::new(oracle, &group.name, group.input.as_ref(), Key::new("public"), Vocabulary::of_reference(oracle))
    }

    /// Inputs of the whole problem that depend on neither the secret nor any hidden test.
    pub fn fresh(oracle: &'a Oracle, seed: u64) -> Self {
        let last = oracle.problem.groups.last().map_or("", |group| &group.name);
        let (input, seed) = (oracle.problem.input.as_ref(), Key::new("fresh").bytes(seed.to_le_bytes()));
        Self::new(oracle, last, input, seed, Vocabulary::with_samples(oracle, input))
    }

    fn new(oracle: &'a Oracle, group: &'a str, input: Option<&'a Input>, seed: Key, vocabulary: Vocabulary) -> Self {
        let catalog =
            input.filter(|_| oracle.problem.generator.is_none()).map(|input| Catalog::new(input, &vocabulary));
        let plans = |catalog: &Catalog| [catalog.corners(), catalog.edge_cases([Scale::Tiny, Scale::Full], false)];
        let edge_cases = catalog.iter().flat_map(plans).flatten().collect();
        let seed = seed.bytes(group).bytes(input.map_or("", Input::identity)).finish();
        Self { oracle, group, input, catalog, edge_cases, samples: vocabulary.samples, seed, is_hidden: false }
    }

    /// Whether an input is only a few numbers.
    pub(super) fn is_flat(&self) -> bool {
        self.catalog.as_ref().is_some_and(Catalog::is_flat)
    }

    /// The input, or why this request gives none.
    pub(super) fn attempt(&self, request: &InputRequest) -> Result<Result<Candidate, String>> {
        let seed = Key::new("order").hash(self.seed).bytes(&request.label).finish();
        let Some(catalog) = &self.catalog else { return self.generated(request.scale, seed).map(Ok) };
        let plan = request.plan.clone().unwrap_or_else(|| catalog.any_plan(request.scale, &mut Random::new(seed)));
        let drawn = match plan.draw(catalog, seed) {
            Ok(drawn) => drawn,
            Err(failure @ DrawError::TooLarge) => bail!(failure),
            Err(failure) => return Ok(Err(failure.to_string())),
        };
        self.admit(catalog.input, calls::rearranged(self.oracle.problem, catalog.input, drawn, seed))
    }

    /// What was drawn from `input`, or why the problem's programs refuse it.
    pub(super) fn admit(&self, input: &Input, drawn: Drawn) -> Result<Result<Candidate, String>> {
        let Some(drawn) = self.oracle.without_thrown(input, drawn, self.is_hidden)? else {
            return Ok(Err("too few calls are left without those on which the reference throws".into()));
        };
        let input = Data::from(drawn.bytes);
        Ok(match self.oracle.objection(&input, true)? {
            Some(_) => Err("the validator refuses every input drawn from `input`; name a `generator`".into()),
            None => Ok(Candidate { input, values: Some(drawn.values) }),
        })
    }

    /// The description, if inputs may be changed within it. Only a validator knows a generator's promises.
    pub fn changeable_input(&self) -> Option<&'a Input> {
        self.input.filter(|_| self.catalog.is_some() || self.oracle.problem.validator.is_some())
    }

    pub(super) fn random(&self, label: &str) -> Random {
        Random::new(Key::new("random").hash(self.seed).bytes(label).finish())
    }

    pub(super) fn ordinary_request(&self, scale: Scale, number: usize) -> InputRequest {
        let request = InputRequest::any("ordinary", scale, number);
        let plan = self.catalog.as_ref().map(|catalog| catalog.ordinary_plan(scale, &mut self.random(&request.label)));
        InputRequest { plan, ..request }
    }

    /// Input `number` of the wide search: mostly a tiny one.
    pub(super) fn small_request(&self, number: usize) -> InputRequest {
        let scales = if self.is_flat() { &Scale::ALL[..] } else { &[Scale::Tiny, Scale::Small] };
        let is_any = number.is_multiple_of(4);
        let scale = if is_any { scales[number / 4 % scales.len()] } else { Scale::Tiny };
        let request = InputRequest::any("small", scale, number);
        let catalog = self.catalog.as_ref().filter(|_| !is_any);
        InputRequest { plan: catalog.map(|catalog| catalog.tiny_plan(&mut self.random(&request.label))), ..request }
    }

    fn generated(&self, scale: Scale, seed: Hash) -> Result<Candidate> {
        let mut random = Random::new(seed);
        let (least, most) = [(0, 0), (1, 3), (4, 24), (25, 99), (100, 100)][scale as usize];
        let request =
            format!("{} {} {}\n", random.below(usize::MAX >> 1), least + random.below(most - least + 1), self.group);
        let input = self.oracle.generate(&request, self.is_hidden)?;
        let invalid =
            |why: String| anyhow!("the generator{} prints an invalid input: {why}", given(&request, self.is_hidden));
        let bytes = input.bytes()?;
        let values =
            self.input.map(|rules| rules.validate(&bytes)).transpose().map_err(|why| invalid(why.to_string()))?;
        drop(bytes);
        self.oracle.objection(&input, self.is_hidden)?.map_or(Ok(Candidate { input, values }), |why| Err(invalid(why)))
    }

    /// The size of a small input. Fails quickly, with the most frequent cause, if no input can be found.
    pub fn check(&self) -> Result<u64> {
        let tries = [(Scale::Tiny, 30), (Scale::Small, 30), (Scale::Middle, 4), (Scale::Full, 1)];
        let any =
            tries.into_iter().flat_map(|(scale, count)| (0..count).map(move |n| InputRequest::any("check", scale, n)));
        let tiny = self.edge_cases.iter().filter(|plan| plan.scale == Scale::Tiny);
        let mut causes = BTreeMap::new();
        for request in any.chain(tiny.map(|plan| InputRequest::planned("check", plan, 0))) {
            match self.attempt(&request)? {
                Ok(candidate) => return candidate.input.size(),
                Err(cause) => *causes.entry(cause).or_insert(0) += 1,
            }
        }
        bail!("{}", causes.into_iter().max_by_key(|(_, times)| *times).map(|(cause, _)| cause).unwrap_or_default())
    }

    /// Input `number` of an endless search that starts small. Only its values depend on the seed, not its kind.
    pub fn explore(&self, number: usize, reach: Reach) -> Result<Option<Candidate>> {
        Ok(self.attempt(&self.exploring(number, reach))?.ok())
    }

    pub(super) fn exploring(&self, number: usize, reach: Reach) -> InputRequest {
        use Scale::*;
        let scales = [Tiny, Small, Tiny, Middle, Small, Tiny, Small, Large, Tiny, Small, Middle, Tiny, Full];
        let scale = if number < 16 { Tiny } else { scales[number % scales.len()] };
        let is_within_reach = |scale: Scale| reach == Reach::Full || scale <= Small || self.is_flat();
        let mut request = InputRequest::any("search", if is_within_reach(scale) { scale } else { Small }, number);
        if let Some(catalog) = &self.catalog {
            let mut edge_cases = self.edge_cases.iter().filter(|plan| is_within_reach(plan.scale));
            let mut random = Random::new(Key::new("search").bytes((number as u64).to_le_bytes()).finish());
            let edge_case = if number % 2 == 1 && number >= 8 { edge_cases.nth(number / 2 - 4) } else { None };
            request.plan = Some(if number.is_multiple_of(2) && catalog.profiles.len() == 1 && catalog.is_flat() {
                catalog.counted(NumberGoal::FromLow(number as u32 / 2))
            } else {
                edge_case.cloned().unwrap_or_else(|| catalog.any_plan(request.scale, &mut random))
            });
        }
        request
    }
}
