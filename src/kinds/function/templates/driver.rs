//! What every Rust driver starts with.
#![allow(warnings)]

use std::convert::TryFrom;
use std::io::{Read, Write};
use std::os::unix::io::FromRawFd;

extern "C" {
    fn dup(fd: i32) -> i32;
    fn dup2(from: i32, to: i32) -> i32;
}

pub fn main() {
    // Whatever else is printed goes to standard error.
    let real = unsafe {
        let real = dup(1);
        dup2(2, 1);
        std::fs::File::from_raw_fd(real)
    };
    let mut out = std::io::BufWriter::new(real);
    judge_drive(&mut out).and_then(|()| out.flush()).unwrap();
}

/// Whether the call panics. No message is printed for it.
fn panics(call: impl FnOnce() -> std::io::Result<()>) -> std::io::Result<bool> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(call));
    std::panic::set_hook(hook);
    result.map_or(Ok(true), |written| written.map(|()| false))
}

/// What a call returns when nothing is asked for. Only an `Err` matters, and a method comes before a trait's.
struct Returned<T>(T);

impl<T, E> Returned<Result<T, E>> {
    fn check(self) {
        let _: T = fit(self.0);
    }
}

trait Ignored: Sized {
    fn check(self) {}
}

impl<T> Ignored for Returned<T> {}

struct Words {
    unread: &'static str,
    here: &'static str,
    /// A variable's words, and where each row of them ends.
    columns: Vec<(Vec<&'static str>, Vec<usize>)>,
}

impl Words {
    fn read(variables: usize) -> std::io::Result<Self> {
        let mut input = String::new();
        std::io::stdin().read_to_string(&mut input)?;
        Ok(Self { unread: Box::leak(input.into_boxed_str()), here: "", columns: vec![Default::default(); variables] })
    }

    fn line(&mut self) {
        (self.here, self.unread) = self.unread.split_once('\n').unwrap_or((self.unread, ""));
    }

    fn keep(&mut self, variable: usize, row: &mut dyn Iterator<Item = &'static str>) {
        let (words, ends) = &mut self.columns[variable];
        words.extend(row);
        ends.push(words.len());
    }

    fn take(&mut self, variable: usize, count: i64) {
        let mut here = self.here;
        let mut word = |_| {
            let rest = here.trim_start();
            let (word, rest) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
            here = rest;
            word
        };
        self.keep(variable, &mut (0..count).map(&mut word));
        self.here = here;
    }

    fn skip(&mut self, count: usize) {
        self.here = self.here.trim_start();
        for _ in 0..count {
            self.here = self.here.trim_start_matches(|c: char| !c.is_whitespace()).trim_start();
        }
    }

    fn word_is_not(&self, word: &str) -> bool {
        self.here.split_ascii_whitespace().next().unwrap_or("") != word
    }

    fn line_is_not(&self, words: &str) -> bool {
        self.unread.lines().next().unwrap_or("").split_ascii_whitespace().ne(words.split_ascii_whitespace())
    }

    fn has_line(&self) -> bool {
        !self.unread.trim_start().is_empty()
    }

    fn until(&mut self, variable: usize, word: &str) {
        self.take(variable, self.here.split_ascii_whitespace().take_while(|next| *next != word).count() as i64);
    }

    fn rest(&mut self, variable: usize) {
        self.keep(variable, &mut self.here.split_ascii_whitespace());
    }

    fn text(&mut self, variable: usize) {
        self.keep(variable, &mut std::iter::once(self.here));
    }

    fn forget(&mut self, variable: usize) {
        self.columns[variable].0.clear();
        self.columns[variable].1.clear();
    }

    fn number(&self, variable: usize) -> i64 {
        Value::parse(self.columns[variable].0.last().unwrap())
    }

    fn one<T: Value>(&self, variable: usize) -> T {
        T::parse(self.columns[variable].0[0])
    }

    fn list<T: Value>(&self, variable: usize) -> Vec<T> {
        self.columns[variable].0.iter().map(|word| T::parse(word)).collect()
    }

    fn grid<T: Value>(&self, variable: usize) -> Vec<Vec<T>> {
        let (words, ends) = &self.columns[variable];
        let starts = std::iter::once(&0).chain(ends);
        starts.zip(ends).map(|(start, end)| words[*start..*end].iter().map(|word| T::parse(word)).collect()).collect()
    }
}

trait Value {
    fn parse(word: &str) -> Self;
}

trait Print {
    const IS_LIST: bool = false;
    fn print(&self, out: &mut dyn Write, between: &str, booleans: [&str; 2]) -> std::io::Result<()>;
}

macro_rules! scalars {
    ($($type:ty),*) => {$(
        impl Value for $type {
            fn parse(word: &str) -> Self { word.parse().ok().unwrap() }
        }
        impl Print for $type {
            fn print(&self, out: &mut dyn Write, _: &str, _: [&str; 2]) -> std::io::Result<()> { write!(out, "{}", self) }
        }
    )*};
}
scalars!(i32, i64, f64, String);

impl Value for bool {
    fn parse(word: &str) -> Self {
        <i32 as Value>::parse(word) == 1
    }
}

impl Print for bool {
    fn print(&self, out: &mut dyn Write, _: &str, [yes, no]: [&str; 2]) -> std::io::Result<()> {
        out.write_all(if *self { yes } else { no }.as_bytes())
    }
}

impl<T: Print> Print for Vec<T> {
    const IS_LIST: bool = true;

    fn print(&self, out: &mut dyn Write, between: &str, booleans: [&str; 2]) -> std::io::Result<()> {
        for (at, item) in self.iter().enumerate() {
            if at > 0 {
                out.write_all(if T::IS_LIST { "\n" } else { between }.as_bytes())?;
            }
            item.print(out, between, booleans)?;
        }
        Ok(())
    }
}

/// The student may borrow an argument, and use another type of integer.
trait Fit<T> {
    fn fit(value: T) -> Self;
}

fn fit<T, U: Fit<T>>(value: T) -> U {
    U::fit(value)
}

impl<T> Fit<T> for T {
    fn fit(value: T) -> Self {
        value
    }
}

/// `None` and `Err` count as a panic.
impl<T> Fit<Option<T>> for T {
    fn fit(value: Option<T>) -> Self {
        value.expect("the call returned `None`")
    }
}

impl<T, E> Fit<Result<T, E>> for T {
    fn fit(value: Result<T, E>) -> Self {
        value.ok().expect("the call returned an `Err`")
    }
}

macro_rules! borrowed {
    ($([$($item:ident)?] $owned:ty => $borrowed:ty),*) => {$(
        impl<$($item: 'static)?> Fit<$owned> for $borrowed {
            fn fit(value: $owned) -> Self { Box::<$owned>::leak(Box::new(value)) as &mut $owned }
        }
    )*};
}
borrowed!([T] T => &T, [T] T => &mut T, [T] Vec<T> => &[T], [T] Vec<T> => &mut [T], [] String => &str);

macro_rules! integers {
    ($($from:ty => $to:ty),*) => {$(
        impl Fit<$from> for $to {
            fn fit(value: $from) -> Self { Self::try_from(value).expect("the value does not fit the signature's type") }
        }
    )*};
}
integers!(i32 => i64, i32 => u32, i32 => u64, i32 => usize, i64 => u64, i64 => usize);
integers!(i64 => i32, u32 => i32, u64 => i32, usize => i32, u64 => i64, usize => i64);
