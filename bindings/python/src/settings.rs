//! What an engine is made from, in this process and again in each of its forks.

use std::{
    io,
    path::{Path, PathBuf},
};

use ninefold::{Engine, EngineError, EngineErrorKind, Network, Search, host};
use pyo3::{
    exceptions::{PyMemoryError, PyOSError},
    prelude::*,
};

use crate::{interrupt::with_enough_stack, value_error};

pub fn engine_error(error: EngineError) -> PyErr {
    match error.kind() {
        EngineErrorKind::Memory => PyMemoryError::new_err(error.to_string()),
        EngineErrorKind::Threads => PyOSError::new_err(error.to_string()),
        _ => value_error(error),
    }
}

pub struct Settings {
    pub threads: usize,
    pub hash: usize,
    pub search: Search,
    /// With its file, unless it is the built-in one.
    pub network: Option<(PathBuf, Network)>,
    pub seed: Option<u64>,
}

impl Settings {
    /// An engine that has paid for its set-up.
    pub fn engine(&self) -> PyResult<Engine> {
        with_enough_stack(|| {
            let mut engine = Engine::new();
            engine.set_search(self.search);
            engine.set_seed(self.seed);
            engine.set_threads(self.threads).map_err(engine_error)?;
            engine.set_hash(self.hash).map_err(engine_error)?;
            if let Some((path, network)) = &self.network {
                engine.use_network(network).map_err(|error| match error.kind() {
                    EngineErrorKind::Network => value_error(format!("{}: {error}", path.display())),
                    _ => engine_error(error),
                })?;
            }
            engine.prepare().map_err(engine_error)?;
            Ok(engine)
        })
    }
}

pub fn read_search(name: &str) -> PyResult<Search> {
    match name {
        "alphabeta" => Ok(Search::AlphaBeta),
        "mcts" => Ok(Search::Mcts),
        _ => Err(value_error(format!("the search is alphabeta or mcts, not {name:?}"))),
    }
}

pub fn read_network(path: &Path) -> PyResult<Network> {
    host::read_network(path).map_err(|error| match error.kind() {
        io::ErrorKind::InvalidData => value_error(error),
        _ => error.into(),
    })
}
