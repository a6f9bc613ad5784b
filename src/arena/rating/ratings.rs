//! Ratings for many players, fitted to all their games at once (Bradley-Terry).

use super::{ELO_PER_LOGIT, Z_95, finite};

/// Each player's Elo, with 0 as the mean, and half its 95% interval with the others held fixed.
///
/// `games(a, b)` gives the losses, draws and wins of `a` against `b`. Each two who met are credited
/// with one more draw, which keeps a perfect score finite.
pub(crate) fn fit_ratings(
    players: usize,
    games: impl Fn(usize, usize) -> [u64; 3],
) -> Vec<(f64, Option<f64>)> {
    // For each player: an opponent, the games between them, and the points won in those.
    let met: Vec<Vec<(usize, f64, f64)>> = (0..players)
        .map(|player| {
            let results =
                (0..players).map(|other| (other, games(player, other).map(|count| count as f64)));
            let played = results.filter(|(_, counts)| *counts != [0.0; 3]);
            played
                .map(|(other, [lost, drawn, won])| {
                    (other, lost + drawn + won + 1.0, won + drawn / 2.0 + 0.5)
                })
                .collect()
        })
        .collect();
    // The slope of the log-likelihood in one player's rating, and minus its curvature.
    let derivatives = |ratings: &[f64], player: usize| {
        met[player].iter().fold((0.0, 0.0), |(slope, curvature), &(other, games, points)| {
            let expected = 1.0 / (1.0 + f64::exp(ratings[other] - ratings[player]));
            (slope + points - games * expected, curvature + games * expected * (1.0 - expected))
        })
    };

    let mut ratings = vec![0.0; players];
    for _ in 0..10_000 {
        let mut largest_step: f64 = 0.0;
        for player in 0..players {
            let (slope, curvature) = derivatives(&ratings, player);
            let step = finite(slope / curvature).unwrap_or(0.0).clamp(-0.5, 0.5);
            ratings[player] += step;
            largest_step = largest_step.max(step.abs());
        }
        if largest_step < 1e-9 {
            break;
        }
    }
    let mean = ratings.iter().sum::<f64>() / players as f64;
    let error = |player| finite(ELO_PER_LOGIT * Z_95 / derivatives(&ratings, player).1.sqrt());
    (0..players).map(|player| (ELO_PER_LOGIT * (ratings[player] - mean), error(player))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_ratings_are_recovered() {
        let truth = [250.0, -50.0, -200.0];
        let wins =
            |a: usize, b: usize| (1e6 / (1.0 + 10_f64.powf((truth[b] - truth[a]) / 400.0))) as u64;
        let fitted =
            fit_ratings(3, |a, b| if a == b { [0; 3] } else { [wins(b, a), 0, wins(a, b)] });
        assert!(
            fitted.iter().zip(truth).all(|((elo, _), truth)| (elo - truth).abs() < 0.1),
            "{fitted:?}"
        );
    }
}
