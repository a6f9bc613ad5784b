//! The two protocols: their messages, which the arena shares, and the loops that serve them.

pub(crate) mod codingame;
mod command;
pub(crate) mod options;
mod response;
mod server;
mod worker;

pub(crate) use command::{Command, Go};
pub(crate) use response::Response;
pub(crate) use server::serve;
