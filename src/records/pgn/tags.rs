//! The tags that stand for a record's own fields, in both directions.

use crate::{
    game::{Mark, Outcome, Rules},
    notation::{self, ParseError, Problem, excerpt, token},
    records::{Reason, Record},
};

/// The tags that every game has, in their order, each with what stands for "unknown".
const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];

/// What a game's tags say, before its moves are read.
#[derive(Default)]
pub(super) struct Tags<'a> {
    /// All that needs no moves.
    pub record: Record,
    /// Whether there was a tag that only a game has.
    pub is_game: bool,
    /// Whether there was one that only uttt.org writes.
    pub is_uttt_org: bool,
    pub fen: Option<&'a str>,
    /// The start in uttt.org's form.
    pub position: Option<&'a str>,
    pub is_set_up: bool,
    pub rules: Option<Rules>,
}

impl<'a> Tags<'a> {
    pub fn add(&mut self, name: &str, value: &'a str) -> Result<(), ParseError> {
        let key = name.to_ascii_lowercase();
        let rules = || value.trim_matches(|c: char| !c.is_alphabetic()).parse();
        let known = Some(value).filter(|&value| value != "?");
        let record = &mut self.record;
        self.is_uttt_org |= matches!(key.as_str(), "x" | "o" | "position");
        match key.as_str() {
            "white" | "x" => record.players[Mark::X] = known.map(String::from),
            "black" | "o" => record.players[Mark::O] = known.map(String::from),
            "result" => record.result = read_result(value)?,
            "fen" => self.fen = Some(value).filter(|fen| !fen.is_empty()),
            "position" => self.position = Some(value).filter(|start| !start.is_empty()),
            "setup" => self.is_set_up = value == "1",
            "rules" => self.rules = Some(rules()?),
            // Other programs put the name of the game here.
            "variant" => {
                self.rules = self.rules.or(rules().ok());
                record.other_tags.insert(name.into(), value.into());
            }
            _ => {
                self.add_other(name, value);
                return Ok(());
            }
        }
        self.is_game = true;
        Ok(())
    }

    fn add_other(&mut self, name: &str, value: &str) {
        let listed = ROSTER.iter().find(|(listed, _)| listed.eq_ignore_ascii_case(name));
        self.is_game |= listed.is_some();
        let number = value.parse::<u32>().ok().filter(|number| number.to_string() == value);
        match (listed.map_or(name, |(name, _)| name), number) {
            _ if listed.is_some_and(|&(_, unknown)| value == unknown) => {}
            ("Round", Some(round @ 1..)) => self.record.round = Some(round - 1),
            ("OpeningPlies", Some(plies)) => self.record.opening_plies = Some(plies as usize),
            ("TerminationDetails", _) => self.record.detail = Some(value.into()),
            (name, _) => {
                // The standard allows no tag twice, so the values are joined.
                let known = self.record.other_tags.entry(name.into());
                known
                    .and_modify(|known| known.extend([", ", value]))
                    .or_insert_with(|| value.into());
            }
        }
    }
}

fn read_result(value: &str) -> Result<Option<Outcome>, Problem> {
    let plain: String =
        value.split_whitespace().flat_map(str::chars).filter_map(notation::lexer::plain).collect();
    match plain.as_str() {
        "*" | "?" | "" => Ok(None),
        // The second is `½-½`, in an encoding that is not UTF-8.
        "1/2" | "\u{fffd}-\u{fffd}" | "0.5-0.5" => Ok(Some(Outcome::Draw)),
        result => token::outcome(result).map(Some).ok_or_else(|| {
            let why = format!("the result {} is not 1-0, 0-1, 1/2-1/2 or *", excerpt(value));
            Problem::Malformed("PGN", why)
        }),
    }
}

/// The tags that say why a game ended, unless it goes without saying. The first has the PGN
/// standard's words, which do not tell a crash from a hang.
fn termination(reason: Reason) -> impl Iterator<Item = (&'static str, &'static str)> {
    let words = match reason {
        Reason::Normal | Reason::Resignation | Reason::Agreement => None,
        Reason::Crash | Reason::Hang | Reason::Abandoned => Some("abandoned"),
        Reason::Illegal => Some("rules infraction"),
        Reason::Time => Some("time forfeit"),
        Reason::Adjudication => Some("adjudication"),
    };
    let kind = matches!(reason, Reason::Crash | Reason::Hang).then(|| ("Forfeit", reason.name()));
    words.map(|words| ("Termination", words)).into_iter().chain(kind)
}

/// Works out why a game has a result that its moves do not give, and drops the tags that say no more.
pub(super) fn read_reason(record: &mut Record) {
    let tag = |name: &str| record.other_tags.get(name).map(|value| value.to_ascii_lowercase());
    let words = tag("Termination").unwrap_or_default();
    let says = |signs: &[&str]| signs.iter().any(|sign| words.contains(sign));
    record.reason = match tag("Forfeit").as_deref() {
        Some("crash") => Reason::Crash,
        Some("hang") => Reason::Hang,
        _ if says(&["time"]) => Reason::Time,
        _ if says(&["infraction", "illegal"]) => Reason::Illegal,
        _ if says(&["abandon", "disconnect", "stalled"]) => Reason::Abandoned,
        _ if says(&["adjudicat"]) => Reason::Adjudication,
        _ if record.result == Some(Outcome::Draw) => Reason::Agreement,
        _ => Reason::Resignation,
    };
    for (name, value) in termination(record.reason) {
        if record.other_tags.get(name).is_some_and(|own| own == value) {
            record.other_tags.remove(name);
        }
    }
}

impl Record {
    /// The names and values of its tags in PGN: the standard's seven, and then the others by name.
    pub fn tags(&self) -> Vec<(String, String)> {
        let game = self.game();
        let is_set_up = !game.is_from_start();
        let own = [
            ("Round", self.round.map(|round| (u64::from(round) + 1).to_string())),
            ("White", self.players[Mark::X].clone()),
            ("Black", self.players[Mark::O].clone()),
            ("Result", Some(notation::result(self.result).into())),
            ("Rules", Some(game.start().rules().to_string())),
            ("SetUp", is_set_up.then(|| "1".into())),
            ("FEN", is_set_up.then(|| game.start().to_string())),
            ("OpeningPlies", self.opening_plies.map(|plies| plies.to_string())),
            ("TerminationDetails", self.detail.clone()),
        ];
        let mut tags = self.other_tags.clone();
        tags.extend(own.into_iter().filter_map(|(name, value)| Some((name.into(), value?))));
        for (name, value) in ROSTER.into_iter().chain(termination(self.reason)) {
            tags.entry(name.into()).or_insert_with(|| value.into());
        }
        let mut tags: Vec<_> = tags.into_iter().collect();
        tags.sort_by_key(|(name, _)| {
            ROSTER.iter().take_while(|(listed, _)| listed != name).count()
        });
        tags
    }
}
