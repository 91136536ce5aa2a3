//! Takes the calls on which a class's reference throws out of a sequence.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::draw::Drawn;
use crate::data::Data;
use crate::input::Input;
use crate::kinds::{Calls, Sifted};
use crate::store::Hash;

/// A call may change the object before it throws, so what is left is tried again, up to so many times.
const ROUNDS: usize = 8;
/// So many outputs are remembered, each of at most so many bytes.
const REMEMBERED: usize = 4096;
const REMEMBERED_SIZE: usize = 16 << 10;

/// Gives the output of the reference with the driver that tells which calls throw.
pub type Reference<'a> = &'a dyn Fn(&Data) -> Result<Data>;

#[derive(Default)]
pub struct Sifter {
    /// By the hash of the input. The search for an example tries the same inputs for each student.
    outputs: Mutex<HashMap<Hash, Arc<[u8]>>>,
    answers: Mutex<HashMap<Hash, Data>>,
}

impl Sifter {
    pub fn without_thrown(
        &self,
        calls: &Calls,
        input: &Input,
        mut drawn: Drawn,
        run: Reference,
    ) -> Result<Option<Drawn>> {
        for _ in 0..ROUNDS {
            let data = Data::from(drawn.bytes.clone());
            let bytes = match calls.sift(&drawn.bytes, &drawn.values, &self.output(&data, run)?) {
                Sifted::Shorter(bytes) => bytes,
                Sifted::Answer(answer) => {
                    remember(&self.answers, data.hash()?, answer.len(), answer.into());
                    return Ok(Some(drawn));
                }
            };
            let Ok(values) = input.validate(&bytes) else { break };
            drawn = Drawn { values, bytes };
        }
        Ok(None)
    }

    /// The answer that sifting gave. It is given once, so that to ask again shows whether the reference repeats it.
    pub fn take_answer(&self, input: &Data) -> Result<Option<Data>> {
        if self.answers.lock().unwrap().is_empty() {
            return Ok(None);
        }
        let hash = input.hash()?;
        Ok(self.answers.lock().unwrap().remove(&hash))
    }

    fn output(&self, input: &Data, run: Reference) -> Result<Arc<[u8]>> {
        let hash = input.hash()?;
        if let Some(output) = self.outputs.lock().unwrap().get(&hash) {
            return Ok(output.clone());
        }
        let output: Arc<[u8]> = run(input)?.bytes()?.into();
        remember(&self.outputs, hash, output.len(), output.clone());
        Ok(output)
    }
}

fn remember<T>(known: &Mutex<HashMap<Hash, T>>, input: Hash, size: usize, value: T) {
    let mut known = known.lock().unwrap();
    if size <= REMEMBERED_SIZE && known.len() < REMEMBERED {
        known.insert(input, value);
    }
}
