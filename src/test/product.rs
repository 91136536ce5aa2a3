//! All that comes out of a run, and its form as one answer file. Test sets hold that form, so it must never change.
//!
//! ```text
//! exit 0
//! output 3
//! ok
//!
//! file 2 out.txt
//! 7
//!
//! ```
//!
//! Each number after `output` or `file` counts the bytes that follow its line. A line feed follows those.

use std::io::Write;

use anyhow::{Context, Result};
use bstr::ByteSlice;

use crate::data::Data;
use crate::language::SourceFile;

#[derive(Clone, Debug, Default)]
pub struct Product {
    pub stdout: Data,
    pub exit: i32,
    pub files: Vec<SourceFile>,
}

impl Product {
    pub fn pack(&self) -> Result<Data> {
        let mut packed = format!("exit {}\noutput {}\n", self.exit, self.stdout.size()?).into_bytes();
        self.stdout.copy_to(&mut packed)?;
        for file in &self.files {
            writeln!(packed, "\nfile {} {}", file.data.size()?, file.name)?;
            file.data.copy_to(&mut packed)?;
        }
        packed.push(b'\n');
        Ok(packed.into())
    }

    pub fn unpack(packed: &Data) -> Result<Self> {
        Self::parse(&packed.bytes()?).context("a stored answer is damaged")
    }

    fn parse(packed: &[u8]) -> Option<Self> {
        let (first, mut rest) = packed.split_once_str("\n")?;
        let mut product = Self { exit: first.to_str().ok()?.strip_prefix("exit ")?.parse().ok()?, ..Self::default() };
        while let Some((heading, after)) = rest.split_once_str("\n") {
            let mut words = heading.to_str().ok()?.splitn(3, ' ');
            let (content, after) = after.split_at_checked(words.nth(1)?.parse().ok()?)?;
            match words.next() {
                Some(name) => product.files.push(SourceFile::new(name, content)),
                None => product.stdout = content.into(),
            }
            rest = after.strip_prefix(b"\n")?;
        }
        Some(product)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contents_cannot_pass_for_headings() {
        let files = vec![SourceFile::new("a b.bin", b"\0\nfile 1 c\nx"), SourceFile::new("empty", "")];
        let packed = Product { stdout: "exit 1\n".into(), exit: 2, files }.pack().unwrap();
        assert_eq!(
            &*packed.bytes().unwrap(),
            b"exit 2\noutput 7\nexit 1\n\nfile 12 a b.bin\n\0\nfile 1 c\nx\nfile 0 empty\n\n"
        );
        assert_eq!(Product::unpack(&packed).unwrap().pack().unwrap().bytes().unwrap(), packed.bytes().unwrap());
    }
}
