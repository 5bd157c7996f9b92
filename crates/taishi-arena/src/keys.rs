//! Lists of `key=value`, as in `--engine 'cmd=taishi option.Threads=2'`.

use std::str::FromStr;

use taishi_core::excerpt;

use crate::error::{Error, Result};

/// Splits at spaces outside quotes. A backslash is ordinary, as paths on Windows are full of them.
pub(crate) fn words(text: &str) -> Result<Vec<String>> {
    let mut words = vec![String::new()];
    let mut open_quote = None;
    for letter in text.chars() {
        let word = words.last_mut().expect("the list starts with an empty word");
        // A quote opens only at the start of a word, a value or an option's name. Elsewhere it is just a letter.
        let may_open_quote = word.is_empty() || word.ends_with(['=', '.']);
        match open_quote {
            Some(quote) if letter == quote => open_quote = None,
            None if may_open_quote && matches!(letter, '"' | '\'') => open_quote = Some(letter),
            None if letter.is_whitespace() => words.push(String::new()),
            _ => word.push(letter),
        }
    }
    if open_quote.is_some() {
        return Err(Error::invalid("a quote is never closed"));
    }
    words.retain(|word| !word.is_empty());
    Ok(words)
}

/// Splits a list into its keys and values.
pub(crate) fn pairs(text: &str) -> Result<Vec<(String, String)>> {
    let mut pairs = Vec::new();
    let mut words = words(text)?.into_iter();
    while let Some(mut word) = words.next() {
        // Options have names such as `Skill Level`.
        while word.starts_with("option.")
            && !word.contains('=')
            && let Some(more) = words.next()
        {
            word = format!("{word} {more}");
        }
        let Some((key, value)) = word.split_once('=') else {
            return Err(Error::Invalid(format!(
                "expected KEY=VALUE, not '{}'. Quote a value that has spaces",
                excerpt(&word)
            )));
        };
        pairs.push((key.to_owned(), value.to_owned()));
    }
    Ok(pairs)
}

pub(crate) fn number<T: FromStr>(key: &str, value: &str) -> Result<T> {
    value.parse().map_err(|_| {
        Error::Invalid(format!("{key} needs a whole number, not '{}'", excerpt(value)))
    })
}
