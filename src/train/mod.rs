//! Making a network: self-play, its files, and training on them. See `docs/network.md`.
//!
//! To follow one training step, read [`trainer::Trainer::step`], and then `pass.rs`.

pub(crate) mod book;
mod calibration;
mod checkpoint;
mod dataset;
mod encoder;
mod loss;
mod optimiser;
mod pass;
mod range;
pub(crate) mod recipe;
mod rounding;
mod rows;
pub(crate) mod run;
mod sample;
pub(crate) mod selfplay;
mod targets;
mod trainer;
mod volatility;
mod weights;
mod writer;

pub(crate) use trainer::Schedule;

use crate::{
    engine::EngineError,
    eval::{EvaluatorError, layout::Shape},
    files::FileError,
};

/// Why self-play or training cannot begin, or cannot go on.
#[derive(Debug, thiserror::Error)]
pub(crate) enum TrainError {
    #[error("there are no positions in those files")]
    NoPositions,
    #[error(
        "a network can be made wider or deeper, but not smaller than the one that it starts from, \
         which has encoder {}, layers {} and embedding {}", .0.encoder, .0.layers, .0.embedding
    )]
    Smaller(Shape),
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Evaluator(#[from] EvaluatorError),
    #[error(transparent)]
    File(#[from] FileError),
}
