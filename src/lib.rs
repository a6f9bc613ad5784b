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
//! A [`Record`] is a game with its tags, comments and variations, as PGN holds it.
//!
//! # Features
//!
//! All of this needs no feature, and so `default-features = false` leaves a small library that also
//! builds for WebAssembly. `threads` lets an engine use more than one, and `hugepages` makes its
//! large arrays faster. `page` adds what the browser's board needs, and `cli`, which is the default,
//! the `ninefold` command.

// Tests set up their files for themselves.
#![cfg_attr(test, allow(clippy::disallowed_methods))]

#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "page")]
mod book;
#[cfg(feature = "cli")]
mod cli;
mod engine;
mod eval;
#[cfg(feature = "cli")]
mod files;
mod game;
#[cfg(feature = "cli")]
mod grow;
#[cfg(feature = "page")]
#[doc(hidden)]
pub mod host;
#[cfg(feature = "cli")]
mod json;
#[cfg(feature = "cli")]
mod learn;
#[cfg(feature = "page")]
mod lines;
#[cfg(feature = "cli")]
mod mining;
mod notation;
#[cfg(feature = "page")]
mod page;
mod platform;
#[cfg(feature = "cli")]
mod protocol;
#[cfg(feature = "page")]
mod puzzles;
mod records;
#[cfg(feature = "page")]
mod render;
mod review;
mod search;
#[cfg(feature = "cli")]
mod series;
#[cfg(feature = "cli")]
mod shard;
#[cfg(feature = "cli")]
mod train;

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
pub use records::Record;
pub use review::{Judgement, Review, ReviewedMove};
pub use search::{Clock, Limits, Line, Report, Score, Solution, Value};
