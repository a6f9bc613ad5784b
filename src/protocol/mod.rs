//! The two protocols: their messages, which the arena shares, and the loops that serve them.

pub(crate) mod bot;
pub(crate) mod codingame;
mod command;
mod error;
mod executor;
pub(crate) mod options;
mod query;
mod response;
mod server;

pub(crate) use command::{Command, Go, ProtocolKind};
pub(crate) use error::CommandError;
pub(crate) use response::Response;
pub(crate) use server::serve;
