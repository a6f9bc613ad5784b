//! The training loop's state: one step at a time, on every thread of the current rayon pool.

use std::{io, path::Path};

use fastrand::Rng;
use rayon::prelude::*;

use super::{
    dataset::Dataset,
    encoder::Encoder,
    optimiser::Optimiser,
    pass::{CHUNK, Model, Pass},
    sample::{Images, Sample},
    weights::{self, Weights, add_rows},
};
use crate::{
    envelope::{Envelope, EnvelopeError},
    eval::{
        DrawModel, Network,
        layout::{EMBEDDING, HEADS, PARAMETERS},
        pattern::PATTERNS,
    },
};

const CHECKPOINT: Envelope =
    Envelope { kind: "checkpoint", magic: b"NINEFOLDCKPT", version: 1, size: 12 + 12 * PARAMETERS };

#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pub steps: u64,
    pub batch: usize,
    /// The highest learning rate.
    pub rate: f32,
    pub seed: u64,
}

impl Schedule {
    /// A short warm-up, and then a straight line down to zero.
    fn rate_at(&self, step: u64) -> f32 {
        self.rate * ((step + 1) as f32 / 50.0).min(1.0 - step as f32 / self.steps as f32)
    }
}

/// One thread's share of a step.
struct Part {
    pass: Pass,
    gradient: Vec<f32>,
    d_embeddings: Vec<f32>,
}

pub(crate) struct Trainer {
    data: Dataset,
    schedule: Schedule,
    optimiser: Optimiser,
    draws: [DrawModel; 2],
    encoder: Encoder,
    images: Images,
    parts: Vec<Part>,
}

impl Trainer {
    /// Starts from `network`, or from random weights.
    pub fn new(data: Dataset, schedule: Schedule, network: Option<&Network>) -> Self {
        let part = |_| Part {
            pass: Pass::default(),
            gradient: vec![0.0; PARAMETERS],
            d_embeddings: vec![0.0; PATTERNS * EMBEDDING],
        };
        let random = || weights::initial(&mut Rng::with_seed(schedule.seed));
        Self {
            data,
            schedule,
            optimiser: Optimiser::new(network.map_or_else(random, Network::to_floats)),
            draws: network
                .map_or([DrawModel { margin: 0.5, slope: 1.0 }; 2], |network| network.draws),
            encoder: Encoder::new(),
            images: Images::new(),
            parts: (0..rayon::current_num_threads()).map(part).collect(),
        }
    }

    pub const fn steps_done(&self) -> u64 {
        self.optimiser.steps
    }

    /// Learns from one batch, and returns its loss.
    pub fn step(&mut self) -> f64 {
        let chunks = self.draw_batch();
        let loss = self.find_gradient(&chunks) / self.schedule.batch as f64;
        self.optimiser.step(&self.parts[0].gradient, self.schedule.rate_at(self.optimiser.steps));
        loss
    }

    /// Random samples under random symmetries, in chunks that each belong to one head.
    fn draw_batch(&self) -> Vec<(usize, Vec<Sample>)> {
        let (pools, batch) = (&self.data.training, self.schedule.batch);
        let draw = |start: usize| {
            let mut rng =
                Rng::with_seed(self.schedule.seed ^ self.optimiser.steps << 32 ^ start as u64)
                    .fork();
            // The batch is shared as the data is, and a chunk across the border goes either way.
            let places = start..batch.min(start + CHUNK);
            let head = usize::from(
                rng.usize(places.clone()) as u128 * self.data.len() as u128
                    >= batch as u128 * pools[0].samples.len() as u128,
            );
            let pool = &pools[head].samples;
            let picks: Vec<Sample> = places.map(|_| pool[rng.usize(..pool.len())]).collect();
            let mut samples: Vec<Sample> =
                picks.iter().map(|pick| self.images.transformed(pick, rng.usize(..8))).collect();
            samples.sort_by_key(|sample| sample.target);
            (head, samples)
        };
        (0..batch).into_par_iter().step_by(CHUNK).map(draw).collect()
    }

    /// Leaves the gradient of the summed loss in the first part, and returns that loss.
    fn find_gradient(&mut self, chunks: &[(usize, Vec<Sample>)]) -> f64 {
        let weights = &Weights::new(&self.optimiser.parameters);
        self.encoder.forward(weights.values);
        let model = &Model { weights, embeddings: &self.encoder.embeddings, images: &self.images };
        let count = self.parts.len();
        let run = |(index, part): (usize, &mut Part)| {
            part.gradient.fill(0.0);
            part.d_embeddings.fill(0.0);
            let losses = chunks.iter().skip(index).step_by(count).map(|(head, samples)| {
                let loss = part.pass.forward(model, HEADS[*head], samples);
                part.pass.backward(
                    model,
                    HEADS[*head],
                    samples,
                    &mut part.gradient,
                    &mut part.d_embeddings,
                );
                loss
            });
            losses.sum::<f64>()
        };
        let loss = self.parts.par_iter_mut().enumerate().map(run).sum();

        let mut d_embeddings = std::mem::take(&mut self.parts[0].d_embeddings);
        self.parts[1..].iter().for_each(|part| add_rows(&part.d_embeddings, &mut d_embeddings));
        self.parts.par_iter_mut().enumerate().for_each(|(index, part)| {
            self.encoder.backward(weights, &d_embeddings, (index, count), &mut part.gradient);
        });
        let (first, others) = self.parts.split_at_mut(1);
        others.iter().for_each(|part| add_rows(&part.gradient, &mut first[0].gradient));
        first[0].d_embeddings = d_embeddings;
        loss
    }

    /// The mean loss on the games that are not trained on, if there are any.
    pub fn held_out_loss(&mut self) -> Option<f64> {
        let weights = &Weights::new(&self.optimiser.parameters);
        self.encoder.forward(weights.values);
        let model = &Model { weights, embeddings: &self.encoder.embeddings, images: &self.images };
        let losses = self.data.held_out.iter().zip(HEADS).map(|(samples, head)| {
            samples
                .par_chunks(CHUNK)
                .map_init(Pass::default, |pass, chunk| pass.forward(model, head, chunk))
                .sum::<f64>()
        });
        let count: usize = self.data.held_out.iter().map(Vec::len).sum();
        (count > 0).then(|| losses.sum::<f64>() / count as f64)
    }

    /// The network so far, quantised, with its chances fitted to the games' results.
    pub fn network(&self) -> Network {
        Network::quantise(
            &self.optimiser.parameters,
            [0, 1].map(|head| self.data.results[head].fit(self.draws[head])),
        )
    }

    /// Tells this run from one with other data or another schedule.
    fn fingerprint(&self) -> [u8; 4] {
        let Schedule { steps, batch, rate, seed } = self.schedule;
        let points: u64 = self
            .data
            .training
            .iter()
            .flat_map(|pool| &pool.samples)
            .map(|s| u64::from(s.points().to_bits()))
            .sum();
        let facts = [steps, batch as u64, rate.to_bits().into(), seed, self.data.offered(), points];
        crc32fast::hash(facts.map(u64::to_le_bytes).as_flattened()).to_le_bytes()
    }

    pub fn save_checkpoint(&self, path: &Path) -> io::Result<()> {
        let Optimiser { parameters, momentum, variance, steps } = &self.optimiser;
        let numbers = [parameters, momentum, variance]
            .into_iter()
            .flatten()
            .flat_map(|number| number.to_le_bytes());
        let body: Vec<u8> =
            self.fingerprint().into_iter().chain(steps.to_le_bytes()).chain(numbers).collect();
        CHECKPOINT.write(path, &body)
    }

    /// Goes on from a checkpoint. False, and nothing changes, if it belongs to another run.
    pub fn resume(&mut self, path: &Path) -> Result<bool, EnvelopeError> {
        let body = CHECKPOINT.read(path)?;
        let (words, _) = body.as_chunks::<4>();
        if words[0] != self.fingerprint() {
            return Ok(false);
        }
        let [parameters, momentum, variance] = [0, 1, 2].map(|index| {
            words[3 + index * PARAMETERS..][..PARAMETERS]
                .iter()
                .copied()
                .map(f32::from_le_bytes)
                .collect()
        });
        self.optimiser = Optimiser {
            parameters,
            momentum,
            variance,
            steps: u64::from_le_bytes(bytemuck::cast([words[1], words[2]])),
        };
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Position,
        eval::{Evaluator, SCALE, expected_points, layout, sigmoid},
    };

    fn random_positions(head: usize, rng: &mut Rng) -> Vec<Position> {
        let start = Position::new(layout::RULE_SETS[head]);
        std::iter::successors(Some(start), |position| {
            Some(position.after(position.random_move(rng)?))
        })
        .take(40)
        .collect()
    }

    fn trainer(network: Option<&Network>) -> Trainer {
        Trainer::new(
            Dataset::new(1, 0.0),
            Schedule { steps: 1, batch: 1, rate: 0.0, seed: 3 },
            network,
        )
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (mut trainer, mut rng) = (trainer(None), Rng::with_seed(5));
        let chunks = [0, 1].map(|head| {
            (
                head,
                random_positions(head, &mut rng)
                    .iter()
                    .map(|p| Sample::new(p, rng.f32()))
                    .collect(),
            )
        });
        trainer.find_gradient(&chunks);
        let (gradient, origin) =
            (trainer.parts[0].gradient.clone(), trainer.optimiser.parameters.clone());

        // Along each tensor's own gradient, the slope of the loss must be that gradient's length.
        // A random part is added, so that a gradient that is wrongly zero shows as well.
        for tensor in layout::tensors() {
            let length = |values: &[f32]| values.iter().map(|v| v * v).sum::<f32>().sqrt();
            let own = tensor.of(&gradient);
            let noise: Vec<f32> = own.iter().map(|_| rng.f32() - 0.5).collect();
            let (own_length, noise_length) = (length(own), 2.0 * length(&noise));
            let direction: Vec<f32> =
                own.iter().zip(&noise).map(|(g, n)| g / own_length + n / noise_length).collect();
            let [above, below] = [1e-3, -1e-3].map(|step| {
                trainer.optimiser.parameters.clone_from(&origin);
                tensor
                    .of_mut(&mut trainer.optimiser.parameters)
                    .iter_mut()
                    .zip(&direction)
                    .for_each(|(p, d)| *p += step * d);
                trainer.find_gradient(&chunks)
            });
            let slope = ((above - below) / 2e-3) as f32;
            let expected: f32 = own.iter().zip(&direction).map(|(g, d)| g * d).sum();
            assert!(
                (slope - expected).abs() < 0.03 * own_length,
                "{tensor:?}: {slope} against {expected}"
            );
        }
    }

    #[test]
    fn the_quantised_network_is_close_to_the_float_one() {
        let network = Network::embedded();
        let (mut trainer, mut rng) = (trainer(Some(&network)), Rng::with_seed(6));
        let evaluator = Evaluator::shared(&network).unwrap();
        let mut errors = Vec::new();
        for head in [0, 1].repeat(4) {
            let positions = random_positions(head, &mut rng);
            trainer
                .find_gradient(&[(head, positions.iter().map(|p| Sample::new(p, 0.5)).collect())]);
            for (position, &float) in positions.iter().zip(&trainer.parts[0].pass.outputs) {
                let score = evaluator.evaluate(&evaluator.accumulate(position), position);
                assert!((expected_points(score) - sigmoid(float)).abs() < 0.03, "{position}");
                errors.push((score as f32 - float * SCALE).abs());
            }
        }
        assert!(errors.iter().sum::<f32>() / (errors.len() as f32) < 6.0);
    }
}
