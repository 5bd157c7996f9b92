//! The words that end a game.

use taishi_core::Color;

use crate::Ending;

/// What a word means for the side to move.
#[derive(Clone, Copy)]
enum Effect {
    Loses,
    Wins,
    Draws,
}

const WORDS: [(&str, Effect, &str); 15] = [
    ("投了", Effect::Loses, "resignation"),
    ("詰み", Effect::Loses, "checkmate"),
    ("切れ負け", Effect::Loses, "time forfeit"),
    ("時間切れ", Effect::Loses, "time forfeit"),
    ("Time-up", Effect::Loses, "time forfeit"),
    ("反則負け", Effect::Loses, "illegal move"),
    ("不戦敗", Effect::Loses, "default"),
    ("反則勝ち", Effect::Wins, "illegal move"),
    ("反則勝ち", Effect::Wins, "perpetual check"),
    ("入玉勝ち", Effect::Wins, "entering king"),
    ("不戦勝", Effect::Wins, "default"),
    ("千日手", Effect::Draws, "repetition"),
    ("持将棋", Effect::Draws, "move limit"),
    ("最大手数", Effect::Draws, "move limit"),
    ("引き分け", Effect::Draws, "draw"),
];

/// The words that end a line with no result.
const UNFINISHED: [&str; 3] = ["中断", "封じ手", "不詰"];

impl Effect {
    fn winner(self, mover: Color) -> Option<Color> {
        match self {
            Self::Loses => Some(!mover),
            Self::Wins => Some(mover),
            Self::Draws => None,
        }
    }
}

pub(super) fn is_last_word(text: &str) -> bool {
    WORDS.iter().map(|word| word.0).chain(UNFINISHED).any(|word| text.starts_with(word))
}

pub(super) fn read_word(text: &str, mover: Color) -> Option<Ending> {
    let &(_, effect, reason) = WORDS.iter().find(|word| text.starts_with(word.0))?;
    Some(Ending { winner: effect.winner(mover), reason: reason.into() })
}

/// Reads `まで77手で先手の勝ち`.
pub(super) fn read_summary(text: &str, mover: Color) -> Option<Ending> {
    let wins = |color: &Color| {
        super::PLAYERS[color.index()].iter().any(|name| text.contains(&format!("{name}の勝ち")))
    };
    match Color::ALL.into_iter().find(wins) {
        None => read_word(text.rsplit(['で', '手']).next()?, mover)
            .or_else(|| read_word(text.rsplit('で').next()?, mover)),
        winner => Some(Ending { winner, reason: String::new() }),
    }
}

/// The word that comes nearest to an ending.
pub(super) fn word(ending: &Ending, mover: Color) -> &'static str {
    let fits = |word: &&(&str, Effect, &str)| {
        word.1.winner(mover) == ending.winner && word.2 == ending.reason
    };
    let nearest = match ending.winner {
        None => "持将棋",
        Some(winner) if winner == mover => "中断",
        Some(_) => "投了",
    };
    WORDS.iter().find(fits).map_or(nearest, |word| word.0)
}
