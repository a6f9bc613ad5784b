//! A position's value to the side to move, from a small network. See `docs/network.md`.

pub(crate) mod benchmark;
mod chances;
pub(crate) mod envelope;
mod evaluator;
mod features;
mod head;
mod kernel;
pub(crate) mod layout;
pub(crate) mod matrix;
mod network;
pub(crate) mod pattern;
mod rows;
mod volatility;

pub use chances::Wdl;
#[cfg(feature = "page")]
pub(crate) use chances::sigmoid;
pub(crate) use chances::{Logistic, SCALE, WdlModel, centipawns, expected_points, odds};
pub use envelope::FormatError;
pub(crate) use evaluator::{Evaluator, EvaluatorError, kernel_name};
pub(crate) use kernel::Accumulator;
pub use network::Network;
pub(crate) use volatility::{Evaluation, VOLATILITY_ONE, VolatilityWeights};

/// No evaluation is further from zero than this.
pub(crate) const MAX_EVAL: i32 = 4000;
