//! Splits an expression into numbers, names and signs.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// `digits / 10^decimals`.
    Number {
        digits: i128,
        decimals: u32,
    },
    Name(&'a str),
    /// Quoted, and longer than one character.
    Word(&'a str),
    Sign(&'static str),
    End,
}

/// Each spelling and what it means, the longer before the shorter.
#[rustfmt::skip]
const SIGNS: [(&str, &str); 29] = [
    ("<=", "<="), (">=", ">="), ("==", "=="), ("!=", "!="), ("&&", "and"), ("||", "or"), ("**", "^"), ("//", "/"),
    ("≤", "<="), ("≥", ">="), ("≠", "!="), ("×", "*"), ("·", "*"), ("−", "-"), ("=", "=="), ("!", "not"),
    ("<", "<"), (">", ">"), ("+", "+"), ("-", "-"), ("*", "*"), ("/", "/"), ("%", "%"), ("^", "^"),
    ("(", "("), (")", ")"), ("[", "["), ("]", "]"), (",", ","),
];

/// The first token of `text`, and the rest.
pub fn next(text: &str) -> Result<(Token<'_>, &str), String> {
    let text = text.trim_start();
    let mut chars = text.chars();
    let Some(first) = chars.next() else {
        return Ok((Token::End, text));
    };
    if first.is_ascii_digit() || (first == '.' && text[1..].starts_with(|c: char| c.is_ascii_digit())) {
        return number(text);
    }
    if first.is_alphabetic() || first == '_' {
        let (word, rest) = split_while(text, |c| c.is_alphanumeric() || c == '_');
        let sign = ["and", "or", "not"].into_iter().find(|sign| *sign == word);
        return Ok((sign.map_or(Token::Name(word), Token::Sign), rest));
    }
    if first == '\'' || first == '"' {
        let quoted = chars.next().and_then(|c| Some((c, chars.as_str().split_once(first)?)));
        return match quoted {
            Some((c, ("", rest))) => Ok((Token::Number { digits: c as i128, decimals: 0 }, rest)),
            Some((_, (_, rest))) => Ok((Token::Word(&text[1..text.len() - rest.len() - 1]), rest)),
            None => Err("quotes hold one character or a word of a `choice`, like `'a'`".into()),
        };
    }
    SIGNS
        .iter()
        .find_map(|(spelling, sign)| Some((Token::Sign(sign), text.strip_prefix(spelling)?)))
        .ok_or_else(|| format!("`{}` has no meaning here", first.escape_debug()))
}

fn split_while(text: &str, keep: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !keep(c)).unwrap_or(text.len()))
}

fn number(text: &str) -> Result<(Token<'_>, &str), String> {
    let (mantissa, mut rest) = split_while(text, |c| c.is_ascii_digit() || c == '_' || c == '.');
    let mut exponent = "0";
    if let Some(after) = rest.strip_prefix(['e', 'E']) {
        let sign = usize::from(after.starts_with(['+', '-']));
        (exponent, rest) = after.split_at(sign + split_while(&after[sign..], |c| c.is_ascii_digit()).0.len());
    }
    let value = || {
        let mantissa = mantissa.replace('_', "");
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((&mantissa, ""));
        let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
        let shift = i32::from(exponent.parse::<i8>().ok()?) - fraction.len() as i32;
        let digits = digits.checked_mul(10i128.checked_pow(shift.max(0) as u32)?)?;
        (shift >= -18 && digits <= 10i128.pow(36)).then_some(Token::Number { digits, decimals: (-shift).max(0) as u32 })
    };
    let written = &text[..text.len() - rest.len()];
    Ok((value().ok_or_else(|| format!("`{written}` is not a number up to 10^36 with at most 18 decimals"))?, rest))
}
