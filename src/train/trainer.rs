//! The training loop's state: one step at a time, on every thread of the current rayon pool.

use bytemuck::Zeroable;
use fastrand::Rng;
use rayon::prelude::*;

use super::{
    dataset::Dataset,
    encoder::{self, Encoder},
    optimiser::Optimiser,
    pass::{Inputs, Pass},
    range, rounding,
    rows::{Rows, Sums},
    sample::{Batch, Chunk, Images, Sample},
    weights::{self, Weights, add_rows},
};
use crate::{
    eval::{
        Network, WdlModel,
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
        self.rate * ((step + 1) as f32 / WARM_UP_STEPS).min(self.share_left(step))
    }

    fn share_left(&self, step: u64) -> f32 {
        1.0 - step as f32 / self.steps as f32
    }
}

/// One thread's share of a step.
struct Part {
    pass: Pass,
    gradient: Vec<f32>,
    d_embeddings: Vec<f32>,
}

pub(super) struct Trainer {
    pub data: Dataset,
    pub optimiser: Optimiser,
    schedule: Schedule,
    draws: [WdlModel; 2],
    encoder: Encoder,
    rows: Rows,
    images: Images,
    /// The gradient at each place in the batch.
    d_sums: Vec<Sums>,
    parts: Vec<Part>,
}

impl Trainer {
    /// Starts from `network`, which may be smaller than `shape`, or from random weights.
    pub fn new(data: Dataset, schedule: Schedule, shape: Shape, network: Option<&Network>) -> Self {
        let layout = Layout::new(shape);
        let mut parameters = weights::random(&layout, &mut Rng::with_seed(schedule.seed));
        if let Some(network) = network {
            weights::transplant(network, &layout, &mut parameters);
        }
        let part = |_| Part {
            pass: Pass::default(),
            gradient: vec![0.0; layout.size],
            d_embeddings: vec![0.0; PATTERNS * shape.embedding],
        };
        Self {
            data,
            schedule,
            draws: network.map_or([WdlModel::UNTRAINED; 2], |network| network.draws),
            encoder: Encoder::new(shape),
            rows: Rows::default(),
            images: Images::new(),
            d_sums: Vec::new(),
            parts: (0..rayon::current_num_threads()).map(part).collect(),
            optimiser: Optimiser::new(layout, parameters),
        }
    }

    pub const fn steps_done(&self) -> u64 {
        self.optimiser.steps
    }

    /// Learns from one batch, and returns its estimate of the mean loss.
    pub fn step(&mut self) -> Result<f64, FileError> {
        self.data.load(self.due_slice())?;
        let batch = self.draw_batch();
        let loss = self.find_gradient(&batch);
        let Self { optimiser, schedule, encoder, parts, .. } = self;
        let gradient = &mut parts[0].gradient;
        if schedule.share_left(optimiser.steps) <= rounding::SETTLED_SHARE {
            rounding::settle_heads(&optimiser.layout, &mut optimiser.parameters, gradient);
        }
        optimiser.step(gradient, schedule.rate_at(optimiser.steps));
        let is_last = optimiser.steps == schedule.steps;
        if is_last && rounding::is_worth_coarsening(schedule) {
            rounding::coarsen(&optimiser.layout, &mut optimiser.parameters);
        }
        if is_last || optimiser.steps.is_multiple_of(range::INTERVAL) {
            range::restrain(&optimiser.layout, &mut optimiser.parameters, encoder);
        }
        Ok(loss / batch.stands_for())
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

    fn draw_batch(&self) -> Batch {
        let starts = (0..self.schedule.batch).into_par_iter().step_by(Chunk::SIZE);
        Batch(starts.map(|start| self.draw_chunk(start)).collect())
    }

    /// Random samples under random symmetries, for the places in the batch from `start` on.
    fn draw_chunk(&self, start: usize) -> Chunk {
        let Schedule { batch, seed, .. } = self.schedule;
        let mut rng = Rng::with_seed(seed ^ self.steps_done() << 32 ^ start as u64).fork();
        let places = start..batch.min(start + Chunk::SIZE);

        // The batch is shared as the data is, and a chunk across the border goes either way.
        let [first, second] = self.data.training.each_ref().map(|samples| samples.len() as u128);
        let place = rng.usize(places.clone()) as u128;
        let head = usize::from(place * (first + second) >= batch as u128 * first);

        let pool = &self.data.training[head];
        let pick = || Some(pool[rng.usize(..pool.len())]).filter(|pick| pick.is_accepted(&mut rng));
        let picks: Vec<Sample> =
            std::iter::repeat_with(pick).flatten().take(places.len()).collect();
        let turned = picks.iter().map(|pick| self.images.transformed(pick, rng.usize(..8)));
        Chunk { head, samples: turned.collect() }
    }

    /// Leaves the gradient of the summed loss in the first part, and returns that loss.
    fn find_gradient(&mut self, batch: &Batch) -> f64 {
        let Self { optimiser, encoder, rows, d_sums, parts, .. } = self;
        let weights = &Weights::new(&optimiser.layout, &optimiser.parameters);
        let threads = parts.len();
        for part in &mut *parts {
            part.gradient.fill(0.0);
            part.d_embeddings.fill(0.0);
        }

        // 1. Forward to the rows.
        encoder.forward(weights);
        rows.forward(weights, &encoder.embeddings, batch);

        // 2. Forward and back through the rest, with the chunks shared among the threads.
        let run = |(part, chunks, d_sums): (&mut Part, &[Chunk], &mut [Sums])| {
            let mut loss = 0.0;
            for (chunk, d_sums) in chunks.iter().zip(d_sums.chunks_mut(Chunk::SIZE)) {
                let inputs = Inputs { weights, rows, chunk };
                loss += part.pass.forward(&inputs);
                part.pass.backward(&inputs, &mut part.gradient, d_sums);
            }
            loss
        };
        d_sums.resize(batch.0.len() * Chunk::SIZE, Sums::zeroed());
        let share = batch.0.len().div_ceil(threads);
        let shares = d_sums.par_chunks_mut(share * Chunk::SIZE);
        let loss = (&mut *parts, batch.0.par_chunks(share), shares).into_par_iter().map(run).sum();

        // 3. Back through the rows and the encoder, with the patterns shared among the threads.
        parts.par_iter_mut().enumerate().for_each(|(thread, part)| {
            let Part { gradient, d_embeddings, .. } = part;
            let share = (thread, threads);
            rows.backward(weights, &encoder.embeddings, d_sums, share, gradient, d_embeddings);
        });
        add_to_first(parts, |part| &mut part.d_embeddings);
        let d_embeddings = std::mem::take(&mut parts[0].d_embeddings);
        parts.par_iter_mut().enumerate().for_each(|(thread, part)| {
            let chunks = (thread..encoder::CHUNKS).step_by(threads);
            encoder.backward(weights, &d_embeddings, chunks, &mut part.gradient);
        });
        parts[0].d_embeddings = d_embeddings;
        add_to_first(parts, |part| &mut part.gradient);
        loss
    }

    /// The mean loss on the games that are not trained on, if there are any.
    pub fn held_out_loss(&mut self) -> Option<f64> {
        let Self { data, optimiser, encoder, rows, .. } = self;
        let mut batch = Batch(Vec::new());
        for (head, samples) in data.held_out.iter().enumerate() {
            let chunk = |samples: &[Sample]| Chunk { head, samples: samples.to_vec() };
            batch.0.extend(samples.chunks(Chunk::SIZE).map(chunk));
        }
        let weights = &Weights::new(&optimiser.layout, &optimiser.parameters);
        encoder.forward(weights);
        rows.forward(weights, &encoder.embeddings, &batch);
        let loss_of = |pass: &mut Pass, chunk| pass.forward(&Inputs { weights, rows, chunk });
        let loss: f64 = batch.0.par_iter().map_init(Pass::default, loss_of).sum();
        let count = batch.samples().count();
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

/// Adds one of the sums of each part to that of the first part.
fn add_to_first(parts: &mut [Part], sums: fn(&mut Part) -> &mut Vec<f32>) {
    let (first, others) = parts.split_at_mut(1);
    for other in others {
        add_rows(sums(other), sums(&mut first[0]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        eval::{Evaluator, SCALE, expected_points, layout::RULE_SETS, sigmoid},
        game::Position,
    };

    const LARGER: Shape = Shape { encoder: 1008, layers: 4, embedding: 48, ..Shape::MAX };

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
        let mut trainer = trainer(Shape { layers: 3, ..Shape::USUAL }, None);
        let mut rng = Rng::with_seed(5);
        let chunks = [0, 1].map(|head| chunk(head, &random_positions(head, &mut rng), &mut rng));
        let batch = Batch(chunks.into());
        trainer.find_gradient(&batch);
        let gradient = trainer.parts[0].gradient.clone();
        let origin = trainer.optimiser.parameters.clone();

        // Along each tensor's own gradient, the slope of the loss must be that gradient's length.
        // A random part is added, so that a gradient that is wrongly zero shows as well.
        for tensor in trainer.optimiser.layout.clone().tensors() {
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
    fn a_batch_of_thinned_samples_has_the_mean_loss_of_them_all() {
        let network = Network::embedded();
        let mut trainer = trainer(network.shape, Some(&network));
        let mut rng = Rng::with_seed(7);
        let evaluator = Evaluator::shared(&network).unwrap();
        let (mut whole, mut thinned) = (Vec::new(), Vec::new());
        for position in (0..100).flat_map(|seed| random_positions(0, &mut Rng::with_seed(seed))) {
            let expected = expected_points(evaluator.evaluate_afresh(&position));
            let error = 0.2 * rng.f32().powi(4);
            let sample = Sample::new(&position, (expected + error).min(1.0));
            whole.push(sample);
            thinned.push(sample.thinned(expected));
        }
        assert!(thinned.iter().filter(|sample| sample.rarity > 4).count() > thinned.len() / 2);

        // Both are drawn, as a batch's mirror images have errors of their own.
        trainer.schedule.batch = 20_000;
        let [whole, thinned] = [whole, thinned].map(|samples| {
            trainer.data.training[0] = samples;
            let batch = trainer.draw_batch();
            trainer.find_gradient(&batch) / batch.stands_for()
        });
        assert!((thinned / whole - 1.0).abs() < 0.1, "{thinned} against {whole}");
    }

    #[test]
    fn the_held_out_loss_is_the_mean_loss_of_training() {
        let mut trainer = trainer(Shape::USUAL, None);
        let mut rng = Rng::with_seed(9);
        let chunks = [0, 1].map(|head| chunk(head, &random_positions(head, &mut rng), &mut rng));
        trainer.data.held_out = chunks.each_ref().map(|chunk| chunk.samples.clone());
        let batch = Batch(chunks.into());
        let mean = trainer.find_gradient(&batch) / batch.stands_for();
        assert!((trainer.held_out_loss().unwrap() / mean - 1.0).abs() < 1e-6);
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
            trainer.find_gradient(&Batch(vec![chunk(head, &positions, &mut Rng::with_seed(0))]));
            for (position, &float) in positions.iter().zip(trainer.parts[0].pass.outputs()) {
                let score = evaluator.evaluate_afresh(position);
                assert!((expected_points(score) - sigmoid(float)).abs() < 0.03, "{position}");
                errors.push((score as f32 - float * SCALE).abs());
            }
        }
        assert!(errors.iter().sum::<f32>() / (errors.len() as f32) < 6.0);
    }

    #[test]
    fn an_enlarged_network_gives_the_same_scores_from_its_file() {
        let shallow = Network::from_bytes(include_bytes!("../../tests/data/v3.nnue")).unwrap();
        assert!(shallow.shape.features < LARGER.features);
        for narrow in [shallow, Network::embedded()] {
            let file = trainer(LARGER, Some(&narrow)).network().to_bytes();
            let wide = Network::from_bytes(&file).unwrap();
            assert_eq!(wide.shape, LARGER);
            let [narrow, wide] = [narrow, wide].map(|network| Evaluator::shared(&network).unwrap());
            for position in random_positions(1, &mut Rng::with_seed(8)) {
                assert_eq!(wide.evaluate_afresh(&position), narrow.evaluate_afresh(&position));
            }
        }
    }
}
