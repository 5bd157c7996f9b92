//! Seeded random records survive each format.

use std::time::Duration;

use fastrand::Rng;
use taishi_core::{Color, Position, Rules};
use taishi_record::{Ending, Evaluation, Format, Handicap, Mark, Ply, Record, kif, pgn};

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

fn prose(rng: &mut Rng, separators: &[&str]) -> String {
    let mut text = String::new();
    for index in 0..rng.usize(..4) {
        text += if index == 0 { "" } else { separators[rng.usize(..separators.len())] };
        text += WORDS[rng.usize(..WORDS.len())];
    }
    text
}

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
    let winner = Color::ALL.get(rng.usize(..3)).copied();
    rng.bool().then(|| Ending { winner, reason: rng.choice(reasons).unwrap().into() })
}

fn line(rng: &mut Rng, mut position: Position, length: usize, nesting: usize) -> Vec<Ply> {
    let mut plies = Vec::new();
    while plies.len() < length
        && let Some(mv) = rng.choice(position.legal_moves(Rules::Standard))
    {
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
            mark: Mark::ALL.get(rng.usize(..20)).copied(),
            variations: (0..branches)
                .map(|branch| line(rng, position, 1 + 2 * branch, nesting + 1))
                .collect(),
            ending: None,
        });
        position.play_unchecked(mv);
    }
    if let Some(last) = plies.last_mut().filter(|_| nesting > 0) {
        last.ending = ending(rng);
    }
    plies
}

fn record(rng: &mut Rng) -> Record {
    let walk = |position: Position, _| {
        rng.clone()
            .choice(position.legal_moves(Rules::Standard))
            .map_or(position, |mv| position.after_unchecked(mv))
    };
    let start = (0..rng.clone().usize(..3) * 101).fold(Position::start(), walk);
    // A handicap game starts with White's move, and standard shogi's start is a position too.
    let no_elephants =
        "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b".parse().unwrap();
    let start =
        *[Handicap::USUAL[3].position(), no_elephants].get(rng.usize(..8)).unwrap_or(&start);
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

fn survives(seed: u64, write: impl Fn(&Record) -> String) {
    let rng = &mut Rng::with_seed(seed);
    for _ in 0..150 {
        let records = [record(rng), record(rng)];
        let written: String = records.iter().map(&write).collect();
        let read: Vec<_> =
            taishi_record::Reader::new(written.as_bytes()).records().map(Result::unwrap).collect();
        assert_eq!(read.iter().map(&write).collect::<String>(), written);
        assert!(read == records, "{written}");
    }
}

#[test]
fn pgn() {
    survives(1, pgn::write);
}

#[test]
fn kif() {
    survives(2, |record| kif::write(record, kif::Charset::Utf8));
}

#[test]
fn usi() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..100 {
        let record = record(rng);
        let game = record.game(Rules::Standard);
        let read = taishi_record::Reader::new(Format::USI.write(&record).unwrap().as_bytes())
            .records()
            .next()
            .unwrap()
            .unwrap();
        assert_eq!((read.game(Rules::Standard), read.rules()), (game, Some(Rules::BareKing)));
        let last = taishi_record::Reader::new(Format::SFEN.write(&record).unwrap().as_bytes())
            .records()
            .next()
            .unwrap();
        assert_eq!(last.unwrap().rules(), Some(Rules::BareKing));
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
        assert_eq!(judged.move_count(), before.move_count() + usize::from(is_cut_short));
        if let Some(outcome) = judged.game(rules).outcome() {
            assert_eq!(judged.ending.as_ref().unwrap().winner, outcome.winner);
        }
        let mut again = judged.clone();
        assert!(!again.judge_again(rules) && again == judged);
        for format in [Format::KIF, Format::PGN] {
            let text = format.write(&judged).unwrap();
            let read = taishi_record::Reader::new(text.as_bytes()).records().next().unwrap();
            assert!(read.unwrap() == judged, "{text}");
        }
    }
    assert!(games_cut_short > 10);
}
