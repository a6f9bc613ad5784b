//! What this project's own hosts need beyond the library: the browser's engine, and the Python
//! package. None of it is promised to anyone else.

pub use crate::board::Session as BoardSession;
