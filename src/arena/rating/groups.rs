//! Which players a chain of games joins.

/// The [`components`] of players, where each of the `pairings` leads both ways.
pub(super) fn joined(players: usize, pairings: impl Iterator<Item = [usize; 2]>) -> Vec<usize> {
    components(players, pairings.flat_map(|[a, b]| [[a, b], [b, a]]))
}

/// A number for each player, which two share if each can reach the other along `arrows`: the
/// strongly connected components. They count from 0, in the order of their first players.
pub(super) fn components(players: usize, arrows: impl Iterator<Item = [usize; 2]>) -> Vec<usize> {
    let mut forwards = vec![Vec::new(); players];
    let mut backwards = vec![Vec::new(); players];
    for [from, to] in arrows {
        forwards[from].push(to);
        backwards[to].push(from);
    }
    let mut numbers = vec![None; players];
    let mut count = 0;
    for first in 0..players {
        if numbers[first].is_some() {
            continue;
        }
        let [ahead, behind] = [&forwards, &backwards].map(|arrows| reachable(arrows, first));
        for player in (first..players).filter(|&player| ahead[player] && behind[player]) {
            numbers[player] = Some(count);
        }
        count += 1;
    }
    numbers.into_iter().flatten().collect()
}

fn reachable(arrows: &[Vec<usize>], start: usize) -> Vec<bool> {
    let mut is_reached = vec![false; arrows.len()];
    let mut frontier = vec![start];
    while let Some(player) = frontier.pop() {
        if !std::mem::replace(&mut is_reached[player], true) {
            frontier.extend(&arrows[player]);
        }
    }
    is_reached
}

/// The players of each component.
pub(super) fn members(components: &[usize]) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); components.iter().max().map_or(0, |last| last + 1)];
    for (player, &component) in components.iter().enumerate() {
        members[component].push(player);
    }
    members
}
