//! What a problem has made of a submission that is not a whole program.

use super::{Source, paths};

/// How the name of each file that `judge` adds to a submission starts.
pub const DRIVER: &str = "judge_driver";

#[derive(Clone, Debug, Default)]
pub struct DriverSetup {
    /// The student's files that a driver takes in, so that they are not compiled on their own.
    pub included: Vec<String>,
    /// The imports that a driver makes for the student, as code.
    pub prelude: String,
    /// What to tell the student if the compiler's first error is in the driver.
    pub advice: Option<String>,
    /// Why it is a compile error before any compiler has seen it.
    pub refusal: Option<String>,
}

impl DriverSetup {
    /// A compiler's messages, as the student should read them.
    pub fn explain(&self, messages: String) -> String {
        let Some(advice) = &self.advice else { return messages };
        let is_noise = |line: &&str| line.starts_with(&format!("In file included from {DRIVER}"));
        let lines: Vec<_> = messages.lines().filter(|line| !is_noise(line)).collect();
        let mut errors = lines.iter().skip_while(|line| !line.contains("error: ") && !line.starts_with("error"));
        // `rustc` gives the place on the next line.
        let place = errors.next().and_then(|first| errors.next().filter(|next| next.contains("-->")).or(Some(first)));
        let is_in_driver = place.is_some_and(|place| place.split(':').next().is_some_and(|file| file.contains(DRIVER)));
        if is_in_driver { format!("{advice}\n\n{}", lines.join("\n")) } else { lines.join("\n") }
    }
}

impl Source {
    pub fn refused(mut self, why: String) -> Self {
        self.driver.refusal = Some(why);
        self
    }

    /// Whether the file of this name is neither `judge`'s nor the staff's.
    pub fn is_students(&self, name: &str) -> bool {
        Self::is_own(name) && !self.choice.provided.iter().any(|provided| provided == name)
    }

    /// Whether the student wrote the file of this name.
    pub fn is_own(name: &str) -> bool {
        !paths::file_name(name).starts_with(DRIVER)
    }
}
