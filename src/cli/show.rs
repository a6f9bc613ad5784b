//! `ninefold show`

use std::{
    io::{BufWriter, Write},
    ops::ControlFlow,
    path::PathBuf,
};

use anyhow::Result;
use clap::{ValueEnum, builder::PossibleValue};

use super::{
    input::{Input, Unsuitable},
    output::{Output, SVG},
};
use crate::{
    game::{Position, Square},
    json::{self, PositionJson},
    notation::Form,
    render::{svg, text::Printer},
};

impl ValueEnum for Form {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Fen, Self::Utttai, Self::Ultimattt, Self::Bitboards]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Fen => (
                "fen",
                "The rows from the top, the side to move, the move number and the last move",
            ),
            Self::Utttai => ("utttai", "The 93 digits of uttt.ai"),
            Self::Ultimattt => ("ultimattt", "The notation of nelhage/ultimattt"),
            Self::Bitboards => (
                "bitboards",
                "The three 81-bit bitboards and the three 9-bit masks of the big board",
            ),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Label {
    /// The square's name
    Names,
    /// The square's index, which is its bit in a bitboard
    Indices,
}

/// Draw a position, or convert it to another notation
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold show 1. e5 d6 2. b8 --as utttai")]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,
    /// Write the position in this form, instead of drawing it
    #[arg(long = "as", value_name = "FORM")]
    form: Option<Form>,
    /// Also draw the position in this SVG file
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    svg: Option<PathBuf>,
    /// In the SVG, write this on each empty square
    #[arg(long, value_name = "WHAT", requires = "svg")]
    label: Option<Label>,
    /// Print one JSON object for each position, and nothing else
    #[arg(long, conflicts_with = "form")]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        // A script that feeds stdin waits for each answer, so only a real file is worth buffering.
        let is_buffered = self.input.file.as_ref().is_some_and(|path| path.is_file());
        let mut out = BufWriter::new(anstream::stdout());
        let result = self.input.for_each(|named| {
            Output::new(&self.svg, SVG).write(|| self.picture(named.game.position()))?;
            writeln!(out, "{}", self.describe(named.game.position())?)?;
            if !is_buffered {
                out.flush()?;
            }
            Ok(ControlFlow::Continue(()))
        });
        out.flush()?;
        result
    }

    fn picture(&self, position: &Position) -> String {
        let width = position.rules().width();
        let empty = (!position.occupied())
            .squares()
            .filter(|square| square.file() < width && square.rank() < width);
        let note = |square: Square| {
            let text = match self.label? {
                Label::Names => square.to_string(),
                Label::Indices => square.index().to_string(),
            };
            Some((square, svg::Note { text, is_best: false }))
        };
        svg::board(
            position,
            self.input.dialect().notation,
            &empty.filter_map(note).collect::<Vec<_>>(),
        )
    }

    fn describe(&self, position: &Position) -> Result<String> {
        Ok(match self.form {
            None if self.json => json::line(&PositionJson::new(position)).trim_end().into(),
            None => format!(
                "{}\n{position}",
                Printer { position, notation: self.input.dialect().notation }.board()
            ),
            Some(form) => form.write(position).map_err(|error| Unsuitable(error.to_string()))?,
        })
    }
}
