//! The fit against simulated games between players of known strength.

use fastrand::Rng;

use super::*;
use crate::stats::elo;

fn pairing(players: [usize; 2], [wins, draws, losses]: [u64; 3]) -> Pairing {
    Pairing::of(players, Tally { wins, draws, losses, ..Tally::default() }).unwrap()
}

fn expected_score(elo_difference: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo_difference / 400.0))
}

/// Plays games in which equal players draw at this rate, and unequal ones less often.
fn simulate(
    players: [usize; 2],
    elos: &[f64],
    games: u64,
    draw_rate: f64,
    rng: &mut Rng,
) -> Pairing {
    let expected = expected_score(elos[players[0]] - elos[players[1]]);
    let draw_chance = 2.0 * draw_rate * expected.min(1.0 - expected);
    let mut results = [0; 3];
    for _ in 0..games {
        match rng.f64() {
            luck if luck < expected - draw_chance / 2.0 => results[0] += 1,
            luck if luck < expected + draw_chance / 2.0 => results[1] += 1,
            _ => results[2] += 1,
        }
    }
    pairing(players, results)
}

fn round_robin(count: usize) -> Vec<[usize; 2]> {
    (0..count).flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
}

fn chain(count: usize) -> Vec<[usize; 2]> {
    (1..count).map(|player| [player - 1, player]).collect()
}

#[test]
fn intervals_cover_the_true_ratings_about_nineteen_times_in_twenty() {
    let gauntlet = (1..6).map(|other| [0, other]).collect();
    let mut rng = Rng::with_seed(1);
    for (name, player_count, schedule, games, trials) in [
        ("match", 2, chain(2), 100, 1500),
        ("gauntlet", 6, gauntlet, 60, 400),
        ("chain", 10, chain(10), 60, 400),
        ("single round robin", 24, round_robin(24), 1, 80),
    ] {
        for draw_rate in [0.0, 0.6] {
            let mut rated = 0;
            let mut covered = 0;
            for _ in 0..trials {
                let elos: Vec<_> = (0..player_count).map(|_| 400.0 * rng.f64()).collect();
                let average = elos.iter().sum::<f64>() / player_count as f64;
                let play = |&players| simulate(players, &elos, games, draw_rate, &mut rng);
                let pairings: Vec<_> = schedule.iter().map(play).collect();
                let list = RatingList::fit(player_count, &pairings);
                for (player, elo) in elos.iter().enumerate() {
                    if let Ok(Rating { interval: Some([low, high]), .. }) = list.rating(player) {
                        rated += 1;
                        covered += u32::from((low..high).contains(&(elo - average)));
                    }
                }
            }
            let coverage = f64::from(covered) / f64::from(rated);
            println!("{name}, with {draw_rate} drawn: {coverage:.3}");
            assert!((0.93..0.97).contains(&coverage), "{name}, {draw_rate}: {coverage}");
        }
    }
}

/// The law of maximum likelihood, over sparse schedules with sweeps, upsets and counts of very different sizes.
#[test]
fn every_player_is_expected_to_score_what_it_scored_in_its_group() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let player_count = rng.usize(2..14);
        let mut pairings = Vec::new();
        for players in round_robin(player_count) {
            let results = [(); 3].map(|()| rng.choice([0, 0, 0, 1, 3, 40, 100_000]).unwrap());
            if results != [0; 3] && rng.usize(..player_count) < 3 {
                pairings.push(pairing(players, results));
            }
        }
        let list = RatingList::fit(player_count, &pairings);
        let mut surpluses = vec![0.0; player_count];
        for &Pairing { players: [first, second], games, score, .. } in &pairings {
            match (list.rating(first), list.rating(second)) {
                (Ok(one), Ok(other)) if one.group == other.group => {
                    let surplus = games as f64 * (score - expected_score(one.elo - other.elo));
                    surpluses[first] += surplus;
                    surpluses[second] -= surplus;
                    let [low, high] = one.interval.unwrap();
                    assert!(low < one.elo && one.elo < high, "{pairings:?}");
                }
                _ if list.rank(first) < list.rank(second) => assert!(score >= 1.0),
                _ => assert!(score <= 0.0),
            }
        }
        assert!(surpluses.iter().all(|surplus| surplus.abs() < 1e-5), "{pairings:?}");
    }
}

#[test]
fn a_group_that_is_too_large_for_intervals_still_has_the_gaps_that_its_scores_show() {
    let player_count = MOST_PLAYERS_WITH_INTERVALS + 1;
    // Player 0 meets most of the others, which keeps the test quick. The last hundred are a chain.
    let opponent = |player| if player + 100 < player_count { 0 } else { player - 1 };
    let pairings: Vec<_> =
        (1..player_count).map(|player| pairing([player, opponent(player)], [2, 2, 0])).collect();
    let list = RatingList::fit(player_count, &pairings);
    for Pairing { players, .. } in pairings {
        let [winner, loser] = players.map(|player| list.rating(player).unwrap());
        assert!((winner.elo - loser.elo - elo(0.75)).abs() < 1e-3 && winner.interval.is_none());
    }
    assert!(list.remarks().concat().contains("has no intervals"));
}

#[test]
fn players_that_no_scale_holds_are_named() {
    let sweep = |players| pairing(players, [3, 0, 0]);
    let even = |players| pairing(players, [0, 3, 0]);
    let pairings =
        [sweep([1, 2]), sweep([2, 3]), even([3, 4]), sweep([4, 5]), even([5, 6]), sweep([6, 7])];
    let list = RatingList::fit(8, &pairings);
    let reasons = [0, 1, 2, 7].map(|player| list.rating(player).unwrap_err());
    assert_eq!(
        reasons,
        [Unrated::NoOpponent, Unrated::WonAll, Unrated::OneSided, Unrated::LostAll]
    );
    assert_eq!([3, 4, 5, 6].map(|player| list.rating(player).unwrap().group), [1, 1, 2, 2]);
    assert_eq!([1, 2, 3, 4, 5, 6, 7, 0].map(|player| list.rank(player)), [0, 1, 2, 3, 4, 5, 6, 7]);
    // Three draws have no variance, yet they do not show that two players are equal.
    assert_eq!(list.text(5), "+0 (-131 to +131), group 2");
    assert!(list.remarks().concat().contains("2 groups that are not connected"));
}

#[test]
fn the_group_that_won_every_game_is_named() {
    // Players 2n and 2n + 1 draw with each other, and the first of them loses to a player of the next two.
    let ladder = |groups: usize| {
        let even = (0..groups).map(|group| pairing([2 * group, 2 * group + 1], [0, 1, 0]));
        let lost = (1..groups).map(|group| pairing([2 * group - 2, 2 * group], [0, 0, 1]));
        RatingList::fit(2 * groups, &even.chain(lost).collect::<Vec<_>>())
    };
    assert_eq!(ladder(2).rating(2).unwrap().group, 1);
    assert_eq!(ladder(2).remarks().last().unwrap(), "Group 1 won every game against group 2.");
    assert_eq!([12, 0].map(|player| ladder(7).rating(player).unwrap().group), [1, 7]);
    assert!(ladder(7).remarks().concat().contains("the lower number won every game"));
}
