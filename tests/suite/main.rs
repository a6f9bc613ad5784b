//! The tests of the library and the binary, as one program so that it is linked once.

// Tests set up their files for themselves.
#![allow(clippy::disallowed_methods)]

mod analysis;
mod arena;
mod book;
mod commands;
mod diagnosis;
mod formats;
mod freezing;
mod league;
mod learning;
mod memory;
mod misbehaviour;
mod notation;
mod pgn;
mod plain_rules;
mod play;
mod protocol;
mod puzzles;
mod records;
mod rules;
mod search;
mod sites;
mod support;
mod training;
mod tuning;
mod verdicts;
mod writing;
