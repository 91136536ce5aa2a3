//! Dates as an LMS writes them in its site's language, or as people and spreadsheets do. In doubt there is no date.

use std::sync::LazyLock;

use itertools::Itertools;
use jiff::civil::DateTime;
use regex_lite::Regex;

use crate::text::fold;

/// English, Dutch, French, Spanish, Portuguese, German, Italian, the Scandinavian languages and Turkish.
const MONTHS: [&str; 12] = [
    "january januari janvier enero janeiro gennaio ocak",
    "february februari fevrier febrero fevereiro febbraio subat",
    "march maart mrt mars marzo marco marz mrz marts mart",
    "april avril abril aprile nisan",
    "may mei mayo maio maggio maj mayis mayıs",
    "june juni juin junio junho giugno haziran",
    "july juli juillet julio julho luglio temmuz",
    "august augustus augusti aout agosto agustos",
    "september septembre septiembre setiembre setembro settembre eylul",
    "october oktober octobre octubre outubro ottobre ekim",
    "november novembre noviembre novembro kasim kasım",
    "december decembre diciembre dezembro dezember dicembre desember aralik aralık",
];
const BEFORE_NOON: &str = "am oo 午前 上午 오전";
const AFTER_NOON: &str = "pm os 午後 下午 오후";
/// Words around a time that say nothing of it. Any other could mean "after noon".
const FILLERS: &str = "at a as las alas la ala om um kl h hs hrs uur uhr ore alle 年 月 日 時 时 分 년 월 일";

static CLOCK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(.*?)(?:T?(\d\d?):(\d\d)(?::(\d\d))?([^\d]*))?$").expect("a valid pattern"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+").expect("a valid pattern"));

/// A due time: the last second of the day or the minute that is named. A spreadsheet adds `:00` to a minute.
pub fn read_due(text: &str) -> Result<DateTime, String> {
    let advice = "write year-month-day and a 24-hour time, like 2027-01-15 23:59";
    let unread = || format!("`{text}` is not a time; {advice}");
    let parts = CLOCK.captures(text.trim()).ok_or_else(unread)?;
    let part = |at: usize, otherwise| parts.get(at).map_or(otherwise, |part| part.as_str());
    let mut date = part(1, "").to_string();
    let numbers = NUMBER.find_iter(part(1, "")).collect_vec();
    if let [_, .., year] = numbers[..]
        && numbers.iter().all(|number| number.len() <= 2)
    {
        date.insert_str(year.start(), "20");
    }
    let Some(time) = read(&format!("{date} {}{} {}", part(2, "23"), part(3, "59"), part(5, ""))) else {
        let may_be_month = |number: &regex_lite::Match| number.as_str().parse().is_ok_and(|it: u8| it <= 12);
        let is_unordered = numbers.len() == 3 && numbers[..2].iter().all(may_be_month);
        let doubt = format!("`{text}` does not show which is the day and which the month; name it, like 15 Jan 2027");
        return Err(if is_unordered { doubt } else { unread() });
    };
    let second = part(4, "").parse().ok().filter(|second| *second > 0).unwrap_or(59);
    time.with().second(second).build().map_err(|_| unread())
}

/// To the minute.
pub fn show(time: DateTime) -> String {
    time.strftime("%Y-%m-%d %H:%M").to_string()
}

/// A date and then a time, as in the names of Brightspace's download.
pub fn read(text: &str) -> Option<DateTime> {
    let letters: Vec<_> = text.chars().collect();
    let runs = letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_iter);
    let mut numbers = Vec::new();
    let mut month = None;
    let mut half = None;
    let mut has_year = false;
    for run in runs {
        if run.starts_with(|c: char| c.is_ascii_digit()) {
            has_year |= run.len() == 4;
            numbers.push(run);
            continue;
        }
        // `p. m.` is one word.
        let run = run.to_lowercase().replace('\u{a0}', " ").replace(". m", "m").replace(" m ", "m");
        for word in run.split_whitespace().map(fold).filter(|word| !word.is_empty()) {
            let is_in = |list: &str| list.split(' ').any(|known| fold(known) == word);
            if is_in(BEFORE_NOON) {
                half = Some(0);
            } else if is_in(AFTER_NOON) {
                half = Some(12);
            } else if !has_year {
                // A weekday comes before the month, and Spanish `mar` is both.
                month = month_named(&word).or(month);
            } else if !is_in(FILLERS) {
                return None;
            }
        }
    }
    let (date, clock) = numbers.split_at_checked(if month.is_some() { 2 } else { 3 })?;
    let date = date.iter().map(|digits| digits.parse().ok()).collect::<Option<Vec<i16>>>()?;
    let (year, month, day) = match (month, &date[..]) {
        (Some(month), &[day, year @ (1000..)]) => (year, month, day),
        (None, &[year @ (1000..), month, day]) => (year, month, day),
        (None, &[a, b, year @ (1000..)]) if a == b || a.max(b) > 12 => (year, a.min(b), a.max(b)),
        _ => return None,
    };
    let clock = clock.concat();
    let clock: i16 = clock.parse().ok().filter(|_| (3..=4).contains(&clock.len()))?;
    let hour = half.map_or(clock / 100, |half| clock / 100 % 12 + half);
    let small = |number: i16| i8::try_from(number).ok();
    DateTime::new(year, small(month)?, small(day)?, small(hour)?, small(clock % 100)?, 0, 0).ok()
}

/// The one month whose name starts with `word`.
fn month_named(word: &str) -> Option<i16> {
    let fits = |names: &str| word.len() >= 3 && names.split(' ').any(|name| name.starts_with(word));
    (1..).zip(MONTHS).filter_map(|(month, names)| fits(names).then_some(month)).exactly_one().ok()
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::{read, read_due};

    #[test]
    fn a_due_time_is_the_same_after_a_spreadsheet_has_saved_it() {
        for text in [
            "2027-01-18 23:59",
            "2027-01-18",
            "2027-01-18T23:59:00",
            "2027/1/18 23:59:59",
            "1/18/2027 23:59",
            "1/18/27 11:59 PM",
            "18.01.27 23:59",
            "18-Jan-27",
            "Monday, January 18, 2027 at 11:59pm",
        ] {
            assert_eq!(read_due(text), Ok(date(2027, 1, 18).at(23, 59, 59, 0)), "{text}");
        }
        assert!(read_due("2/3/27 23:59").unwrap_err().contains("which is the day"));
        for text in ["", "Jan 18", "46405", "2027-01-18 25:00", "2027-01-18 23:59 +01:00", "2027-01-18 23:59 UTC"] {
            assert!(read_due(text).unwrap_err().contains("is not a time"), "{text}");
        }
    }

    #[test]
    fn reads_the_usual_languages() {
        for text in [
            "Oct 24, 2026 905 PM",
            "October 24, 2026 9_05\u{202f}PM",
            "24 oktober 2026 2105",
            "24 okt. 2026 om 21.05 uur",
            "24 octobre 2026 21 h 05",
            "mar, 24 de oct de 2026 905 p. m.",
            "24 de out de 2026 2105",
            "24. Oktober 2026 2105",
            "24 Eki 2026 905 ÖS",
            "2026年10月24日 午後905",
            "2026-10-24 2105",
            "24.10.2026 2105",
        ] {
            assert_eq!(read(text), Some(date(2026, 10, 24).at(21, 5, 0, 0)), "{text}");
        }
        assert_eq!(read("1 août 2026 1205 AM"), Some(date(2026, 8, 1).at(0, 5, 0, 0)));
        assert_eq!(read("3. Mai 2026 905"), Some(date(2026, 5, 3).at(9, 5, 0, 0)));
    }

    #[test]
    fn does_not_guess() {
        for text in [
            "1.2.2026 2105",
            "24.10.26 2105",
            "24 marraskuuta 2026 2105",
            "24 Oct 2026 905 ip",
            "Feb 30, 2026 905",
            "2026",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
