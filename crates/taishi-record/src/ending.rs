//! A record's result: what it says, and what the rules say.

use taishi_core::{Color, Game, Outcome, Rules};

use crate::{Ply, Record};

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

/// What may stand before a reason, in the order in which it does.
const PREAMBLE: [&[&str]; 4] = [
    &["xboard adjudication: "],
    &["white ", "black "],
    &["wins: ", "wins ", "loses ", "draw: ", "draw ", "drawn "],
    &["by ", "on "],
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// None for a draw.
    pub winner: Option<Color>,
    pub reason: String,
}

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        Self { winner: outcome.winner, reason: outcome.reason.name().into() }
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
        let known =
            SYNONYMS.iter().find(|(ours, others)| phrase == *ours || others.contains(&phrase));
        known.map_or(&self.reason, |(ours, _)| ours)
    }

    fn is_given_by_some_preset(&self, game: &Game) -> bool {
        let mut game = game.clone();
        Rules::ALL.iter().any(|&rules| {
            game.set_rules(rules);
            game.outcome().map(Self::from).as_ref() == Some(self)
        })
    }
}

impl Record {
    /// Puts the reason for the result in our words. If the record has no result, or no reason for
    /// it, it gets that of its preset.
    pub fn conclude(&mut self) {
        if let Some(ending) = self.ending.as_mut().filter(|ending| !ending.reason.is_empty()) {
            ending.reason = ending.plain_reason().into();
        } else if let Some(outcome) = self.game(self.rules().unwrap_or_default()).outcome()
            && self.ending.as_ref().is_none_or(|given| given.winner == outcome.winner)
        {
            self.ending = Some(outcome.into());
        }
    }

    /// Gives the record a preset, and the result that it would have had under that preset. Moves
    /// that were played after its end become a variation. Returns whether the result has changed.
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
        let stands = |given: &Ending| {
            let is_contradicted = verdict.as_ref().is_some_and(|it| it.winner != given.winner);
            !(goes_on || is_contradicted || given.is_given_by_some_preset(&game))
        };
        if !given.as_ref().is_some_and(stands) {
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

    /// The later moves and their result become a variation. A variation replaces a move, so this
    /// one starts by repeating the last.
    fn end_main_line_after(&mut self, plies: usize) {
        let mut later_moves = self.plies.split_off(plies);
        if let (Some(last), Some(very_last)) = (self.plies.last_mut(), later_moves.last_mut()) {
            very_last.ending = self.ending.take();
            later_moves.insert(0, Ply::new(last.mv));
            last.variations.push(later_moves);
        }
    }
}
