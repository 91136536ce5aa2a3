//! An input like another. What is rare is often found one small change away from something else that is.

use super::draw::Drawn;
use super::random::Random;
use super::replay::replay;
use crate::expr::VariableId;
use crate::input::{Input, Values};

/// `None` if the changes give no legal input.
pub fn vary(input: &Input, original: &Values, random: &mut Random) -> Option<Drawn> {
    let has_values = |id: &VariableId| input.variables[*id].has_items() && !original.column(*id).is_empty();
    let ids: Vec<_> = (0..input.variables.len()).filter(has_values).collect();
    let mut edited = original.clone();
    for _ in 0..=random.below(3) {
        let id = *ids.get(random.below(ids.len()))?;
        let elsewhere = original.column(random.choose(&ids));
        let other = random.choose(elsewhere);
        let items = edited.items_mut(id, random.below(original.occurrences(id)));
        if let Some(item) = items.get_mut(random.below(items.len())) {
            let own = random.choose(original.column(id));
            *item = changed(input, id, *item, [own, other], random);
        }
    }
    replay(input, original, &edited, random.below(8))
}

/// `copies` are values from elsewhere in the input.
fn changed(input: &Input, id: VariableId, value: i64, copies: [i64; 2], random: &mut Random) -> i64 {
    let variable = &input.variables[id];
    let sign = random.choose(&[-1, 1]);
    match random.below(8) {
        _ if input.is_size(id) => value.saturating_add(sign),
        _ if variable.is_choice() => variable.words[random.below(variable.words.len())].value,
        0..=3 if variable.is_text() => random.choose(&variable.alphabet).into(),
        _ if variable.is_text() => copies[0],
        0..=3 => value.saturating_add(sign * random.choose(&[1, 1, 2, 3]) * 10i64.pow(variable.decimals)),
        4 | 5 => random.choose(&copies),
        6 => value.saturating_neg(),
        _ => {
            if sign > 0 {
                value.saturating_mul(2)
            } else {
                value / 2
            }
        }
    }
}
