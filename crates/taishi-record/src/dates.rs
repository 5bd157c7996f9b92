//! A game's date and time, which a record keeps as PGN's tags do.

use crate::record::Tag;
use crate::text::narrow;

/// What may stand between the numbers. The kanji mean year, month, day, hour, minute and second.
const SEPARATORS: &str = "/.-: T年月日時分秒";
/// A weekday is written as `土`, `土曜日` or `Sat`. Anything longer in brackets is a remark.
const MAX_WEEKDAY_LETTERS: usize = 3;

/// Reads a date such as `2031/4/5(土) 13:20`, in which the brackets hold the weekday.
///
/// It gives the tag `Date` (`2031.04.05`) and, if there is a time of day, the tag `Time` (`13:20:00`).
pub(crate) fn to_tags(text: &str) -> Option<Vec<Tag>> {
    let text = without_weekday(narrow(text))?;
    let parts = text.split(|letter| SEPARATORS.contains(letter)).filter(|part| !part.is_empty());
    let numbers: Vec<u32> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let [year @ 1000..=9999, month @ 1..=12, day @ 1..=31, ref clock @ ..] = numbers[..] else {
        return None;
    };
    let mut tags = vec![("Date".to_owned(), format!("{year}.{month:02}.{day:02}"))];
    let time = match *clock {
        [] => return Some(tags),
        [hour @ ..24, minute @ ..60] => format!("{hour:02}:{minute:02}:00"),
        [hour @ ..24, minute @ ..60, second @ ..=60] => {
            format!("{hour:02}:{minute:02}:{second:02}")
        }
        _ => return None,
    };
    tags.push(("Time".to_owned(), time));
    Some(tags)
}

/// Takes out a weekday in brackets. It gives `None` if the brackets hold more, which would be lost.
fn without_weekday(text: String) -> Option<String> {
    let Some((before, rest)) = text.split_once('(') else { return Some(text) };
    let (weekday, after) = rest.split_once(')')?;
    if weekday.chars().count() > MAX_WEEKDAY_LETTERS {
        return None;
    }
    Some(format!("{before} {after}"))
}

/// Whether a text is a date as PGN has them, such as `2031.04.??`, where `?` is an unknown digit.
pub(crate) fn is_pgn_date(text: &str) -> bool {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'?');
    text.split('.').map(str::len).eq([4, 2, 2]) && text.split('.').all(is_digits)
}

/// Whether a text is a time control as PGN has them, such as `40/300` or `60+0.5`.
pub(crate) fn is_pgn_time_control(text: &str) -> bool {
    text.chars().all(|letter| "0123456789/+:*.-?".contains(letter))
}
