//! Reading and writing in the notations that a host names by a word.

use std::error::Error;

use serde::{Deserialize, de::value};

use crate::{
    game::{Position, Rules, Square},
    notation::{self, Dialect, Form, Notation},
    records::Record,
    render::svg,
    review::Judgement,
    search::Value,
};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn named<'a, T: Deserialize<'a>>(name: &'a str) -> Result<T> {
    let found = T::deserialize(value::BorrowedStrDeserializer::<value::Error>::new(name));
    Ok(found.map_err(|error| error.to_string().replacen("variant", "notation", 1))?)
}

pub(super) fn dialect(rules: Option<Rules>, notation: &str) -> Result<Dialect> {
    Ok(Dialect::new(rules, named(notation)?))
}

/// Reads what the command line would. Without `rules`, the text decides.
pub fn read_record(text: &str, rules: Option<Rules>, notation: &str) -> Result<Record> {
    Ok(Record::read(text, dialect(rules, notation)?)?)
}

/// Reads one legal move, as a person would type it.
pub fn read_move(text: &str, position: &Position, notation: &str) -> Result<Square> {
    Ok(named::<Notation>(notation)?.read_move(text, position)?)
}

/// A move in a notation.
pub fn move_text(square: Square, rules: Rules, notation: &str) -> Result<String> {
    Ok(named::<Notation>(notation)?.write(square, rules))
}

/// A position in one of the forms of `show --as`.
pub fn position_text(position: &Position, form: &str) -> Result<String> {
    Ok(named::<Form>(form)?.write(position)?)
}

/// The board in plain text.
pub fn diagram(position: &Position) -> String {
    notation::diagram::plain(position)
}

/// The board as SVG.
pub fn picture(position: &Position) -> String {
    svg::board(position, Notation::Names, &[])
}

/// The word for a judgement, as in JSON.
pub const fn judgement_name(judgement: Judgement) -> &'static str {
    judgement.name()
}

/// The word for why a game ended, as in JSON.
pub const fn reason_name(record: &Record) -> &'static str {
    record.reason.name()
}

/// The word for a value, as in JSON.
pub const fn value_name(value: Option<Value>) -> &'static str {
    Value::name(value)
}
