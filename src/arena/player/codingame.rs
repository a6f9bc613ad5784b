//! An unmodified CodinGame bot. As on that site, each game gets a new process.

use std::time::{Duration, Instant};

use super::{Fault, Player, Reply, Request, Venue, process::Process};
use crate::{
    Square,
    arena::{record::Reason, spec::Spec},
    notation::excerpt,
    protocol::codingame::{self, Turn},
};

/// The site's limit for a bot's first turn, which includes starting up.
const FIRST_TURN: Duration = Duration::from_secs(1);

pub(super) struct Bot<'a> {
    spec: &'a Spec,
    venue: Venue<'a>,
    process: Option<Process<'a>>,
}

/// This protocol has no handshake, so a bot passes if it waits for its first turn.
pub(super) fn audition(spec: &Spec, venue: Venue) -> Result<(), Fault> {
    let (mut process, deadline) =
        (Process::spawn(spec, venue)?, Instant::now() + Duration::from_millis(300));
    while process.receive(deadline)?.is_some() {}
    Ok(())
}

impl<'a> Bot<'a> {
    pub const fn new(spec: &'a Spec, venue: Venue<'a>) -> Self {
        Self { spec, venue, process: None }
    }

    fn turn(
        &mut self,
        Request { game, allowance, .. }: &Request,
        listed: Vec<Square>,
    ) -> Result<Reply, Fault> {
        let process = self.process.as_mut().ok_or(Fault::Aborted)?;
        let is_first = game.moves().len() < 2;
        let margin = Duration::from_millis(self.spec.margin_ms.unwrap_or(0));
        let allowance = if is_first { (FIRST_TURN + margin).max(*allowance) } else { *allowance };
        let sent = process
            .send(&Turn { opponent: game.moves().last().copied(), listed }.write(self.venue.rules));

        let mut other_text = String::new();
        while let Some((time, line)) = process.receive(sent + allowance)? {
            if !codingame::is_move(&line) {
                other_text = format!(", only {}", excerpt(&line));
                continue;
            }
            let square = codingame::read_move(&line, self.venue.rules)
                .ok_or_else(|| "it is off the board".into());
            let checked = square.and_then(|square| {
                game.position().play(square).map(|_| square).map_err(|why| why.to_string())
            });
            let square = checked.map_err(|why| {
                process.forfeit(Reason::Illegal, &format!("{}: {why}", excerpt(&line)))
            })?;
            return Ok(Reply { square, score: None, time: time.saturating_duration_since(sent) });
        }
        Err(process.forfeit(
            Reason::Time,
            &format!("no move within {} ms{other_text}", allowance.as_millis()),
        ))
    }
}

impl Player for Bot<'_> {
    fn new_game(&mut self, _seed: u64) -> Result<(), Fault> {
        self.process = Some(Process::spawn(self.spec, self.venue)?);
        Ok(())
    }

    fn follow(&mut self, request: &Request, square: Square) -> Result<(), Fault> {
        let played = self.turn(request, vec![square])?.square;
        if played == square {
            return Ok(());
        }
        Err(Fault::Fatal(format!(
            "it ignores the list of legal moves (it played {played} when only {square} was listed), so it cannot be given openings; pass `--openings none` to play without them"
        )))
    }

    fn choose(&mut self, request: &Request) -> Result<Reply, Fault> {
        self.turn(request, request.game.position().legal_moves().collect())
    }

    fn end_game(&mut self) {
        self.process = None;
    }
}
