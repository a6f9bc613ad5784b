//! A run of training, from files of games to a network's file, with checkpoints on the way.

use std::{
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::{Duration, Instant},
};

use super::{Schedule, TrainError, checkpoint::Checkpoint, dataset::Dataset, trainer::Trainer};
use crate::{
    eval::{Evaluator, Network, layout::Shape},
    files::{FileError, FileName, Lock, OpenMode, Refusal, Remedy, whole},
};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

pub(crate) struct Training {
    pub files: Vec<PathBuf>,
    pub out: PathBuf,
    pub mode: OpenMode,
    /// The network to start from, in place of random weights.
    pub init: Option<Network>,
    pub sizes: Sizes,
    pub schedule: Schedule,
    /// The λ of TD(λ).
    pub lambda: f32,
    /// The most memory for positions.
    pub megabytes: usize,
    pub threads: usize,
}

/// The parts of the network's shape that were asked for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sizes {
    pub encoder: Option<usize>,
    pub layers: Option<usize>,
    pub embedding: Option<usize>,
}

/// How a run is getting on.
pub(crate) enum Event {
    Started { positions: u64, slices: u64, step: u64 },
    Stepped { loss: f64 },
    Saved(State),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct State {
    pub step: u64,
    /// The mean loss on the games that are not trained on, if there are any.
    pub held_out_loss: Option<f64>,
}

/// A checkpoint belongs to another run.
#[derive(Debug, thiserror::Error)]
#[error("it was made from other games or other settings")]
pub(crate) struct OtherRun;

/// A checkpoint is in the way of a new run.
#[derive(Debug, thiserror::Error)]
#[error("an interrupted run left it")]
struct Interrupted;

pub(crate) fn checkpoint_of(out: &Path) -> PathBuf {
    whole::with_suffix(out, ".checkpoint")
}

impl Training {
    pub const LAMBDA: f32 = 0.7;
    pub const MEGABYTES: usize = 2048;

    /// Trains and writes the network. If `stop` is set first, it leaves a checkpoint and gives `None`.
    pub fn run(
        &self,
        stop: &AtomicBool,
        progress: &mut (dyn FnMut(Event) + Send),
    ) -> Result<Option<State>, TrainError> {
        let _lock = Lock::file(&self.out)?;
        let checkpoint = checkpoint_of(&self.out);
        if self.out.exists() {
            return Err(FileName::of(&self.out).error(Refusal::Exists).into());
        }
        if self.mode == OpenMode::New && checkpoint.exists() {
            return Err(FileName::of(&checkpoint)
                .error(Interrupted)
                .with_remedy(Remedy::ResumeOrDelete)
                .into());
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build()?;
        pool.install(|| {
            let saved = checkpoint.exists().then(|| read_checkpoint(&checkpoint)).transpose()?;
            let mut trainer = self.trainer(self.shape(saved.as_ref()))?;
            if let Some(saved) = saved {
                self.resume(&mut trainer, saved)
                    .map_err(|why| FileName::of(&checkpoint).error(why))?;
            }
            self.train(&mut trainer, &checkpoint, stop, progress)?;
            if trainer.steps_done() < self.schedule.steps {
                return Ok(None);
            }
            whole::create(&self.out, &self.finish(&trainer)?.to_bytes())?;
            whole::remove(&checkpoint)?;
            Ok(Some(state(&mut trainer)))
        })
    }

    /// The trained network, with its volatility. A head keeps that of the first network
    /// if no weight has changed, or if it has too few games for a fit.
    fn finish(&self, trainer: &Trainer) -> Result<Network, TrainError> {
        let trained = trainer.network();
        let mut volatility = self.init.as_ref().unwrap_or(&trained).volatility;
        if self.init.is_none() || self.schedule.steps > 0 {
            for (weights, probes) in volatility.iter_mut().zip(&trainer.data.probes) {
                *weights = probes.fit(&trained)?.unwrap_or(*weights);
            }
        }
        Ok(Network { volatility, ..trained })
    }

    /// Tells this run from one with other data, another schedule or another first network.
    fn fingerprint(&self, trainer: &Trainer) -> u32 {
        let mut hasher = crc32fast::Hasher::new_with_initial(trainer.fingerprint());
        let parameters = self.init.iter().flat_map(|init| init.parameters.iter());
        parameters.for_each(|value| hasher.update(&value.to_le_bytes()));
        hasher.finalize()
    }

    fn resume(&self, trainer: &mut Trainer, checkpoint: Checkpoint) -> Result<(), OtherRun> {
        let is_same_run = match checkpoint.version {
            // It kept a random share of data that did not fit, and its fingerprint is of that share.
            1 if trainer.data.slices > 1 => true,
            // Theirs leave out the first network.
            1 | 2 => checkpoint.fingerprint == trainer.fingerprint(),
            _ => checkpoint.fingerprint == self.fingerprint(trainer),
        };
        if !is_same_run || checkpoint.optimiser.layout.shape != trainer.optimiser.layout.shape {
            return Err(OtherRun);
        }
        trainer.optimiser = checkpoint.optimiser;
        Ok(())
    }

    /// The sizes that were not asked for are those of the first network. A run that learns anything
    /// reads every feature, unless it began before an encoder could have more.
    fn shape(&self, saved: Option<&Checkpoint>) -> Shape {
        let Sizes { encoder, layers, embedding } = self.sizes;
        let saved_features = saved.map(|saved| saved.optimiser.layout.shape.features);
        let is_early = saved_features == Some(Shape::FIRST.features);
        let blank = if is_early { Shape::FIRST } else { Shape::USUAL };
        let usual = self.init.as_ref().map_or(blank, |init| init.shape);
        let gains_features = !is_early && self.schedule.steps > 0;
        Shape {
            features: if gains_features { Shape::MAX.features } else { usual.features },
            encoder: encoder.unwrap_or(usual.encoder),
            layers: layers.unwrap_or(usual.layers),
            embedding: embedding.unwrap_or(usual.embedding),
        }
    }

    fn trainer(&self, shape: Shape) -> Result<Trainer, TrainError> {
        if let Some(init) = self.init.as_ref().filter(|init| !shape.holds(init.shape)) {
            return Err(TrainError::Smaller(init.shape));
        }
        let start = self.init.as_ref().map(Evaluator::shared).transpose()?;
        let data = Dataset::read(&self.files, self.megabytes, self.lambda, start)?;
        if data.total == 0 {
            return Err(TrainError::NoPositions);
        }
        Ok(Trainer::new(data, self.schedule, shape, self.init.as_ref()))
    }

    fn train(
        &self,
        trainer: &mut Trainer,
        checkpoint: &Path,
        stop: &AtomicBool,
        progress: &mut dyn FnMut(Event),
    ) -> Result<(), TrainError> {
        let save = |trainer: &Trainer| {
            whole::replace(
                checkpoint,
                &Checkpoint::write(self.fingerprint(trainer), &trainer.optimiser),
            )
        };
        let Dataset { total: positions, slices, .. } = trainer.data;
        progress(Event::Started { positions, slices, step: trainer.steps_done() });
        // Saving first finds a folder that cannot be written before any work is done.
        save(trainer)?;
        let mut saved = Instant::now();
        while trainer.steps_done() < self.schedule.steps {
            progress(Event::Stepped { loss: trainer.step()? });
            let is_stopped = stop.load(Relaxed);
            // The last one keeps the work if the network's own file then cannot be made.
            let is_last = trainer.steps_done() == self.schedule.steps;
            if is_stopped || is_last || saved.elapsed() > CHECKPOINT_INTERVAL {
                save(trainer)?;
                saved = Instant::now();
                if !is_last {
                    progress(Event::Saved(state(trainer)));
                }
            }
            if is_stopped {
                break;
            }
        }
        Ok(())
    }
}

fn state(trainer: &mut Trainer) -> State {
    State { step: trainer.steps_done(), held_out_loss: trainer.held_out_loss() }
}

fn read_checkpoint(path: &Path) -> Result<Checkpoint, FileError> {
    let checkpoint = Checkpoint::read(&whole::read(path, Checkpoint::MAX_BYTES)?);
    checkpoint.map_err(|error| FileName::of(path).error(error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interrupted_training_resumes_to_the_same_network() {
        let folder = tempfile::tempdir().unwrap();
        // Trains up to step `last`, and returns the step that it began at.
        let train = |name: &str, last: u64| {
            let training = Training {
                files: vec![concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/v2.games").into()],
                out: folder.path().join(name),
                mode: OpenMode::Resume,
                init: None,
                sizes: Sizes { encoder: Some(16), layers: Some(2), embedding: Some(16) },
                schedule: Schedule { steps: 20, batch: 96, rate: 0.06, seed: 1 },
                lambda: Training::LAMBDA,
                megabytes: 1,
                threads: 1,
            };
            let stop = AtomicBool::new(false);
            let mut first = 0;
            let mut steps = 0;
            let mut follow = |event| match event {
                Event::Started { step, .. } => first = step,
                Event::Stepped { .. } => {
                    steps += 1;
                    stop.store(first + steps == last, Relaxed);
                }
                Event::Saved(_) => {}
            };
            training.run(&stop, &mut follow).unwrap();
            first
        };
        assert_eq!([1, 4, 19, 20].map(|last| train("broken", last)), [0, 1, 4, 19]);
        train("whole", 20);
        let [broken, whole] =
            ["broken", "whole"].map(|name| std::fs::read(folder.path().join(name)).unwrap());
        assert!(broken == whole && !checkpoint_of(&folder.path().join("broken")).exists());
    }
}
