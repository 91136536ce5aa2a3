//! Strings made of words that matter. Random letters would never spell one.

use super::random::Random;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phrase {
    /// A word, with so many edits.
    Word(u8),
    /// The same, inside other text.
    Inside(u8),
    /// Several words, parts of words and filler.
    Joined,
    /// Half of the time, a string that the input has already, perhaps with an edit.
    Reused,
}

pub struct Composer<'a> {
    /// One list for each origin.
    pub words: &'a [Vec<Vec<i64>>],
    /// The alphabet.
    pub letters: &'a [i64],
    pub random: &'a mut Random,
}

const SPACE: i64 = b' ' as i64;

impl Composer<'_> {
    /// `earlier` is one of the strings that the input has so far.
    pub fn compose(&mut self, phrase: Phrase, earlier: Option<&[i64]>) -> Option<Vec<i64>> {
        let word = self.word();
        Some(match phrase {
            Phrase::Word(edits) => self.edited(word, edits),
            Phrase::Inside(edits) => {
                let pieces = [self.filler(&word), self.edited(word.clone(), edits), self.filler(&word)];
                self.join(&pieces)
            }
            Phrase::Joined => {
                let pieces: Vec<_> = (0..2 + self.random.below(5)).map(|_| self.piece(&word)).collect();
                self.join(&pieces)
            }
            Phrase::Reused => {
                let earlier = earlier.filter(|_| self.random.one_in(2))?;
                let edits = self.random.one_in(4).into();
                self.edited(earlier.to_vec(), edits)
            }
        })
    }

    /// Without any that matter, a short random one.
    fn word(&mut self) -> Vec<i64> {
        if self.words.is_empty() {
            return (0..=self.random.below(6)).map(|_| self.letter(&[])).collect();
        }
        let words = &self.words[self.random.below(self.words.len())];
        words[self.random.below(words.len())].clone()
    }

    fn piece(&mut self, main: &[i64]) -> Vec<i64> {
        match self.random.below(6) {
            0 => main.to_vec(),
            1 => self.filler(main),
            2 => self.edited(main.to_vec(), 1),
            _ => self.word(),
        }
    }

    /// Nothing, some letters, or the start or end of `word`, at which a search for it has to begin again.
    fn filler(&mut self, word: &[i64]) -> Vec<i64> {
        let cut = self.random.below(word.len());
        match self.random.below(6) {
            0 | 1 => Vec::new(),
            2 => word[..cut].to_vec(),
            3 => word[cut..].to_vec(),
            _ => (0..=self.random.below(5)).map(|_| self.letter(word)).collect(),
        }
    }

    /// One of `word`, one at which a run of the alphabet such as `a-z` ends, or any.
    fn letter(&mut self, word: &[i64]) -> i64 {
        let is_end = |code: &&i64| [*code - 1, *code + 1].iter().any(|next| self.letters.binary_search(next).is_err());
        let ends: Vec<_> = self.letters.iter().filter(is_end).copied().collect();
        match self.random.below(6) {
            0 | 1 if !word.is_empty() => self.random.choose(word),
            2 => self.random.choose(&ends),
            _ => self.random.choose(self.letters),
        }
    }

    fn join(&mut self, pieces: &[Vec<i64>]) -> Vec<i64> {
        let is_spaced = self.letters.contains(&SPACE) && !self.random.one_in(4);
        let pieces: Vec<_> = pieces.iter().filter(|piece| !piece.is_empty()).map(Vec::as_slice).collect();
        if is_spaced { pieces.join(&SPACE) } else { pieces.concat() }
    }

    fn edited(&mut self, mut word: Vec<i64>, edits: u8) -> Vec<i64> {
        for _ in 0..edits {
            // A slip in matching a word is most often at one of its ends.
            let anywhere = self.random.below(word.len());
            let at = self.random.choose(&[0, word.len().saturating_sub(1), anywhere, anywhere]);
            let letter = self.letter(&word);
            let Some(&old) = word.get(at) else { return vec![letter] };
            let other_case =
                Some(old ^ 0x20).filter(|code| (old as u8).is_ascii_alphabetic() && self.letters.contains(code));
            match self.random.below(7) {
                0 | 1 if word.len() > 1 => drop(word.remove(at)),
                2 => word.insert(self.random.below(word.len() + 1), letter),
                3 => word.insert(at, old),
                4 if at > 0 => word.swap(at - 1, at),
                5 => word[at] = other_case.unwrap_or(letter),
                _ => word[at] = letter,
            }
        }
        word
    }
}
