//! CodinGame's replays: the JSON of the site, and that of its SDK.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::{forfeit, record, tells_of_timeout};
use crate::{
    game::{ByMark, Mark, Rules},
    notation::{ParseError, Problem, printable},
    records::{Reason, Record},
};

/// As much of a replay as is about the game. The site gives `frames`, and the SDK `outputs`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Replay {
    frames: Vec<Frame>,
    /// By agent, what it printed in each frame.
    outputs: BTreeMap<String, Vec<Option<String>>>,
    summaries: Vec<Option<String>>,
    agents: Value,
    /// By agent: a list on the site, and an object in the SDK.
    scores: Value,
    game_id: Option<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    /// The referee is -1.
    agent_id: Option<i64>,
    stdout: Option<String>,
    game_information: Option<String>,
    summary: Option<String>,
}

fn malformed(why: &str) -> ParseError {
    Problem::Malformed("CodinGame replay", why.into()).into()
}

/// The game of a replay, which the site's services may have wrapped.
pub(in crate::records) fn read(json: &Value, rules: Option<Rules>) -> Result<Record, ParseError> {
    let inner =
        ["success", "gameResult"].into_iter().map(|key| &json[key]).find(|inner| inner.is_object());
    match inner {
        Some(inner) => read(inner, rules),
        None => {
            Replay::deserialize(json).map_err(|error| malformed(&error.to_string()))?.record(rules)
        }
    }
}

impl Replay {
    fn record(&self, rules: Option<Rules>) -> Result<Record, ParseError> {
        let turns = self.turns();
        let Some(&(first, _)) = turns.first() else {
            return Err(malformed("no bot prints a move in it; nor is this JSON a match file"));
        };
        if turns.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Err(malformed("one bot has two turns in a row"));
        }
        let agents = ByMark([first, 1 - first]);
        let outputs: Vec<&str> = turns.iter().map(|&(_, output)| output).collect();
        let mut record = record(&outputs, rules)?;
        record.players = agents.map(|agent| self.name(agent));
        if let Some(id) = self.game_id {
            record
                .other_tags
                .insert("Site".into(), format!("https://www.codingame.com/replay/{id}"));
        }

        let mover: Mark = record.game().position().side_to_move();
        let [own, other] = [mover, !mover].map(|mark| self.score(agents[mark]));
        if self.last_words().any(tells_of_timeout) {
            forfeit(&mut record, Reason::Time);
        } else if own.zip(other).is_some_and(|(own, other)| own < 0.0 && own < other) {
            forfeit(&mut record, Reason::Abandoned);
        }
        Ok(record)
    }

    /// Each output in the order of play, after the number of its agent.
    fn turns(&self) -> Vec<(usize, &str)> {
        let framed = self.frames.iter().enumerate().filter_map(|(number, frame)| {
            Some((number, usize::try_from(frame.agent_id?).ok()?, frame.stdout.as_deref()?))
        });
        let listed = self.outputs.iter().flat_map(|(agent, outputs)| {
            let numbered = outputs.iter().enumerate();
            numbered.filter_map(|(number, output)| {
                Some((number, agent.parse().ok()?, output.as_deref()?))
            })
        });
        let mut turns: Vec<(usize, usize, &str)> = framed.chain(listed).collect();
        turns.retain(|&(_, agent, output)| agent < 2 && !output.trim().is_empty());
        turns.sort_unstable();
        turns.into_iter().map(|(_, agent, output)| (agent, output)).collect()
    }

    fn name(&self, number: usize) -> Option<String> {
        let mut agents = self.agents.as_array()?.iter().zip(0..);
        let (agent, _) = agents
            .find(|(agent, place)| agent["index"].as_u64().unwrap_or(*place) == number as u64)?;
        let places = ["/codingamer/pseudo", "/arenaboss/nickname", "/name"];
        places.into_iter().find_map(|place| agent.pointer(place)?.as_str()).map(printable)
    }

    /// The referee gives a bot that it has disqualified less than nothing.
    fn score(&self, agent: usize) -> Option<f64> {
        self.scores[agent].as_f64().or_else(|| self.scores[agent.to_string()].as_f64())
    }

    /// What the referee said in the last frame.
    fn last_words(&self) -> impl Iterator<Item = &str> {
        let framed = self
            .frames
            .last()
            .into_iter()
            .flat_map(|frame| [&frame.game_information, &frame.summary]);
        framed.chain(self.summaries.last()).filter_map(Option::as_deref)
    }
}
