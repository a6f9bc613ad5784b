//! How well a set of ratings is known, and which game would improve that most.

use super::{ELO_PER_LOGIT, Z_95};

/// What is known of a rating before any game, as the games between equals that would tell as much.
const PRIOR_GAMES: f64 = 0.1;

type Matrix = Vec<Vec<f64>>;

pub(crate) struct Uncertainty {
    /// In log-odds.
    ratings: Vec<f64>,
    /// The covariance of the ratings about their mean, if no game were drawn.
    covariance: Matrix,
}

impl Uncertainty {
    /// For `ratings` in Elo that rest on this many `games` between each two players.
    pub fn new(ratings: &[f64], games: impl Fn(usize, usize) -> u64) -> Self {
        let ratings: Vec<f64> = ratings.iter().map(|elo| elo / ELO_PER_LOGIT).collect();
        let count = ratings.len();
        let mut information = vec![vec![0.0; count]; count];
        for (player, row) in information.iter_mut().enumerate() {
            row[player] = PRIOR_GAMES / 4.0;
            for other in (0..count).filter(|&other| other != player) {
                let weight = games(player, other) as f64 * weight(&ratings, player, other);
                row[player] += weight;
                row[other] = -weight;
            }
        }
        // The prior alone speaks of the mean, which is fixed at zero instead.
        let of_the_mean = 4.0 / PRIOR_GAMES / count as f64;
        let mut covariance = inverse(information);
        covariance.iter_mut().flatten().for_each(|entry| *entry -= of_the_mean);
        Self { ratings, covariance }
    }

    /// How far a surprise of one point between `a` and `b` moves the rating of `player`.
    fn leverage(&self, player: usize, [a, b]: [usize; 2]) -> f64 {
        self.covariance[player][a] - self.covariance[player][b]
    }

    fn pairings(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let count = self.ratings.len();
        (0..count).flat_map(move |a| (a + 1..count).map(move |b| [a, b]))
    }

    /// Half the 95% interval of a rating, by how much the `results` (losses, draws and wins) have
    /// really varied. Each two who met are credited with a surprise of half a point as well.
    pub fn error(&self, player: usize, results: impl Fn(usize, usize) -> [u64; 3]) -> Option<f64> {
        let mut variance = 0.0;
        let mut has_played = false;
        for [a, b] in self.pairings().filter(|&[a, b]| results(a, b) != [0; 3]) {
            let expected = expected(&self.ratings, a, b);
            let outcomes = results(a, b).into_iter().zip([0.0, 0.5, 1.0]);
            let surprises =
                outcomes.map(|(games, points)| games as f64 * (points - expected).powi(2));
            variance += self.leverage(player, [a, b]).powi(2) * (surprises.sum::<f64>() + 0.25);
            has_played |= player == a || player == b;
        }
        has_played.then(|| ELO_PER_LOGIT * Z_95 * variance.sqrt())
    }

    /// The two players whose next game shrinks the variances most, the largest counting most.
    pub fn most_telling(&self, may_meet: impl Fn([usize; 2]) -> bool) -> Option<[usize; 2]> {
        let gain = |[a, b]: [usize; 2]| {
            let weight = weight(&self.ratings, a, b);
            let doubt = self.leverage(a, [a, b]) - self.leverage(b, [a, b]);
            let shrinkage = (0..self.ratings.len()).map(|player| {
                self.covariance[player][player] * self.leverage(player, [a, b]).powi(2)
            });
            shrinkage.sum::<f64>() * weight / (1.0 + weight * doubt)
        };
        let rated = self
            .pairings()
            .filter(|&pairing| may_meet(pairing))
            .map(|pairing| (gain(pairing), pairing));
        rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pairing)| pairing)
    }
}

fn expected(ratings: &[f64], player: usize, opponent: usize) -> f64 {
    1.0 / (1.0 + f64::exp(ratings[opponent] - ratings[player]))
}

/// The information in one game, which is greatest between equals.
fn weight(ratings: &[f64], player: usize, opponent: usize) -> f64 {
    expected(ratings, player, opponent) * expected(ratings, opponent, player)
}

/// Gauss-Jordan elimination in place. The matrix is positive definite, so it needs no pivoting.
fn inverse(mut matrix: Matrix) -> Matrix {
    for step in 0..matrix.len() {
        let pivot = std::mem::replace(&mut matrix[step][step], 1.0);
        matrix[step].iter_mut().for_each(|entry| *entry /= pivot);
        let pivot_row = matrix[step].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|&(index, _)| index != step) {
            let factor = std::mem::take(&mut row[step]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::{super::fit_ratings, *};

    #[test]
    fn the_intervals_hold_the_truth_nineteen_times_in_twenty() {
        let truth = [-150.0, -50.0, 50.0, 150.0];
        let mut rng = fastrand::Rng::with_seed(1);
        let mut misses = 0;
        for _ in 0..500 {
            // A chain, in which only neighbours meet. Each half of a point is won by itself.
            let mut results = [[[0; 3]; 4]; 4];
            for low in [0, 1, 2].repeat(200) {
                let halves = (0..2).filter(|_| rng.f64() < 0.36).count();
                results[low][low + 1][halves] += 1;
                results[low + 1][low][2 - halves] += 1;
            }
            let ratings: Vec<f64> =
                fit_ratings(4, |a, b| results[a][b]).iter().map(|r| r.0).collect();
            let uncertainty = Uncertainty::new(&ratings, |a, b| results[a][b].iter().sum());
            let error = uncertainty.error(0, |a, b| results[a][b]).unwrap();
            misses += u32::from((ratings[0] - truth[0]).abs() > error);
        }
        assert!((12..40).contains(&misses), "{misses}");
    }

    #[test]
    fn a_newcomer_meets_its_equal() {
        let games = |a: usize, b: usize| if a.max(b) == 3 { 2 } else { 300 };
        let uncertainty = Uncertainty::new(&[-400.0, 0.0, 400.0, 380.0], games);
        assert_eq!(uncertainty.most_telling(|_| true), Some([2, 3]));
    }
}
