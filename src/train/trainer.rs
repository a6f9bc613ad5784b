//! The training loop's state: one step at a time, on every thread of the current rayon pool.

use fastrand::Rng;
use rayon::prelude::*;

use super::{
    dataset::Dataset,
    encoder::{self, Encoder},
    optimiser::Optimiser,
    pass::{CHUNK, Gradient, Inputs, Pass},
    sample::{Images, Sample},
    weights::{self, Weights, add_rows},
};
use crate::{
    eval::{
        DrawModel, Network,
        layout::{Layout, Shape},
        pattern::PATTERNS,
    },
    files::FileError,
};

const WARM_UP_STEPS: f32 = 50.0;
/// While a slice of the data is in memory, each of its samples is drawn about this often at most.
const DRAWS_IN_A_VISIT: u64 = 2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pub steps: u64,
    pub batch: usize,
    /// The highest learning rate.
    pub rate: f32,
    pub seed: u64,
}

impl Schedule {
    pub const BATCH: usize = 8192;

    /// A short warm-up, and then a straight line down to zero.
    fn rate_at(&self, step: u64) -> f32 {
        self.rate * ((step + 1) as f32 / WARM_UP_STEPS).min(1.0 - step as f32 / self.steps as f32)
    }
}

/// Some samples that belong to one head.
struct Chunk {
    head: usize,
    samples: Vec<Sample>,
}

/// One thread's share of a step.
struct Part {
    pass: Pass,
    gradient: Gradient,
}

pub(super) struct Trainer {
    pub data: Dataset,
    pub optimiser: Optimiser,
    schedule: Schedule,
    draws: [DrawModel; 2],
    encoder: Encoder,
    images: Images,
    parts: Vec<Part>,
}

impl Trainer {
    /// Starts from `network`, which may be narrower than `shape`, or from random weights.
    pub fn new(data: Dataset, schedule: Schedule, shape: Shape, network: Option<&Network>) -> Self {
        let layout = Layout::new(shape);
        let mut parameters = weights::random(&layout, &mut Rng::with_seed(schedule.seed));
        if let Some(network) = network {
            weights::transplant(network, &layout, &mut parameters);
        }
        let part = |_| Part {
            pass: Pass::default(),
            gradient: Gradient {
                parameters: vec![0.0; layout.size],
                embeddings: vec![0.0; PATTERNS * shape.embedding],
            },
        };
        Self {
            data,
            optimiser: Optimiser::new(layout, parameters),
            schedule,
            draws: network.map_or([DrawModel::UNTRAINED; 2], |network| network.draws),
            encoder: Encoder::new(shape),
            images: Images::new(),
            parts: (0..rayon::current_num_threads()).map(part).collect(),
        }
    }

    pub const fn steps_done(&self) -> u64 {
        self.optimiser.steps
    }

    /// Learns from one batch, and returns its loss.
    pub fn step(&mut self) -> Result<f64, FileError> {
        self.data.load(self.due_slice())?;
        let batch = self.draw_batch();
        let loss = self.find_gradient(&batch);
        let rate = self.schedule.rate_at(self.steps_done());
        self.optimiser.step(&self.parts[0].gradient.parameters, rate);
        Ok(loss / self.schedule.batch as f64)
    }

    /// The slice of the data for this step. The run is a whole number of passes over the slices,
    /// and each visit to one lasts as many steps as the next.
    fn due_slice(&self) -> u64 {
        let draws = self.schedule.steps.saturating_mul(self.schedule.batch as u64);
        let passes = draws.div_ceil(DRAWS_IN_A_VISIT * self.data.total);
        let visits = u128::from(passes) * u128::from(self.data.slices);
        let visit = visits * u128::from(self.steps_done()) / u128::from(self.schedule.steps);
        (visit % u128::from(self.data.slices)) as u64
    }

    fn draw_batch(&self) -> Vec<Chunk> {
        let starts = (0..self.schedule.batch).into_par_iter().step_by(CHUNK);
        starts.map(|start| self.draw_chunk(start)).collect()
    }

    /// Random samples under random symmetries, for the places in the batch from `start` on.
    fn draw_chunk(&self, start: usize) -> Chunk {
        let Schedule { batch, seed, .. } = self.schedule;
        let mut rng = Rng::with_seed(seed ^ self.steps_done() << 32 ^ start as u64).fork();
        let places = start..batch.min(start + CHUNK);

        // The batch is shared as the data is, and a chunk across the border goes either way.
        let [first, second] = self.data.training.each_ref().map(|samples| samples.len() as u128);
        let place = rng.usize(places.clone()) as u128;
        let head = usize::from(place * (first + second) >= batch as u128 * first);

        let pool = &self.data.training[head];
        let pick = || Some(pool[rng.usize(..pool.len())]).filter(|pick| pick.is_accepted(&mut rng));
        let picks: Vec<Sample> =
            std::iter::repeat_with(pick).flatten().take(places.len()).collect();
        let turned = picks.iter().map(|pick| self.images.transformed(pick, rng.usize(..8)));
        let mut samples: Vec<Sample> = turned.collect();
        samples.sort_by_key(|sample| sample.destination);
        Chunk { head, samples }
    }

    /// Leaves the gradient of the summed loss in the first part, and returns that loss.
    fn find_gradient(&mut self, batch: &[Chunk]) -> f64 {
        let Self { optimiser, encoder, images, parts, .. } = self;
        let weights = &Weights::new(&optimiser.layout, &optimiser.parameters);
        let threads = parts.len();

        // 1. Forward through the encoder, once for every pattern.
        encoder.forward(weights);

        // 2. Forward and back through the rest, with the chunks shared among the threads.
        let run = |(thread, part): (usize, &mut Part)| {
            part.gradient.parameters.fill(0.0);
            part.gradient.embeddings.fill(0.0);
            let mut loss = 0.0;
            for Chunk { head, samples } in batch.iter().skip(thread).step_by(threads) {
                let head = weights.layout.heads[*head];
                let inputs =
                    Inputs { weights, embeddings: &encoder.embeddings, images, head, samples };
                loss += part.pass.forward(&inputs);
                part.pass.backward(&inputs, &mut part.gradient);
            }
            loss
        };
        let loss = parts.par_iter_mut().enumerate().map(run).sum();

        // 3. Back through the encoder, with the patterns shared among the threads.
        add_to_first(parts, |gradient| &mut gradient.embeddings);
        let d_embeddings = std::mem::take(&mut parts[0].gradient.embeddings);
        parts.par_iter_mut().enumerate().for_each(|(thread, part)| {
            let chunks = (thread..encoder::CHUNKS).step_by(threads);
            encoder.backward(weights, &d_embeddings, chunks, &mut part.gradient.parameters);
        });
        parts[0].gradient.embeddings = d_embeddings;
        add_to_first(parts, |gradient| &mut gradient.parameters);
        loss
    }

    /// The mean loss on the games that are not trained on, if there are any.
    pub fn held_out_loss(&mut self) -> Option<f64> {
        let Self { data, optimiser, encoder, images, .. } = self;
        let weights = &Weights::new(&optimiser.layout, &optimiser.parameters);
        encoder.forward(weights);
        let mut loss = 0.0;
        for (samples, head) in data.held_out.iter().zip(weights.layout.heads) {
            let loss_of = |pass: &mut Pass, samples| {
                pass.forward(&Inputs {
                    weights,
                    embeddings: &encoder.embeddings,
                    images,
                    head,
                    samples,
                })
            };
            loss += samples.par_chunks(CHUNK).map_init(Pass::default, loss_of).sum::<f64>();
        }
        let count: usize = data.held_out.iter().map(Vec::len).sum();
        (count > 0).then(|| loss / count as f64)
    }

    /// The network so far, quantised, with its chances fitted to the games' results.
    pub fn network(&self) -> Network {
        let draws = [0, 1].map(|head| self.data.observations[head].fit(self.draws[head]));
        Network::quantise(self.optimiser.layout.shape, &self.optimiser.parameters, draws)
    }

    /// Tells this run from one with other data or another schedule.
    pub fn fingerprint(&self) -> u32 {
        let Schedule { steps, batch, rate, seed } = self.schedule;
        let facts =
            [steps, batch as u64, rate.to_bits().into(), seed, self.data.total, self.data.checksum];
        crc32fast::hash(facts.map(u64::to_le_bytes).as_flattened())
    }
}

/// Adds one of the sums of each part's gradient to that of the first part.
fn add_to_first(parts: &mut [Part], sums: fn(&mut Gradient) -> &mut Vec<f32>) {
    let (first, others) = parts.split_at_mut(1);
    for other in others {
        add_rows(sums(&mut other.gradient), sums(&mut first[0].gradient));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        eval::{Evaluator, SCALE, expected_points, layout::RULE_SETS, sigmoid},
        game::Position,
    };

    const WIDER: Shape = Shape { encoder: 1008, embedding: 48 };

    fn random_positions(head: usize, rng: &mut Rng) -> Vec<Position> {
        let next = |position: &Position| Some(position.after(position.random_move(rng)?));
        std::iter::successors(Some(Position::new(RULE_SETS[head])), next).take(40).collect()
    }

    fn chunk(head: usize, positions: &[Position], rng: &mut Rng) -> Chunk {
        Chunk { head, samples: positions.iter().map(|p| Sample::new(p, rng.f32())).collect() }
    }

    fn trainer(shape: Shape, network: Option<&Network>) -> Trainer {
        let schedule = Schedule { steps: 1, batch: 1, rate: 0.0, seed: 3 };
        Trainer::new(Dataset::default(), schedule, shape, network)
    }

    fn length(values: &[f32]) -> f32 {
        values.iter().map(|value| value * value).sum::<f32>().sqrt()
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let mut trainer = trainer(Shape::FIRST, None);
        let mut rng = Rng::with_seed(5);
        let batch = [0, 1].map(|head| chunk(head, &random_positions(head, &mut rng), &mut rng));
        trainer.find_gradient(&batch);
        let gradient = trainer.parts[0].gradient.parameters.clone();
        let origin = trainer.optimiser.parameters.clone();

        // Along each tensor's own gradient, the slope of the loss must be that gradient's length.
        // A random part is added, so that a gradient that is wrongly zero shows as well.
        for tensor in trainer.optimiser.layout.tensors() {
            let own = tensor.of(&gradient);
            let noise: Vec<f32> = own.iter().map(|_| rng.f32() - 0.5).collect();
            let own_length = length(own);
            let noise_length = 2.0 * length(&noise);
            let direction: Vec<f32> =
                own.iter().zip(&noise).map(|(g, n)| g / own_length + n / noise_length).collect();
            let [above, below] = [1e-3, -1e-3].map(|step| {
                trainer.optimiser.parameters.clone_from(&origin);
                let parameters = tensor.of_mut(&mut trainer.optimiser.parameters);
                parameters.iter_mut().zip(&direction).for_each(|(p, d)| *p += step * d);
                trainer.find_gradient(&batch)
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
        let mut trainer = trainer(network.shape, Some(&network));
        let mut rng = Rng::with_seed(6);
        let evaluator = Evaluator::shared(&network).unwrap();
        let mut errors = Vec::new();
        for head in [0, 1].repeat(4) {
            let positions = random_positions(head, &mut rng);
            trainer.find_gradient(&[chunk(head, &positions, &mut Rng::with_seed(0))]);
            for (position, &float) in positions.iter().zip(trainer.parts[0].pass.outputs()) {
                let score = evaluator.evaluate_afresh(position);
                assert!((expected_points(score) - sigmoid(float)).abs() < 0.03, "{position}");
                errors.push((score as f32 - float * SCALE).abs());
            }
        }
        assert!(errors.iter().sum::<f32>() / (errors.len() as f32) < 6.0);
    }

    #[test]
    fn a_widened_network_gives_the_same_scores_from_its_file() {
        let narrow = Network::embedded();
        let wide =
            Network::from_bytes(&trainer(WIDER, Some(&narrow)).network().to_bytes()).unwrap();
        assert_eq!(wide.shape, WIDER);
        let [narrow, wide] = [narrow, wide].map(|network| Evaluator::shared(&network).unwrap());
        for position in random_positions(1, &mut Rng::with_seed(8)) {
            assert_eq!(wide.evaluate_afresh(&position), narrow.evaluate_afresh(&position));
        }
    }
}
