//! The words that end a game.

use taishi_core::Color;

use crate::Ending;

/// The first and the second mover, in an even game and in a handicap game.
pub(super) const PLAYERS: [[&str; 2]; 2] = [["先手", "下手"], ["後手", "上手"]];

/// What a word means for the side to move.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Loses,
    Wins,
    Draws,
}

const DRAW: &str = "引き分け";

/// Of the words that mean the same, the first is the one that is written.
const WORDS: [(&str, Effect, &str); 16] = [
    ("投了", Effect::Loses, "resignation"),
    ("詰み", Effect::Loses, "checkmate"),
    ("詰", Effect::Loses, "checkmate"),
    ("切れ負け", Effect::Loses, "time forfeit"),
    ("時間切れ", Effect::Loses, "time forfeit"),
    ("Time-up", Effect::Loses, "time forfeit"),
    ("反則負け", Effect::Loses, "illegal move"),
    ("不戦敗", Effect::Loses, "default"),
    ("反則勝ち", Effect::Wins, "illegal move"),
    ("入玉勝ち", Effect::Wins, "entering king"),
    ("不戦勝", Effect::Wins, "default"),
    ("千日手", Effect::Draws, "repetition"),
    ("持将棋", Effect::Draws, "move limit"),
    ("最大手数", Effect::Draws, "move limit"),
    (DRAW, Effect::Draws, "draw"),
    ("引分", Effect::Draws, "draw"),
];

pub(super) const INTERRUPTED: &str = "中断";
/// The words that end a line with no result.
const UNFINISHED: [&str; 3] = [INTERRUPTED, "封じ手", "不詰"];

impl Effect {
    fn winner(self, mover: Color) -> Option<Color> {
        match self {
            Self::Loses => Some(!mover),
            Self::Wins => Some(mover),
            Self::Draws => None,
        }
    }
}

/// Splits off a word that ends a line.
pub(super) fn take_word(text: &str) -> Option<(&'static str, &str)> {
    let mut words = WORDS.iter().map(|word| word.0).chain(UNFINISHED);
    let ends_there = |rest: &&str| !rest.starts_with(char::is_alphabetic);
    words.find_map(|word| Some((word, text.strip_prefix(word).filter(ends_there)?)))
}

/// Whether a word that is not known may be another program's ending, and is no mistyped move.
pub(super) fn could_be_a_word(word: &str) -> bool {
    let is_of_a_move =
        |letter: char| letter.is_ascii_digit() || "同歩香桂銀金角飛玉王象太馬龍竜".contains(letter);
    word.starts_with(char::is_alphabetic)
        && !word.chars().take(1).any(is_of_a_move)
        && !word.contains(char::is_numeric)
}

pub(super) fn read_word(text: &str, mover: Color) -> Option<Ending> {
    let &(_, effect, reason) = WORDS.iter().find(|word| word.0 == text)?;
    Some(Ending { winner: effect.winner(mover), reason: reason.into() })
}

/// Reads `まで77手で先手の勝ち`, and gives the words after the number too.
pub(super) fn read_summary(text: &str, mover: Color) -> (Option<Ending>, &str) {
    let words = text
        .trim_start_matches("まで")
        .trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == ' ');
    let words =
        words.trim_start_matches('手').trim_start_matches(['で', ' ', '、']).trim_end_matches('。');
    let verdict_on =
        |side: Color| {
            let (_, verdict) =
                PLAYERS[side.index()].iter().find_map(|name| words.split_once(name))?;
            let wins = verdict.contains('勝') && !verdict.contains(['負', '敗']);
            (wins || verdict.contains(['負', '敗']) || verdict.contains("投了"))
                .then_some(if wins { side } else { !side })
        };
    let Some(winner) = Color::ALL.into_iter().find_map(verdict_on) else {
        return (read_word(words, mover), words);
    };
    let stems = [
        ("反則", "illegal move"),
        ("切れ", "time forfeit"),
        ("入玉", "entering king"),
        ("不戦", "default"),
        ("投了", "resignation"),
    ];
    let reason = stems.iter().find(|stem| words.contains(stem.0)).map_or("", |stem| stem.1);
    (Some(Ending { winner: Some(winner), reason: reason.into() }), words)
}

/// The word that says truly how a line ended, if other programs know one.
pub(super) fn word(ending: &Ending, mover: Color) -> Option<&'static str> {
    let effect = match ending.winner {
        None => Effect::Draws,
        Some(winner) if winner == mover => Effect::Wins,
        Some(_) => Effect::Loses,
    };
    // In shogi, perpetual check is a foul.
    let reason = match ending.plain_reason() {
        "perpetual check" => "illegal move",
        other => other,
    };
    // Only a summary may have 引き分け, so it is the one word that is never written here.
    let fits = |word: &&(&str, Effect, &str)| word.1 == effect && word.2 == reason;
    WORDS.iter().find(fits).filter(|_| reason != "draw").map(|word| word.0)
}

/// What follows the number in `まで77手で先手の勝ち`.
pub(super) fn summary(ending: &Ending, mover: Color) -> String {
    match ending.winner {
        Some(winner) => format!("{}の勝ち", PLAYERS[winner.index()][0]),
        None => word(ending, mover).unwrap_or(DRAW).into(),
    }
}
