//! What this project's own hosts need beyond the library: the browser's engine, and the Python
//! package. None of it is promised to anyone else.

#[cfg(all(feature = "arena", feature = "train"))]
mod learning;
mod text;

#[cfg(all(feature = "arena", feature = "train"))]
pub use learning::{PLANES, Turn, evaluate, planes, random_move, read_turns};
pub use text::{
    diagram, judgement_name, move_text, picture, position_text, read_game, read_move, value_name,
};

pub use crate::board::Session as BoardSession;
#[cfg(feature = "cli")]
pub use crate::cli::exit_status as run_command_line;
#[cfg(feature = "protocol")]
pub use crate::protocol::bot::{Bot, Step};
