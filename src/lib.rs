//! An engine for Ultimate Tic-Tac-Toe.
//!
//! A [`Position`] and some [`Limits`] go into an [`Engine`], and a [`Report`] comes out.
//!
//! ```
//! use ninefold::{Engine, Limits, Position};
//!
//! let position: Position = "e5 d6".parse()?;
//! let report = Engine::new().search(&position, &Limits::default().nodes(10_000))?;
//! for line in report.lines() {
//!     println!("{} scores {:?}", line.first_move(), line.score());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arena;
mod cli;
mod engine;
mod envelope;
mod eval;
mod game;
mod memory;
mod notation;
mod protocol;
mod render;
mod review;
mod search;
mod shard;
mod train;

#[doc(hidden)]
pub use cli::main as run_command_line;
pub use engine::{Engine, EngineError, Search};
pub use eval::Wdl;
#[doc(hidden)]
pub use eval::benchmark::evaluation_benchmark;
pub use game::{Bitboard, Board, IllegalMove, Mark, Outcome, Position, Rules, Square, Symmetry};
pub use notation::ParseError;
pub use search::{Clock, Limits, Line, Report, Score};
