//! A record's result: what it says, and what the rules say.

use std::fmt;

use taishi_core::{Color, Game, Outcome, Rules};

use crate::{Ply, Record, one_line};

/// PGN's own tag for why a game ended.
pub(crate) const TERMINATION_TAG: &str = "Termination";

/// Each of our reasons, and what other programs call it once the side's name is taken off.
const SYNONYMS: [(&str, &[&str]); 12] = [
    ("checkmate", &["mate", "mates", "checkmates", "checkmated"]),
    ("stalemate", &["stalemates", "stalemated"]),
    ("royal captured", &["king capture"]),
    ("bare king", &["baring"]),
    ("repetition", &["repetition draw", "3-fold repetition", "4-fold repetition", "sennichite"]),
    ("perpetual check", &["perpetual checking"]),
    ("move limit", &[]),
    ("resignation", &["resigns", "resigned"]),
    ("time forfeit", &["time", "timeout", "forfeits on time", "ran out of time"]),
    ("illegal move", &["forfeit due to illegal move", "forfeit due to invalid move"]),
    ("agreement", &["agreed", "mutual agreement"]),
    ("adjudication", &[]),
];

/// The words that may stand before a reason, as in `White wins on time`. At most one of each group
/// comes, and the groups come in this order.
const PREAMBLE: [&[&str]; 4] = [
    &["xboard adjudication: "],
    &["white ", "black "],
    &["wins: ", "wins ", "loses ", "draw: ", "draw ", "drawn "],
    &["by ", "on "],
];

/// The result of a game or of a variation, as a record states it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// The side that won, or `None` for a draw.
    pub winner: Option<Color>,
    /// Why the game ended, such as `checkmate`. It is free text, and is empty if the record does not say.
    pub reason: String,
}

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        Self { winner: outcome.winner, reason: outcome.reason.name().into() }
    }
}

/// A result displays on one line, as in `Black wins (checkmate)`.
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(winner) => write!(f, "{winner} wins")?,
            None => f.write_str("Draw")?,
        }
        if self.reason.is_empty() { Ok(()) } else { write!(f, " ({})", one_line(&self.reason)) }
    }
}

impl Ending {
    /// The reason in our words, such as `checkmate` for `White mates`. A phrase that is not known
    /// stays as it is, since it may say more.
    pub fn plain_reason(&self) -> &str {
        let lower_case = self.reason.to_lowercase();
        let mut phrase = lower_case.as_str();
        for words in PREAMBLE {
            phrase = words.iter().find_map(|word| phrase.strip_prefix(word)).unwrap_or(phrase);
        }
        for (ours, others) in SYNONYMS {
            if phrase == ours || others.contains(&phrase) {
                return ours;
            }
        }
        &self.reason
    }

    /// Whether this is the result that some preset gives the game, and so no decision of the players.
    fn is_given_by_some_preset(&self, game: &Game) -> bool {
        let mut game = game.clone();
        Rules::ALL.iter().any(|&rules| {
            game.set_rules(rules);
            game.outcome().map(Self::from).as_ref() == Some(self)
        })
    }
}

impl Record {
    /// Normalises the reason for the result with [`Ending::plain_reason`]. A record with no result
    /// gets the result that its rule preset gives. A record that has a result but no reason gets
    /// the preset's reason, if the preset agrees on the winner.
    pub fn conclude(&mut self) {
        if let Some(ending) = &mut self.ending
            && !ending.reason.is_empty()
        {
            ending.reason = ending.plain_reason().into();
        } else if let Some(outcome) = self.game(self.rules().unwrap_or_default()).outcome()
            && self.ending.as_ref().is_none_or(|given| given.winner == outcome.winner)
        {
            self.ending = Some(outcome.into());
        }
    }

    /// Gives the record a preset, and the result that it would have had under that preset. Moves
    /// that were played after the game's end under that preset become a variation. Returns whether
    /// the result has changed.
    pub fn judge_again(&mut self, rules: Rules) -> bool {
        self.conclude();
        self.set_rules(rules);
        let given = self.ending.clone();
        let game = self.game_up_to_its_end(rules);
        let plies = game.moves().len();
        let goes_on = plies < self.plies.len();
        if goes_on {
            self.end_main_line_after(plies);
        }
        let verdict = game.outcome().map(Ending::from);
        // A resignation or the like stands, unless the rules had decided the game otherwise by then.
        let given_result_stands = given.as_ref().is_some_and(|given| {
            let is_contradicted =
                verdict.as_ref().is_some_and(|verdict| verdict.winner != given.winner);
            !goes_on && !is_contradicted && !given.is_given_by_some_preset(&game)
        });
        if !given_result_stands {
            self.ending = verdict;
        }
        let has_changed = self.ending != given;
        if has_changed {
            self.tags.retain(|(name, _)| name != TERMINATION_TAG);
        }
        has_changed
    }

    /// The main line as far as the first move that ends the game.
    fn game_up_to_its_end(&self, rules: Rules) -> Game {
        let mut game = Game::new(self.start, rules);
        for ply in &self.plies {
            if game.play_leniently(ply.mv).is_err() || game.outcome().is_some() {
                break;
            }
        }
        game
    }

    /// Cuts the main line after `plies` plies, and keeps the later moves and their result as a
    /// variation. A variation must replace a move, so this variation starts by repeating the last
    /// move kept.
    fn end_main_line_after(&mut self, plies: usize) {
        let mut later_moves = self.plies.split_off(plies);
        if let Some(last_kept) = self.plies.last_mut()
            && let Some(last_played) = later_moves.last_mut()
        {
            last_played.ending = self.ending.take();
            later_moves.insert(0, Ply::new(last_kept.mv));
            last_kept.variations.push(later_moves);
        }
    }
}
