//! What this project's own hosts need beyond the library: the browser's engine, and the Python
//! package. None of it is promised to anyone else.

#[cfg(feature = "cli")]
mod knowledge;
#[cfg(feature = "cli")]
mod learning;
#[cfg(feature = "cli")]
mod stored;
mod text;

#[cfg(feature = "cli")]
pub use knowledge::{Books, hint};
#[cfg(feature = "cli")]
pub use learning::{PLANES, evaluate, fresh_seed, planes, random_move, reply};
#[cfg(feature = "cli")]
pub use stored::{StoredGames, Turn, read_network};
pub use text::{
    diagram, judgement_name, move_text, picture, position_text, read_move, read_record,
    reason_name, value_name,
};

#[cfg(feature = "cli")]
pub use crate::cli::run_command_line;
pub use crate::page::Session as PageSession;
#[cfg(feature = "cli")]
pub use crate::protocol::bot::{Bot, Step};
