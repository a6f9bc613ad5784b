//! Seeded tournaments between players whose ratings are known.

use fastrand::Rng;

use super::{
    Crosstable, ELO_PER_LOGIT, GameResult, Matchmaker, Ratings, expected_score, intervals::mean_of,
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Schedule {
    /// Pairs between players drawn at random.
    Random,
    /// The same, in single games.
    Singles,
    /// Pairs between each player and the next.
    Chain,
    /// Pairs between the first player and each of the others.
    Gauntlet,
    /// Pairs that a [`Matchmaker`] chooses.
    League,
}

#[derive(Clone, Copy, Debug)]
struct Tournament {
    players: usize,
    games_each: usize,
    /// The share of draws between equals.
    draws: f64,
    /// The Elo from the weakest that a player may be to the strongest.
    range: f64,
    /// The share of the openings that X wins, whoever plays, if the two are equal.
    lopsided: f64,
    schedule: Schedule,
}

impl Tournament {
    /// What X scores in half points. Over both colours a player gets just its `expected` share.
    fn play_game(&self, expected: f64, is_lopsided: bool, rng: &mut Rng) -> usize {
        let room = expected.min(1.0 - expected);
        let (expected, room) = if is_lopsided { (expected + room, 0.0) } else { (expected, room) };
        let draw = 2.0 * room * self.draws;
        let luck = rng.f64();
        usize::from(luck < expected - draw / 2.0) + usize::from(luck < expected + draw / 2.0)
    }

    /// The true ratings, and the games.
    fn play(&self, rng: &mut Rng) -> (Vec<f64>, Crosstable) {
        let count = self.players;
        let mut truth: Vec<f64> = (0..count).map(|_| self.range * rng.f64()).collect();
        if self.schedule == Schedule::Chain {
            truth.sort_by(f64::total_cmp);
        }
        let mut table = Crosstable::default();
        let mut matchmaker = None;
        let legs = if self.schedule == Schedule::Singles { 1 } else { 2 };
        for round in 0..count * self.games_each / 2 / legs {
            let [a, b] = match self.schedule {
                Schedule::Random | Schedule::Singles => {
                    let first = rng.usize(..count);
                    [first, (first + rng.usize(1..count)) % count]
                }
                Schedule::Chain => [round % (count - 1), round % (count - 1) + 1],
                Schedule::Gauntlet => [0, round % (count - 1) + 1],
                Schedule::League => {
                    matchmaker.take_if(|_| round % count.div_ceil(2) == 0);
                    let matchmaker = matchmaker.get_or_insert_with(|| self.matchmaker(&table));
                    let pairing = matchmaker.most_telling(|_| true).unwrap();
                    matchmaker.book(pairing);
                    pairing
                }
            };
            let is_lopsided = rng.f64() < self.lopsided;
            for [x, o] in [[a, b], [b, a]].into_iter().take(legs) {
                let expected = expected_score((truth[x] - truth[o]) / ELO_PER_LOGIT);
                table.add(GameResult {
                    players: [x, o],
                    half_points: self.play_game(expected, is_lopsided, rng),
                    round: Some(round as u64),
                    digest: table.games(),
                });
            }
        }
        (truth, table)
    }

    fn matchmaker(&self, table: &Crosstable) -> Matchmaker {
        let once = table.played().filter(|([a, b], _)| a < b);
        let games: Vec<_> = once.map(|(pairing, own)| (pairing, own.game_count())).collect();
        Matchmaker::new(&Ratings::fit(self.players, table, &[]), &games)
    }

    /// For each interval that is given, whether it holds the truth.
    fn trial(&self, rng: &mut Rng) -> Vec<Option<bool>> {
        let (truth, table) = self.play(rng);
        let Ratings(ratings) = Ratings::fit(self.players, &table, &[]);
        let holds = |player: usize| {
            let own = ratings[player];
            let is_anchor =
                |&other: &usize| ratings[other].is_anchor && ratings[other].group == own.group;
            let anchor: Vec<usize> = (0..self.players).filter(is_anchor).collect();
            Some((truth[player] - mean_of(&truth, &anchor) - own.elo).abs() <= own.error?)
        };
        (0..self.players).map(holds).collect()
    }

    /// The same for the first player's lead in a match of two.
    fn duel(&self, rng: &mut Rng) -> Vec<Option<bool>> {
        let (truth, table) = self.play(rng);
        let estimate = table.totals_of_first()[1].counts().estimate();
        let interval = estimate.elo.zip(estimate.elo_error);
        vec![interval.map(|(elo, error)| (truth[0] - truth[1] - elo).abs() <= error)]
    }
}

/// The percentage of some thousands of intervals that were given, and of those that held the truth.
fn coverage(trial: impl Fn(&mut Rng) -> Vec<Option<bool>>) -> [f64; 2] {
    let mut rng = Rng::with_seed(1);
    let all: Vec<_> = std::iter::repeat_with(|| trial(&mut rng)).flatten().take(2000).collect();
    let given = all.iter().flatten().count() as f64;
    let held = all.iter().filter(|&&holds| holds == Some(true)).count() as f64;
    [100.0 * given / all.len() as f64, 100.0 * held / given]
}

#[test]
fn intervals_hold_the_truth_nineteen_times_in_twenty() {
    use Schedule::*;
    for (schedule, players, games_each, draws, range, lopsided) in [
        (Random, 2, 20, 0.5, 400.0, 0.0),
        (Random, 2, 60, 0.9, 0.0, 0.0),
        (Random, 2, 400, 0.9, 60.0, 0.0),
        (Singles, 2, 40, 0.0, 400.0, 0.0),
        (Random, 3, 100, 0.8, 100.0, 0.0),
        (Random, 3, 100, 0.2, 200.0, 0.6),
        (Singles, 10, 20, 0.0, 400.0, 0.0),
        (Random, 10, 100, 0.3, 1200.0, 0.0),
        (Chain, 6, 40, 0.5, 1200.0, 0.0),
        (Gauntlet, 6, 100, 0.9, 60.0, 0.0),
        (Random, 100, 20, 0.0, 400.0, 0.0),
        (Random, 100, 100, 0.9, 0.0, 0.0),
        (League, 30, 20, 0.2, 0.0, 0.0),
        (League, 30, 60, 0.5, 1200.0, 0.0),
        (League, 100, 20, 0.2, 0.0, 0.0),
    ] {
        let tournament = Tournament { players, games_each, draws, range, lopsided, schedule };
        let of_ratings = coverage(|rng| tournament.trial(rng));
        let of_leads = (players == 2).then(|| coverage(|rng| tournament.duel(rng)));
        for [given, held] in [of_ratings].into_iter().chain(of_leads) {
            println!("{held:.1}% hold, of the {given:.0}% that are given: {tournament:?}");
            assert!(given > 55.0 && (93.0..=98.0).contains(&held));
        }
    }
}

#[test]
fn intervals_are_withheld_where_there_is_too_little_to_go_on() {
    for (players, games_each, draws) in [(2, 10, 0.0), (30, 6, 0.0), (3, 100, 1.0)] {
        let schedule = Schedule::Random;
        let tournament =
            Tournament { players, games_each, draws, range: 0.0, lopsided: 0.0, schedule };
        assert_eq!(coverage(|rng| tournament.trial(rng))[0], 0.0);
    }
}

/// A crosstable in which the first of each pairing has so many wins and losses.
fn crosstable(pairings: &[([usize; 2], usize, usize)]) -> Crosstable {
    let mut table = Crosstable::default();
    for &(players, wins, losses) in pairings {
        for half_points in [vec![2; wins], vec![0; losses]].concat() {
            table.add(GameResult { players, half_points, round: None, digest: table.games() });
        }
    }
    table
}

#[test]
fn groups_are_rated_apart_and_a_clean_sweep_has_no_interval() {
    let table = crosstable(&[([0, 2], 3000, 1000), ([4, 0], 50, 0), ([1, 3], 1000, 1000)]);
    let Ratings(ratings) = Ratings::fit(6, &table, &[]);
    assert!(ratings.iter().map(|own| own.group).eq([0, 1, 0, 1, 0, 2]));
    assert!(
        ratings.iter().map(|own| own.error.is_some()).eq([true, true, true, true, false, false])
    );
    // Odds of 3 to 1 are 191 Elo.
    assert!(
        [0, 2].map(|player| ratings[player].elo.round()) == [95.0, -95.0] && ratings[4].elo > 600.0
    );
    assert_eq!(Ratings::fit(6, &table, &[2]).0[0].elo.round(), 191.0);
}

#[test]
fn groups_are_joined_first_and_then_a_newcomer_meets_its_equal() {
    let known = [([1, 0], 2700, 300), ([2, 1], 2700, 300), ([3, 2], 15, 15), ([3, 1], 27, 3)];
    let choose = |players| {
        let games = known.map(|(pairing, wins, losses)| (pairing, (wins + losses) as u64));
        let ratings = Ratings::fit(players, &crosstable(&known), &[]);
        Matchmaker::new(&ratings, &games).most_telling(|_| true).unwrap()
    };
    assert_eq!((choose(4), choose(5)[1]), ([2, 3], 4));
}

#[test]
fn a_player_that_loses_every_game_does_not_get_them_all() {
    let known = [([1, 0], 16, 0), ([2, 0], 16, 0), ([1, 2], 2, 2)];
    let games = known.map(|(pairing, wins, losses)| (pairing, (wins + losses) as u64));
    let matchmaker = Matchmaker::new(&Ratings::fit(3, &crosstable(&known), &[]), &games);
    assert_eq!(matchmaker.most_telling(|_| true), Some([1, 2]));
}
