//! Calling retired bots back, where only their games can join two groups.

use std::collections::HashSet;

use super::{League, Member, copy};
use crate::arena::{
    rating::Crosstable,
    running::{
        player::program::{self, Likeness},
        runner::Runner,
    },
};

/// Recalled bots play so many games against the others, or as many as it takes to join them all.
const LINKING_GAMES: u64 = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Active,
    Recalled,
    Retired,
}

impl Status {
    const fn of(member: &Member) -> Self {
        match (member.retired, member.recalled) {
            (false, _) => Self::Active,
            (true, true) => Self::Recalled,
            (true, false) => Self::Retired,
        }
    }
}

/// Who may meet whom.
pub(super) struct Eligibility {
    statuses: Vec<Status>,
    /// Between a recalled bot and an active one.
    linking_games: u64,
}

impl Eligibility {
    fn new(members: &[Member], table: &Crosstable) -> Self {
        let statuses: Vec<Status> = members.iter().map(Status::of).collect();
        let links = table.played().filter(|(pairing, _)| {
            pairing.map(|player| statuses[player]) == [Status::Recalled, Status::Active]
        });
        let linking_games = links.map(|(_, results)| results.game_count()).sum();
        Self { statuses, linking_games }
    }

    fn is_link(&self, pairing: [usize; 2]) -> bool {
        let statuses = pairing.map(|player| self.statuses[player]);
        statuses.contains(&Status::Active) && statuses.contains(&Status::Recalled)
    }

    /// Whether two bots may play, given whether a chain of games joins them already.
    pub fn allows(&self, pairing: [usize; 2], are_joined: bool) -> bool {
        let wants_links = !are_joined || self.linking_games < LINKING_GAMES;
        pairing.iter().all(|&player| self.statuses[player] == Status::Active)
            || wants_links && self.is_link(pairing)
    }

    pub fn allows_a_game(&self) -> bool {
        self.statuses.contains(&Status::Active)
            && self.statuses.iter().filter(|&&status| status != Status::Retired).count() > 1
    }

    /// Allows for a pair of games.
    pub fn book(&mut self, pairing: [usize; 2]) {
        self.linking_games += 2 * u64::from(self.is_link(pairing));
    }
}

impl League {
    /// Recalls the bots that have played, but have no chain of games to any that still does.
    pub(super) fn recall_stranded_bots(
        &mut self,
        table: &Crosstable,
        runner: &Runner,
    ) -> Eligibility {
        let stranded = self.stranded_bots(table);
        for place in 0..self.roster.players.len() {
            let member = &self.roster.players[place];
            let is_wanted = member.recalled || stranded.contains(&place);
            self.roster.players[place].recalled = is_wanted && self.can_return(member, runner);
        }
        Eligibility::new(&self.roster.players, table)
    }

    /// Lets the recalled bots go, once they have played enough.
    pub(super) fn release_recalled_bots(&mut self, table: &Crosstable) {
        if Eligibility::new(&self.roster.players, table).linking_games >= LINKING_GAMES {
            self.roster.players.iter_mut().for_each(|member| member.recalled = false);
        }
    }

    fn stranded_bots(&self, table: &Crosstable) -> HashSet<usize> {
        let group_of = table.groups(self.roster.players.len());
        let active = self.active_places().into_iter();
        let live_groups: HashSet<usize> = active.map(|place| group_of[place]).collect();
        let played = table.rated().map(|([player, _], _)| player);
        played.filter(|&player| !live_groups.contains(&group_of[player])).collect()
    }

    /// Whether a bot is still the program that played its games, and starts.
    fn can_return(&self, member: &Member, runner: &Runner) -> bool {
        let config = copy::runnable(&member.config, &self.root);
        program::compare(&member.checksum, &self.checksum_of(member)) != Likeness::Changed
            && runner.objections(self.terms().rules, &config).is_ok()
    }
}
