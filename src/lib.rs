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
//!
//! An engine can also [solve](Engine::solve) a position and [review](Engine::review) a [`Game`].
//!
//! # Features
//!
//! All of this needs no feature, and so `default-features = false` leaves a small library that also
//! builds for WebAssembly. `threads` lets an engine use more than one, and `hugepages` makes its
//! large arrays faster. The other features make up the `ninefold` command.

// The layers above the core have no public items, and it is the command line that calls them.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "arena")]
mod arena;
#[cfg(feature = "board")]
mod board;
#[cfg(feature = "cli")]
mod cli;
mod engine;
mod eval;
#[cfg(feature = "files")]
mod files;
mod game;
#[cfg(feature = "board")]
#[doc(hidden)]
pub mod host;
#[cfg(any(feature = "files", feature = "board"))]
mod json;
#[cfg(all(feature = "arena", feature = "train"))]
mod learn;
#[cfg(any(feature = "files", feature = "protocol"))]
mod lines;
mod notation;
mod platform;
#[cfg(feature = "protocol")]
mod protocol;
#[cfg(feature = "board")]
mod render;
mod review;
mod search;
mod series;
#[cfg(feature = "files")]
mod shard;
#[cfg(feature = "train")]
mod train;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use engine::{Engine, EngineError, EngineErrorKind, Search};
#[doc(hidden)]
pub use eval::benchmark::evaluation_benchmark;
pub use eval::{FormatError, Network, Wdl};
pub use game::{
    Bitboard, Board, Game, IllegalMove, IllegalMoveKind, Mark, Outcome, Position, Rules, Square,
    Symmetry,
};
pub use notation::{ParseError, ParseErrorKind};
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use platform::set_clock;
pub use review::{Judgement, Review, ReviewedMove};
pub use search::{Clock, Limits, Line, Report, Score, Solution, Value};
