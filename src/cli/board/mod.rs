//! `ninefold board`

mod server;

use std::{
    io::{self, Write},
    net::{Ipv4Addr, TcpListener},
};

use anyhow::{Context, Result};

use super::{flags::EngineFlags, input::Single, terminal};
use crate::{game::Game, records::link};

/// A browser keeps a game for each port, so the same one is used whenever it is free.
const USUAL_PORT: u16 = 9009;

/// Analyse, play and review in your browser (on all cores)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold board e5 d6")]
pub(super) struct Args {
    #[command(flatten)]
    start: Single,
    /// The port to serve on, for this machine alone; 0 is any free one [default: 9009, if free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Args {
    pub fn run(mut self) -> Result<()> {
        self.start.keeps_variations = true;
        let record = self.start.read()?;
        let is_given = self.start.is_given() || *record.game() != Game::default();
        // This finds any fault in the flags, and keeps the network's rows for every tab.
        let _ready = self.engine.engine(1)?;
        let listener = self.listen()?;
        let port = listener.local_addr()?.port();
        let place = if is_given { link::fragment(&record) } else { String::new() };
        let address = format!("http://127.0.0.1:{port}/{place}");
        writeln!(io::stdout(), "{address}")?;
        terminal::note("The board is at that address until you press Ctrl-C.");
        if !self.no_open
            && let Err(error) = open::that_detached(&address)
        {
            log::warn!("cannot open a browser: {error}");
        }
        Ok(server::serve(listener, move || self.engine.unprepared(terminal::cores()))?)
    }

    fn listen(&self) -> Result<TcpListener> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        match self.port {
            Some(port) => bind(port).with_context(|| format!("cannot serve on port {port}")),
            None => Ok(bind(USUAL_PORT).or_else(|_| bind(0))?),
        }
    }
}
