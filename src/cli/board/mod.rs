//! `ninefold board`

mod server;

use std::{
    io::{self, Write},
    net::{Ipv4Addr, TcpListener},
    path::PathBuf,
};

use anyhow::{Context, Result};

use self::server::Role;
use super::{flags::EngineFlags, input::Single, terminal};
use crate::{engine::Engine, files, game::Game, page::Session, records::link};

/// A browser keeps games for each port, so the same one is used whenever it is free.
const USUAL_PORT: u16 = 9009;

/// Play, learn and analyse in your browser (on all cores)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold board e5 d6")]
pub(super) struct Args {
    #[command(flatten)]
    start: Single,
    /// The port to serve on, for this machine alone; 0 is any free one [default: 9009, if free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// A book of your own, for the opening explorer
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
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
        let book = self.book.as_deref().map(files::book::read).transpose()?;
        // This finds any fault in the flags, and keeps the network's rows for every tab, but no table.
        let _rows = self.engine.engine(1)?.worker(1);
        let listener = self.listen()?;
        let port = listener.local_addr()?.port();
        let place = match book {
            _ if is_given => link::fragment(&record),
            Some(_) => "#explore".into(),
            None => String::new(),
        };
        let address = format!("http://127.0.0.1:{port}/{place}");
        writeln!(io::stdout(), "{address}")?;
        terminal::note("The board is at that address until you press Ctrl-C.");
        if !self.no_open
            && let Err(error) = open::that_detached(&address)
        {
            log::warn!("cannot open a browser: {error}");
        }
        let new_session = move |role| {
            let Role::Engine = role else { return Ok(Session::new(Engine::new())) };
            let mut session = Session::with_builtins(self.engine.unprepared(terminal::cores())?);
            session.own_book.clone_from(&book);
            Ok(session)
        };
        Ok(server::serve(listener, new_session)?)
    }

    fn listen(&self) -> Result<TcpListener> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        match self.port {
            Some(port) => bind(port).with_context(|| format!("cannot serve on port {port}")),
            None => Ok(bind(USUAL_PORT).or_else(|_| bind(0))?),
        }
    }
}
