//! `taishi book show`.

use anyhow::Result;
use serde_json::json;
use taishi_core::Rules;
use taishi_engine::book::{self, Candidate};
use taishi_engine::notation::score_text;
use taishi_engine::{Disk, Knowledge};
use taishi_record::positions::{noted_rules, parse_line, recognises};

use crate::cli::arguments::Format;
use crate::io::Diagnostics;
use crate::io::terminal::{print_to_stderr, say};

/// List a position's moves, with their scores for the side to move and their counts
///
/// A star marks the moves that the engine chooses among.
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The book [default: the built-in one]
    #[arg(value_name = "FILE")]
    book: Option<String>,
    /// An SFEN, or 'startpos moves …' [default: the start]
    #[arg(value_name = "POSITION")]
    position: Vec<String>,
    /// How far below the best a move may score and be chosen
    #[arg(long, value_name = "POINTS", default_value_t = book::USUAL_MARGIN)]
    margin: u32,
    /// How to print the moves
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
    /// The rule preset: standard, bare-king or fairy-stockfish [default: the book's, or standard]
    #[arg(long, value_name = "PRESET")]
    rules: Option<Rules>,
}

impl Arguments {
    /// The book's name and the position, either of which may be left out.
    fn name_and_position(&self) -> (&str, String) {
        let words: Vec<&str> = self.book.iter().chain(&self.position).map(String::as_str).collect();
        let is_a_file = words.first().is_some_and(|first| std::path::Path::new(first).exists());
        let (name, rest) = match &words[..] {
            [name, rest @ ..] if is_a_file || !is_position(&words.join(" ")) => (*name, rest),
            all => (Knowledge::BUILT_IN, all),
        };
        (name, if rest.is_empty() { "startpos".into() } else { rest.join(" ") })
    }
}

/// Whether the arguments are a position, and not a file's name. A long path can have as many slashes as an SFEN, so
/// a position must also be `startpos` or contain a space, and must not start with a slash.
fn is_position(text: &str) -> bool {
    recognises(text) && (text == "startpos" || text.contains(' ')) && !text.starts_with('/')
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (name, position) = arguments.name_and_position();
    let knowledge = Knowledge::default().with_book(name, &Disk)?;
    let diagnostics = Diagnostics::of_book(knowledge.book_faults());
    let own = knowledge.book().rules();
    let game = parse_line(&position, arguments.rules.or(noted_rules(&position)).or(own))?;
    if let Some(own) = own.filter(|&own| own != game.rules()) {
        print_to_stderr!(
            "note: the book's scores are for the preset {own}, so its mates are left out"
        );
    }
    let moves = book::moves(knowledge.book(), &game, arguments.margin);
    if moves.is_empty() {
        print_to_stderr!("note: the book has no move for {}", game.position());
    } else if arguments.format == Format::Table {
        say!("  move     score  depth    games  reply");
    }
    for Candidate { known, score, is_playable, .. } in moves {
        let mv = known.mv.to_string();
        let reply = known.reply.map(|reply| reply.to_string());
        let depth = known.depth;
        let count = known.count;
        if arguments.format == Format::Jsonl {
            say!(
                "{}",
                json!({ "move": mv, "score": score, "depth": depth, "count": count, "reply": reply, "playable": is_playable })
            );
        } else {
            let star = if is_playable { '*' } else { ' ' };
            let score = score.map_or("-".into(), score_text);
            say!(
                "{star} {mv:<7}{score:>7}{depth:>7}{count:>9}  {}",
                reply.as_deref().unwrap_or("-")
            );
        }
    }
    diagnostics.exit_result()
}
