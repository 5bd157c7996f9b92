//! The two ways in which KIF gives a result.
//!
//! A *word* stands in the place of the next move, and speaks of the side to move: `78 投了` says that
//! this side resigns. A *summary* follows it, and names the winner: `まで77手で先手の勝ち` says that
//! after 77 moves Black has won. A record may have either or both.

use taishi_core::Color;

use super::fields::{PLAYERS, name_of};
use super::syntax;
use crate::Ending;

/// What a word means for the side to move.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Loses,
    Wins,
    Draws,
}

/// A word that gives a result, with the reason as a [`Record`](crate::Record) has it.
struct Word {
    text: &'static str,
    effect: Effect,
    reason: &'static str,
}

const fn word(text: &'static str, effect: Effect, reason: &'static str) -> Word {
    Word { text, effect, reason }
}

/// "A draw", with no reason given.
const DRAW: &str = "引き分け";

/// The known words. If several words mean the same, the first of them is the one that is written.
const WORDS: [Word; 16] = [
    word("投了", Effect::Loses, "resignation"),
    word("詰み", Effect::Loses, "checkmate"),
    word("詰", Effect::Loses, "checkmate"),
    word("切れ負け", Effect::Loses, "time forfeit"),
    word("時間切れ", Effect::Loses, "time forfeit"),
    word("Time-up", Effect::Loses, "time forfeit"),
    word("反則負け", Effect::Loses, "illegal move"),
    word("不戦敗", Effect::Loses, "default"),
    word("反則勝ち", Effect::Wins, "illegal move"),
    word("入玉勝ち", Effect::Wins, "entering king"),
    word("不戦勝", Effect::Wins, "default"),
    word("千日手", Effect::Draws, "repetition"),
    word("持将棋", Effect::Draws, "move limit"),
    word("最大手数", Effect::Draws, "move limit"),
    word(DRAW, Effect::Draws, "draw"),
    word("引分", Effect::Draws, "draw"),
];

/// "Interrupted", which is the usual word for a game with no result.
pub(super) const INTERRUPTED: &str = "中断";
/// The words that end a line of play with no result: interrupted, adjourned, and "there is no
/// mate".
const UNFINISHED: [&str; 3] = [INTERRUPTED, "封じ手", "不詰"];

/// The parts of a summary that show why the game was won, each with that reason.
const REASONS_IN_SUMMARIES: [(&str, &str); 5] = [
    ("反則", "illegal move"),
    ("切れ", "time forfeit"),
    ("入玉", "entering king"),
    ("不戦", "default"),
    ("投了", "resignation"),
];

/// The letters that a move can start with, other than digits: 同 and the pieces.
const MOVE_LETTERS: &str = "同歩香桂銀金角飛玉王象太馬龍竜";

impl Effect {
    fn of(ending: &Ending, mover: Color) -> Self {
        match ending.winner {
            None => Self::Draws,
            Some(winner) if winner == mover => Self::Wins,
            Some(_) => Self::Loses,
        }
    }

    fn winner(self, mover: Color) -> Option<Color> {
        match self {
            Self::Loses => Some(!mover),
            Self::Wins => Some(mover),
            Self::Draws => None,
        }
    }
}

/// Takes a known word that ends a line of play, with or without a result, and gives the rest.
pub(super) fn take_word(text: &str) -> Option<(&'static str, &str)> {
    for word in WORDS.iter().map(|word| word.text).chain(UNFINISHED) {
        if let Some(rest) = text.strip_prefix(word)
            && !rest.starts_with(char::is_alphabetic)
        {
            return Some((word, rest));
        }
    }
    None
}

/// Whether a word that is not known may be another program's ending, and is no mistyped move.
pub(super) fn could_be_a_word(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() && !MOVE_LETTERS.contains(first))
        && !word.contains(char::is_numeric)
}

/// The result that a word gives when it stands in the place of a move by `mover`.
pub(super) fn read_word(text: &str, mover: Color) -> Option<Ending> {
    let word = WORDS.iter().find(|word| word.text == text)?;
    Some(Ending { winner: word.effect.winner(mover), reason: word.reason.into() })
}

/// What a summary says after its number of moves: `先手の勝ち` in `まで77手で先手の勝ち`.
pub(super) fn words_of_summary(text: &str) -> &str {
    text.trim_start_matches(syntax::SUMMARY)
        .trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == ' ')
        .trim_start_matches('手')
        .trim_start_matches(['で', ' ', '、'])
        .trim_end_matches('。')
}

/// The result that [the words of a summary](words_of_summary) give. If they name no player, they may
/// still be a word such as 千日手, "repetition".
pub(super) fn read_summary(words: &str, mover: Color) -> Option<Ending> {
    let Some(winner) = Color::ALL.into_iter().find_map(|side| winner_if_about(side, words)) else {
        return read_word(words, mover);
    };
    let reason = match REASONS_IN_SUMMARIES.iter().find(|(part, _)| words.contains(part)) {
        Some(&(_, reason)) => reason,
        None => "",
    };
    Some(Ending { winner: Some(winner), reason: reason.into() })
}

/// The winner, if a summary names this side and then says that it has won or lost.
fn winner_if_about(side: Color, words: &str) -> Option<Color> {
    let (_, verdict) = PLAYERS[side.index()].iter().find_map(|name| words.split_once(name))?;
    // 負 and 敗 mean a loss, 勝 a win, and 投了 a resignation.
    if verdict.contains(['負', '敗']) {
        Some(!side)
    } else if verdict.contains('勝') {
        Some(side)
    } else if verdict.contains("投了") {
        Some(!side)
    } else {
        None
    }
}

/// The word that accurately describes how a line of play ended, if other programs know such a word.
pub(super) fn word_for(ending: &Ending, mover: Color) -> Option<&'static str> {
    let reason = match ending.plain_reason() {
        // In shogi, perpetual check is a foul.
        "perpetual check" => "illegal move",
        // Other programs know 引き分け only in a summary.
        "draw" => return None,
        other => other,
    };
    let effect = Effect::of(ending, mover);
    WORDS.iter().find(|word| word.effect == effect && word.reason == reason).map(|word| word.text)
}

/// The words of a summary, which follow the number in `まで77手で先手の勝ち`.
pub(super) fn summary_for(ending: &Ending, mover: Color) -> String {
    match ending.winner {
        Some(winner) => format!("{}の勝ち", name_of(winner)),
        None => word_for(ending, mover).unwrap_or(DRAW).into(),
    }
}
