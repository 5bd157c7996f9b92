use taishi_core::{Color, Position, excerpt};

use super::annotation::Annotation;
use super::lexer::{Lexer, Token, is_tag};
use super::san::from_san;
use crate::record::refuse_standard_shogi;
use crate::text::narrow;
use crate::tree::TreeBuilder;
use crate::{Ending, Mark, Ply, ReadError, Record, append};

pub fn read(text: &str) -> impl Iterator<Item = Result<Record, ReadError>> + '_ {
    let mut lexer = Lexer::new(text);
    std::iter::from_fn(move || {
        // Titles stand above and between games.
        lexer.skip_lines_until(super::recognises);
        lexer.clone().next()?;
        let game = read_game(&mut lexer);
        if game.is_err() {
            lexer.skip_lines_until(is_tag);
        }
        Some(game)
    })
}

/// The result that a word gives, if it gives one.
fn result(word: &str) -> Option<Ending> {
    let winner = match word {
        "1-0" => Some(Color::Black),
        "0-1" => Some(Color::White),
        "1/2-1/2" | "½-½" | "1/2" => None,
        _ => return None,
    };
    Some(Ending { winner, reason: String::new() })
}

/// The next token if `is_wanted`. Otherwise it stays to be read.
fn next_if<'a>(
    lexer: &mut Lexer<'a>,
    is_wanted: impl Fn(&Token<'a>) -> bool,
) -> Option<(Token<'a>, usize)> {
    let mut ahead = lexer.clone();
    let token = ahead.next().filter(|(token, _)| is_wanted(token))?;
    *lexer = ahead;
    Some(token)
}

fn read_tag(record: &mut Record, name: &str, value: String) -> Result<(), String> {
    match name {
        _ if matches!(value.as_str(), "?" | "????.??.??") => {}
        "White" => record.players[0] = value,
        "Black" => record.players[1] = value,
        "Result" => record.ending = result(&narrow(&value)),
        "FEN" => {
            let start =
                Position::from_fen(&narrow(&value)).map_err(|error| format!("bad FEN: {error}"))?;
            record.start = refuse_standard_shogi(start)?;
        }
        "Variant" => {
            match value.to_lowercase().replace([' ', '-', '_'], "").replace('ō', "o").as_str() {
                "shoshogi" | "sho" => {}
                "shogi" => return Err("this is a standard shogi record, not shō shōgi".into()),
                _ => return Err(format!("this is a game of '{}', not shō shōgi", excerpt(&value))),
            }
        }
        "SetUp" | "VariantMen" => {}
        _ => record.tags.push((name.to_owned(), value)),
    }
    Ok(())
}

fn read_game(lexer: &mut Lexer<'_>) -> Result<Record, ReadError> {
    let (mut record, mut first_error) = (Record::new(Position::start()), None);
    let mut has_event = false;
    // All the tags are read even after a bad one, so that the rest do not start another game.
    while let Some((token, line)) = next_if(lexer, |token| match token {
        Token::Tag(name, _) => !(has_event && *name == "Event"),
        other => matches!(other, Token::Bad(_)),
    }) {
        let outcome = match token {
            Token::Tag(name, value) => {
                has_event |= name == "Event";
                read_tag(&mut record, name, value)
            }
            Token::Bad(cause) => {
                lexer.skip_lines_until(|_| true);
                Err(cause.into())
            }
            _ => Ok(()),
        };
        first_error = first_error.or(outcome.err().map(|cause| ReadError::new(line, cause)));
    }
    if let Some(error) = first_error {
        return Err(error);
    }
    let mut reader = MoveText {
        tree: TreeBuilder::new(record.start),
        record,
        opened_at: Vec::new(),
        preface: String::new(),
    };
    reader.read(lexer)?;
    Ok(Record { plies: reader.tree.finish(), ..reader.record })
}

struct MoveText {
    record: Record,
    tree: TreeBuilder,
    /// The line of each `(` that is still open.
    opened_at: Vec<usize>,
    /// A comment that stands before a variation's first move.
    preface: String,
}

impl MoveText {
    fn read(&mut self, lexer: &mut Lexer<'_>) -> Result<(), ReadError> {
        while let Some((token, line)) = next_if(lexer, |token| !matches!(token, Token::Tag(..))) {
            let at_line = |cause| ReadError::new(line, cause);
            match token {
                Token::Comment(comment) => {
                    let is_result = |token: &Token<'_>| matches!(token, Token::Word(word) if result(word).is_some());
                    let annotation = Annotation::parse(comment);
                    let is_plain = annotation.text == comment.trim() && self.opened_at.is_empty();
                    // XBoard gives the reason for a result just before it.
                    if is_plain && let Some((Token::Word(word), _)) = next_if(lexer, is_result) {
                        self.record.ending = result(&word)
                            .map(|ending| Ending { reason: annotation.text.into(), ..ending });
                        break;
                    }
                    self.annotate(&annotation);
                }
                Token::Remark(text) => {
                    self.annotate(&Annotation { text: &text, ..Annotation::default() });
                }
                Token::Open => {
                    let last = self.tree.length().wrapping_sub(1);
                    self.tree.open(last).map_err(at_line)?;
                    self.opened_at.push(line);
                }
                Token::Close => {
                    self.opened_at
                        .pop()
                        .ok_or_else(|| at_line("this ')' closes no variation".into()))?;
                    self.tree.close();
                    let text = std::mem::take(&mut self.preface);
                    self.annotate(&Annotation { text: &text, ..Annotation::default() });
                }
                Token::Word(word) if word == "*" || result(&word).is_some() => {
                    if !self.tree.is_in_variation() {
                        self.record.ending = result(&word).or(self.record.ending.take());
                        break;
                    }
                }
                Token::Word(word) => self.word(&word).map_err(at_line)?,
                Token::Bad(cause) => return Err(at_line(cause.into())),
                Token::Tag(..) => {}
            }
        }
        self.opened_at.pop().map_or(Ok(()), |line| {
            Err(ReadError::new(line, "the variation that opens here is never closed"))
        })
    }

    fn annotate(&mut self, annotation: &Annotation<'_>) {
        let is_in_variation = self.tree.is_in_variation();
        match self.tree.last_ply() {
            Some(ply) => {
                (ply.score, ply.time) =
                    (annotation.score.or(ply.score), annotation.time.or(ply.time));
                append(&mut ply.comment, annotation.text);
            }
            None if is_in_variation => append(&mut self.preface, annotation.text),
            None => append(&mut self.record.comment, annotation.text),
        }
    }

    /// A move, a move number, a mark, or several of these run together.
    fn word(&mut self, word: &str) -> Result<(), String> {
        let after_number = word.trim_start_matches(|digit: char| digit.is_ascii_digit());
        // After a number's one or three dots, a further one is a piece with no letter.
        let word = ["...", "…", "."]
            .iter()
            .find_map(|dots| {
                after_number.strip_prefix(dots).filter(|_| after_number != word || *dots != ".")
            })
            .unwrap_or(if after_number.is_empty() { "" } else { word });
        let (san, mark) = if let Some(code) = word.strip_prefix('$') {
            (
                "",
                code.parse::<usize>()
                    .ok()
                    .and_then(|code| Mark::ALL.get(code.checked_sub(1)?).copied()),
            )
        } else {
            let san = word.trim_end_matches(['!', '?']);
            (san, Mark::from_symbol(&word[san.len()..]))
        };
        // What is only signs, such as `+-`, judges the position.
        if san.contains(char::is_alphanumeric) || san == "--" {
            let mv = from_san(&self.tree.position(), san)?;
            self.tree.push(Ply { comment: std::mem::take(&mut self.preface), ..Ply::new(mv) })?;
        }
        if let Some(ply) = self.tree.last_ply() {
            ply.mark = mark.or(ply.mark);
        }
        Ok(())
    }
}
