//! Putting a result in our words, and judging a game again under another preset.

use taishi_core::{Color, Rules};
use taishi_record::Ending;

use crate::{ending, file, only};

#[test]
fn other_programs_reasons_become_ours_unless_they_say_more() {
    for (name, reason) in [
        ("xboard-checkmate.pgn", "checkmate"),
        ("xboard-repetition.pgn", "repetition"),
        ("draw.pgn", "draw"),
    ] {
        let mut record = only(file(name));
        record.conclude();
        assert_eq!(record.ending.unwrap().reason, reason);
    }
    for (theirs, ours) in [
        ("White wins: checkmate", "checkmate"),
        ("Black mates", "checkmate"),
        ("Draw by repetition", "repetition"),
        ("Black loses on time", "time forfeit"),
        ("White resigns, but had a checkmate", "White resigns, but had a checkmate"),
        ("False illegal-move claim", "False illegal-move claim"),
    ] {
        assert_eq!(Ending { winner: None, reason: theirs.into() }.plain_reason(), ours);
    }
}

#[test]
fn a_preset_judges_a_game_again_and_takes_back_what_only_another_gives() {
    let mut record = only(file("bare-king.usi"));
    record.judge_again(Rules::BareKing);
    assert_eq!(record.ending.as_ref().unwrap().reason, "bare king");
    assert!(!record.judge_again(Rules::BareKing));
    assert!(record.judge_again(Rules::Standard));
    assert_eq!(record.ending, None);

    let mut resigned = only("1. h4 {Black resigns} 1-0");
    assert!(!resigned.judge_again(Rules::BareKing));
    assert_eq!(resigned.ending, ending(Some(Color::Black), "resignation"));
}
