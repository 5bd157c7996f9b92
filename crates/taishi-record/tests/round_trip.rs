//! Seeded random records survive each format.

use std::time::Duration;

use fastrand::Rng;
use taishi_core::{Color, Position, Rules};
use taishi_record::{Ending, Evaluation, Format, Handicap, Mark, Ply, Reader, Record, kif, pgn};

/// Text that could be taken for the syntax of one format or another.
const WORDS: [&str; 25] = [
    "}",
    "{",
    "\"]",
    "\\",
    "[Event \"x\"]",
    "1-0",
    "; (",
    "%",
    "*",
    "変化：3手",
    "1 ７六歩(77)",
    "+0.07/13",
    "<b>",
    "表",
    "é",
    "#KIF",
    "：",
    "word",
    "#評価値=9",
    "投了",
    "Black resigns",
    "+M5/20",
    "[%result 1-0 checkmate]",
    "中断",
    "まで3手で先手の勝ち",
];

/// Up to three of the [`WORDS`], with any of the separators between them.
fn prose(rng: &mut Rng, separators: &[&str]) -> String {
    let mut text = String::new();
    for index in 0..rng.usize(..4) {
        if index > 0 {
            text += separators[rng.usize(..separators.len())];
        }
        text += WORDS[rng.usize(..WORDS.len())];
    }
    text
}

/// A random result, or half of the time none.
fn ending(rng: &mut Rng) -> Option<Ending> {
    let reasons = [
        "",
        "resignation",
        "repetition",
        "a crash",
        "draw",
        "checkmate",
        "time forfeit",
        "perpetual check",
        "move limit",
        "White mates",
    ];
    // The third choice is past both colours, and so is a draw.
    let winner = Color::ALL.get(rng.usize(..3)).copied();
    rng.bool().then(|| Ending { winner, reason: rng.choice(reasons).unwrap().into() })
}

/// Random legal moves with all that a record can say about them. `nesting` is 0 for the main line.
fn line(rng: &mut Rng, mut position: Position, length: usize, nesting: usize) -> Vec<Ply> {
    let mut plies = Vec::new();
    while plies.len() < length
        && let Some(mv) = rng.choice(position.legal_moves(Rules::Standard))
    {
        // An alternative to a variation's first move would be read back as its sibling.
        let may_branch = nesting < 3 && (nesting == 0 || !plies.is_empty()) && rng.u8(..8) == 0;
        let branches = if may_branch { rng.usize(1..4) } else { 0 };
        plies.push(Ply {
            mv,
            comment: prose(rng, &[" ", "\n", "\n\n"]),
            time: rng.bool().then(|| Duration::from_secs(rng.u64(..5000))),
            score: rng.bool().then(|| Evaluation {
                centipawns: rng.i32(-100_009..100_009),
                depth: rng.u32(..40),
            }),
            // Most choices are past the six marks, and so are no mark.
            mark: Mark::ALL.get(rng.usize(..20)).copied(),
            variations: (0..branches)
                .map(|branch| line(rng, position, 1 + 2 * branch, nesting + 1))
                .collect(),
            ending: None,
        });
        position.play_unchecked(mv);
    }
    if nesting > 0
        && let Some(last) = plies.last_mut()
    {
        last.ending = ending(rng);
    }
    plies
}

fn first_record(text: &str) -> Record {
    Reader::new(text.as_bytes()).records().next().unwrap().unwrap()
}

/// Mostly the usual start, or a position 101 or 202 plies after it, so that either side may be to move.
fn start_position(rng: &mut Rng) -> Position {
    // The walk draws from copies of the generator, and so does not use up its numbers.
    let mut position = Position::start();
    for _ in 0..rng.clone().usize(..3) * 101 {
        if let Some(mv) = rng.clone().choice(position.legal_moves(Rules::Standard)) {
            position.play_unchecked(mv);
        }
    }
    match rng.usize(..8) {
        // A handicap game starts with White's move.
        0 => Handicap::USUAL[3].position(),
        // Standard shogi's start is a position of shō shōgi too.
        1 => "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b".parse().unwrap(),
        _ => position,
    }
}

fn record(rng: &mut Rng) -> Record {
    let start = start_position(rng);
    let length = rng.usize(..250);
    Record {
        players: [prose(rng, &[" "]), prose(rng, &[" "])],
        tags: vec![
            ("Event".into(), prose(rng, &[" "]) + "."),
            ("Date".into(), "2026.01.02".into()),
            ("Time".into(), "13:20:00".into()),
            ("Annotator".into(), "a: b".into()),
            ("持ち時間".into(), "30分+30秒".into()),
            ("Rules".into(), "bare-king".into()),
        ],
        start,
        comment: prose(rng, &["\n"]),
        plies: line(rng, start, length, 0),
        ending: ending(rng),
    }
}

/// Checks that records, written in pairs, are read back just as they were.
fn survives(seed: u64, write: impl Fn(&Record) -> String) {
    let rng = &mut Rng::with_seed(seed);
    for _ in 0..150 {
        let records = [record(rng), record(rng)];
        let written: String = records.iter().map(&write).collect();
        let read: Vec<_> = Reader::new(written.as_bytes()).records().map(Result::unwrap).collect();
        assert_eq!(read.iter().map(&write).collect::<String>(), written);
        assert!(read == records, "{written}");
    }
}

#[test]
fn pgn_keeps_all_of_a_record() {
    survives(1, pgn::write);
}

#[test]
fn kif_keeps_all_of_a_record() {
    survives(2, |record| kif::write(record, kif::Charset::Utf8));
}

#[test]
fn usi_keeps_the_moves_and_both_it_and_sfen_keep_the_preset() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..100 {
        let record = record(rng);
        let game = record.game(Rules::Standard);
        let from_usi = first_record(&Format::USI.write(&record).unwrap());
        assert_eq!(from_usi.game(Rules::Standard), game);
        assert_eq!(from_usi.rules(), Some(Rules::BareKing));
        let from_sfen = first_record(&Format::SFEN.write(&record).unwrap());
        assert_eq!(from_sfen.rules(), Some(Rules::BareKing));
    }
}

#[test]
fn judging_again_loses_no_move_and_is_done_once() {
    let rng = &mut Rng::with_seed(4);
    let mut games_cut_short = 0;
    for _ in 0..200 {
        let start = "4k4/4r4/9/9/9/9/9/4R4/3K5 b".parse().unwrap();
        let before =
            Record { plies: line(rng, start, 60, 0), ending: ending(rng), ..Record::new(start) };
        let rules = *rng.choice(Rules::ALL).unwrap();
        let mut judged = before.clone();
        judged.judge_again(rules);
        let is_cut_short = judged.plies.len() < before.plies.len();
        games_cut_short += usize::from(is_cut_short);
        // The moves after the end become a variation, which repeats one move.
        assert_eq!(judged.move_count(), before.move_count() + usize::from(is_cut_short));
        if let Some(outcome) = judged.game(rules).outcome() {
            assert_eq!(judged.ending.as_ref().unwrap().winner, outcome.winner);
        }
        let mut again = judged.clone();
        assert!(!again.judge_again(rules));
        assert!(again == judged);
        for format in [Format::KIF, Format::PGN] {
            let text = format.write(&judged).unwrap();
            assert!(first_record(&text) == judged, "{text}");
        }
    }
    assert!(games_cut_short > 10);
}
