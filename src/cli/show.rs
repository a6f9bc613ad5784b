//! `ninefold show`

use std::{
    io::{BufWriter, Write},
    ops::ControlFlow,
    path::PathBuf,
};

use anyhow::Result;
use clap::ValueEnum;

use super::input::{Input, Unsuitable};
use crate::{
    files::output::{Kind, Output},
    game::{Position, Square},
    json::{self, PositionJson},
    notation::Form,
    records::Record,
    render::{svg, text::Printer},
};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum As {
    /// The rows from the top, the side to move, the move number and the last move
    Fen,
    /// The whole game, with its tags, comments and variations
    Pgn,
    /// The 93 digits of uttt.ai
    Utttai,
    /// The notation of nelhage/ultimattt
    Ultimattt,
    /// The three 81-bit bitboards and the three 9-bit masks of the big board
    Bitboards,
}

#[derive(Clone, Copy, ValueEnum)]
enum Label {
    /// The square's name
    Names,
    /// The square's index, which is its bit in a bitboard
    Indices,
}

/// Draw a position, or convert it or a file of games to another notation
#[derive(clap::Args)]
#[command(mut_arg("game", |arg| arg.help("Which game of --games, counting from 1 [default: all]")), after_help = "Example:\n  ninefold show 1. e5 d6 2. b8 --as utttai")]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,
    /// Write the position in this form, instead of drawing it
    #[arg(long = "as", value_name = "FORM")]
    form: Option<As>,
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
    pub fn run(mut self) -> Result<()> {
        let picture = Output::new(self.svg.as_deref(), Kind::Svg)?;
        self.input.takes_all_games = !picture.is_wanted();
        self.input.single.keeps_variations = self.form == Some(As::Pgn);
        // A script that feeds stdin waits for each answer, so only a real file is worth buffering.
        let is_buffered = self.input.file.as_ref().is_none_or(|path| path.is_file());
        let mut out = BufWriter::new(anstream::stdout());
        let result = self.input.for_each(|record| {
            picture.write(|| self.picture(&record.position()))?;
            writeln!(out, "{}", self.describe(record)?)?;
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

    fn describe(&self, record: &Record) -> Result<String> {
        let position = &record.position();
        let form = match self.form {
            None if self.json => {
                return Ok(json::line(&PositionJson::new(position)).trim_end().into());
            }
            None => {
                let printer = Printer { position, notation: self.input.dialect().notation };
                let ending = record.ending().map_or(String::new(), |ending| format!("\n{ending}"));
                return Ok(printer.board_and_fen() + &ending);
            }
            Some(As::Pgn) => return Ok(record.to_string()),
            Some(As::Fen) => Form::Fen,
            Some(As::Utttai) => Form::Utttai,
            Some(As::Ultimattt) => Form::Ultimattt,
            Some(As::Bitboards) => Form::Bitboards,
        };
        Ok(form.write(position).map_err(|error| Unsuitable(error.to_string()))?)
    }
}
