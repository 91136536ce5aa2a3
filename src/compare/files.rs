//! The files that a program must write.

use anyhow::Result;

use crate::data::Data;
use crate::language::SourceFile;
use crate::results::Detail;
use crate::test::Compare;
use crate::test::saved::is_binary_file;
use crate::text;

/// The first way in which the `written` files are not the `expected` ones.
pub fn first_wrong(how: &Compare, expected: &[SourceFile], written: &[SourceFile]) -> Result<Option<Detail>> {
    for file in expected {
        let name = text::printable(file.name.as_bytes());
        let Some(own) = written.iter().find(|own| own.name == file.name) else {
            return Ok(Some(Detail { message: format!("it did not write {name}"), ..Detail::default() }));
        };
        let detail = match is_binary_file(file)? {
            true => binary_difference(&file.data, &own.data)?,
            false => text_difference(how, &file.data, &own.data)?,
        };
        if let Some(detail) = detail {
            return Ok(Some(Detail { message: format!("{name}, {}", detail.message), ..detail }));
        }
    }
    let extra = written.iter().find(|own| expected.iter().all(|file| file.name != own.name));
    let message =
        extra.map(|file| format!("it should not have written {}", text::excerpt(file.name.as_bytes(), 1, 80)));
    Ok(message.map(|message| Detail { message, ..Detail::default() }))
}

/// Without a hint, since those speak of standard output.
fn text_difference(how: &Compare, expected: &Data, written: &Data) -> Result<Option<Detail>> {
    let Some(mismatch) = super::compare(how, expected, written)? else { return Ok(None) };
    Ok(Some(Detail { hint: String::new(), ..super::explain(how, mismatch, expected, written)? }))
}

fn binary_difference(expected: &Data, written: &Data) -> Result<Option<Detail>> {
    let Some(offset) = super::first_difference(&mut expected.open()?, &mut written.open()?)? else { return Ok(None) };
    let byte =
        |data: &Data| anyhow::Ok(data.read_at(offset, 1)?.first().map_or("the end".into(), |it| format!("{it:02x}")));
    let mut message = format!("offset {offset}: expected {}, got {}", byte(expected)?, byte(written)?);
    if expected.size()? != written.size()? {
        message += &format!("; it should have {} bytes, and has {}", expected.size()?, written.size()?);
    }
    let start = offset - offset % 16;
    let row = |data: &Data| data.read_at(start, 16).map(|bytes| text::hexadecimal(&bytes));
    let diff = format!("- {start}: {}\n+ {start}: {}\n", row(expected)?, row(written)?);
    Ok(Some(Detail { message, diff, ..Detail::default() }))
}
