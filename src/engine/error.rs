//! Why a setting was refused, or a search could not start.

use std::io;

use crate::eval::EvaluatorError;

/// Why a setting was refused, or a search could not start. The old setting still holds.
///
/// ```
/// use ninefold::{Engine, EngineErrorKind};
///
/// let error = Engine::new().set_level(11).unwrap_err();
/// assert_eq!(error.kind(), EngineErrorKind::OutOfRange);
/// assert_eq!(error.to_string(), "the level must be from 1 to 10, not 11");
/// ```
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct EngineError(#[from] Cause);

/// What went wrong in an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EngineErrorKind {
    /// A number is outside its setting's range.
    OutOfRange,
    /// There is not enough memory.
    Memory,
    /// The threads could not be started.
    Threads,
    /// The network cannot be used.
    Network,
    /// A search is limited by time, and this host has lent the engine no clock.
    NoClock,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("{name} must be from 1 to {max}, not {value}")]
    Range { name: &'static str, max: usize, value: usize },
    #[error("a hash of {0} MB is more than the {1} MB of memory that this machine has")]
    TooLarge(usize, u64),
    #[error("cannot allocate {0} MB: {1}")]
    Hash(usize, io::Error),
    #[error("cannot start {0} threads: {1}")]
    Threads(usize, io::Error),
    #[error(transparent)]
    Evaluator(#[from] EvaluatorError),
    #[error("a time limit needs a clock: call `set_clock` first")]
    NoClock,
}

impl EngineError {
    /// What went wrong.
    pub const fn kind(&self) -> EngineErrorKind {
        match self.0 {
            Cause::Range { .. } => EngineErrorKind::OutOfRange,
            Cause::TooLarge(..) | Cause::Hash(..) => EngineErrorKind::Memory,
            Cause::Evaluator(EvaluatorError::Memory(_)) => EngineErrorKind::Memory,
            Cause::Threads(..) => EngineErrorKind::Threads,
            Cause::Evaluator(_) => EngineErrorKind::Network,
            Cause::NoClock => EngineErrorKind::NoClock,
        }
    }
}
