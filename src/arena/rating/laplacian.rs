//! The linear algebra of ratings, whose information matrix is the Laplacian of who met whom.

/// A weighted graph's Laplacian, plus a diagonal that makes it positive definite.
pub(super) struct Laplacian {
    pub diagonal: Vec<f64>,
    pub edges: Vec<([usize; 2], f64)>,
}

impl Laplacian {
    /// For a connected graph. Tying down one player changes no difference between two.
    pub fn grounded(players: usize, edges: Vec<([usize; 2], f64)>) -> Self {
        let mut diagonal = vec![0.0; players];
        diagonal[0] = 1.0;
        Self { diagonal, edges }
    }

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product: Vec<f64> = self.diagonal.iter().zip(vector).map(|(a, b)| a * b).collect();
        for &([a, b], weight) in &self.edges {
            let flow = weight * (vector[a] - vector[b]);
            product[a] += flow;
            product[b] -= flow;
        }
        product
    }

    fn whole_diagonal(&self) -> Vec<f64> {
        let mut diagonal = self.diagonal.clone();
        for &([a, b], weight) in &self.edges {
            diagonal[a] += weight;
            diagonal[b] += weight;
        }
        diagonal
    }

    /// The vector that this maps to `target`, by conjugate gradients scaled by the diagonal.
    pub fn solve(&self, target: Vec<f64>) -> Vec<f64> {
        const TOLERANCE: f64 = 1e-12;
        let diagonal = self.whole_diagonal();
        let scale = |vector: &[f64]| vector.iter().zip(&diagonal).map(|(a, b)| a / b).collect();
        let mut solution = vec![0.0; target.len()];
        let mut residual = target;
        let mut direction: Vec<f64> = scale(&residual);
        let mut error = dot(&residual, &direction);
        let enough = TOLERANCE * error;
        for _ in 0..4 * solution.len() {
            if error <= enough {
                break;
            }
            let image = self.times(&direction);
            let length = error / dot(&direction, &image);
            add_multiple(&mut solution, length, &direction);
            add_multiple(&mut residual, -length, &image);
            let mut next: Vec<f64> = scale(&residual);
            let next_error = dot(&residual, &next);
            add_multiple(&mut next, next_error / error, &direction);
            direction = next;
            error = next_error;
        }
        solution
    }

    /// By the sweep operator, on the lower triangle.
    pub fn inverse(&self) -> Covariance {
        let size = self.diagonal.len();
        let mut rows = vec![vec![0.0; size]; size];
        for (player, entry) in self.whole_diagonal().into_iter().enumerate() {
            rows[player][player] = entry;
        }
        for &([a, b], weight) in &self.edges {
            rows[a.max(b)][a.min(b)] -= weight;
        }
        for step in 0..size {
            let column: Vec<f64> = (0..size).map(|at| rows[at.max(step)][at.min(step)]).collect();
            let pivot = column[step];
            for (at, row) in rows.iter_mut().enumerate().filter(|&(at, _)| column[at] != 0.0) {
                add_multiple(&mut row[..=at], -column[at] / pivot, &column);
            }
            for (at, entry) in column.iter().enumerate() {
                rows[at.max(step)][at.min(step)] = entry / pivot;
            }
            rows[step][step] = -1.0 / pivot;
        }
        // Sweeping every pivot leaves minus the inverse.
        for (a, b) in (0..size).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            rows[a][b] = -rows[a][b];
            rows[b][a] = rows[a][b];
        }
        Covariance { rows }
    }
}

/// The inverse of a [`Laplacian`]: the covariance of ratings, if no game were drawn.
pub(super) struct Covariance {
    pub rows: Vec<Vec<f64>>,
}

impl Covariance {
    /// The variance of the difference between two ratings.
    pub fn of_gap(&self, [a, b]: [usize; 2]) -> f64 {
        self.rows[a][a] + self.rows[b][b] - 2.0 * self.rows[a][b]
    }

    /// How far each rating moves when `a` takes one point more from `b`.
    pub fn influence(&self, [a, b]: [usize; 2]) -> Vec<f64> {
        self.rows[a].iter().zip(&self.rows[b]).map(|(of_a, of_b)| of_a - of_b).collect()
    }

    /// Allows for one more edge, by the Sherman-Morrison formula.
    pub fn add_edge(&mut self, players: [usize; 2], weight: f64) {
        let influence = self.influence(players);
        let factor = weight / (1.0 + weight * self.of_gap(players));
        for (row, own) in self.rows.iter_mut().zip(&influence) {
            add_multiple(row, -factor * own, &influence);
        }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(super) fn add_multiple(sum: &mut [f64], factor: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, entry)| *sum += factor * entry);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_have_the_variances_of_resistors_in_series_and_in_parallel() {
        let chain = Laplacian::grounded(4, vec![([0, 1], 1.0), ([2, 1], 0.5), ([2, 3], 0.25)]);
        let mut covariance = chain.inverse();
        let voltages = chain.solve(vec![0.0, 1.0, 0.0, -1.0]);
        assert!((covariance.of_gap([1, 3]) - 6.0).abs() < 1e-9);
        assert!((voltages[1] - voltages[3] - 6.0).abs() < 1e-6);
        covariance.add_edge([1, 3], 1.0 / 3.0);
        assert!((covariance.of_gap([1, 3]) - 2.0).abs() < 1e-9);
    }
}
