//! What the games of a run have taught so far.

use std::{collections::HashSet, sync::Arc};

use fastrand::Rng;
use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{Parameter, Settings, spsa::Spsa, trend::Trends};
use crate::{
    arena::running::{matches::kept_games::KeptGames, runner::Fixture},
    game::{ByMark, Game, Mark},
    records::Record,
};

/// The two players: the one that is nudged, and the one that is nudged the other way.
const NAMES: [&str; 2] = ["plus", "minus"];
/// About how many times the values are noted, for a plot.
const POINTS: u32 = 400;

/// How far a run has got. It is also the JSON.
#[derive(Serialize)]
pub(crate) struct Tuned {
    pub games: u32,
    pub forfeits: u32,
    /// The games that went exactly as an earlier one did.
    pub repeats: u32,
    #[serde(flatten, serialize_with = "by_name")]
    pub params: Vec<TunedValue>,
    /// The values after some numbers of games.
    #[serde(skip)]
    pub course: Vec<(u32, Vec<f64>)>,
    #[serde(skip)]
    pub kept: Option<KeptGames>,
}

pub(crate) struct TunedValue {
    pub param: Parameter,
    pub value: f64,
    /// Whether the games have favoured the way that it went by more than luck would.
    pub is_beyond_chance: bool,
}

fn by_name<S: Serializer>(params: &[TunedValue], to: S) -> Result<S::Ok, S::Error> {
    let each = |field: fn(&TunedValue) -> serde_json::Value| -> serde_json::Map<_, _> {
        params.iter().map(|own| (own.param.name.clone(), field(own))).collect()
    };
    let values =
        each(|own| if own.param.is_whole { (own.value as i64).into() } else { own.value.into() });
    let mut fields = to.serialize_map(None)?;
    fields.serialize_entry("params", &values)?;
    fields.serialize_entry("beyond_chance", &each(|own| own.is_beyond_chance.into()))?;
    fields.end()
}

pub(super) struct Learner<'a> {
    pub settings: &'a Settings,
    spsa: Spsa<'a>,
    trends: Trends,
    /// The games by number: twice the round, plus one where the nudged bot is O.
    played: HashSet<u32>,
    digests: HashSet<u64>,
    pub tuned: Tuned,
}

impl<'a> Learner<'a> {
    pub fn new(settings: &'a Settings, keeps_games: bool) -> Self {
        let spsa = Spsa::new(settings);
        let untuned = |param: &Parameter| TunedValue {
            param: param.clone(),
            value: param.start,
            is_beyond_chance: false,
        };
        let tuned = Tuned {
            games: 0,
            forfeits: 0,
            repeats: 0,
            params: settings.params.iter().map(untuned).collect(),
            course: vec![(0, spsa.values.clone())],
            kept: keeps_games.then(KeptGames::default),
        };
        let trends = Trends::new(settings.params.len());
        Self { settings, spsa, trends, played: HashSet::new(), digests: HashSet::new(), tuned }
    }

    pub fn learn(&mut self, record: &Record) {
        let (Some(round), Some(outcome)) = (record.round, record.result) else { return };
        let nudged = if record.names()[Mark::X] == NAMES[0] { Mark::X } else { Mark::O };
        let number = round.saturating_mul(2) | nudged as u32;
        if number >= self.settings.games || !self.played.insert(number) {
            return;
        }
        let result = f64::from(2.0 * outcome.points(nudged) - 1.0);
        let is_new = self.digests.insert(record.digest());
        self.spsa.learn(round, result);
        self.trends.add(round, &self.spsa.nudges(round).1, is_new.then_some(result));

        let tuned = &mut self.tuned;
        tuned.games += 1;
        tuned.forfeits += u32::from(record.forfeiter().is_some());
        tuned.repeats += u32::from(!is_new);
        for (index, own) in tuned.params.iter_mut().enumerate() {
            own.value = own.param.rounded(self.spsa.values[index]);
            own.is_beyond_chance = self.trends.support(index, own.value - own.param.start);
        }
        let stride = self.settings.games.div_ceil(POINTS);
        if (self.settings.games - tuned.games).is_multiple_of(stride) {
            tuned.course.push((tuned.games, self.spsa.values.clone()));
        }
        if let Some(kept) = &mut tuned.kept {
            kept.add(record);
        }
    }

    /// The games of `round` that have not been played, the first last.
    pub fn fixtures(&self, round: u32, opening: &Game) -> Vec<Fixture> {
        let (seed, nudges) = self.spsa.nudges(round);
        let [plus, minus] = [(NAMES[0], 1.0), (NAMES[1], -1.0)].map(|(name, sign)| {
            let values =
                self.spsa.values.iter().zip(&nudges).map(|(value, nudge)| value + sign * nudge);
            // Both are rounded with the same luck, so that whole numbers stay apart.
            Arc::new(self.settings.player(name, values, &mut Rng::with_seed(seed)))
        });
        let legs = [(1, [minus.clone(), plus.clone()]), (0, [plus, minus])];
        let is_due = |number| number < self.settings.games && !self.played.contains(&number);
        let due = legs.into_iter().filter(|(leg, _)| is_due(2 * round + leg));
        due.map(|(_, players)| Fixture {
            round,
            players: ByMark(players),
            opening: opening.clone(),
            seed,
        })
        .collect()
    }
}
