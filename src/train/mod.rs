//! Making a network: self-play, its files, and training on them. See `docs/network.md`.

mod calibration;
pub(crate) mod dataset;
mod encoder;
pub(crate) mod games;
mod optimiser;
mod pass;
mod sample;
pub(crate) mod selfplay;
pub(crate) mod trainer;
mod weights;
