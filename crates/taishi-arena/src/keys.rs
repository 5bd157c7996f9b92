//! Lists of `key=value`, as in `--engine 'cmd=taishi option.Threads=2'`.

use std::str::FromStr;

use anyhow::{Result, anyhow, bail, ensure};
use taishi_core::excerpt;

/// Splits at spaces outside quotes. A backslash is ordinary, as paths on Windows are full of them.
pub(crate) fn words(text: &str) -> Result<Vec<String>> {
    let (mut words, mut quote) = (vec![String::new()], None);
    for letter in text.chars() {
        let word = words.last_mut().expect("it starts with one");
        match letter {
            _ if quote == Some(letter) => quote = None,
            // Inside a word, as in a name, a quote is just a letter.
            '"' | '\'' if quote.is_none() && (word.is_empty() || word.ends_with(['=', '.'])) => {
                quote = Some(letter);
            }
            _ if quote.is_none() && letter.is_whitespace() => words.push(String::new()),
            _ => word.push(letter),
        }
    }
    ensure!(quote.is_none(), "a quote is never closed");
    words.retain(|word| !word.is_empty());
    Ok(words)
}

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
            bail!("expected KEY=VALUE, not '{}'. Quote a value that has spaces", excerpt(&word));
        };
        pairs.push((key.to_owned(), value.to_owned()));
    }
    Ok(pairs)
}

pub(crate) fn number<T: FromStr>(key: &str, value: &str) -> Result<T> {
    value.parse().map_err(|_| anyhow!("{key} needs a whole number, not '{}'", excerpt(value)))
}
