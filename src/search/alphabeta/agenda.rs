//! The order in which a thread takes a node's late moves, so that threads at one node share them.
//!
//! A thread claims the move that it is searching. Another puts that move off until last, by when
//! the table usually has its value. A claim that is lost or mistaken only moves it down the list.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;

use crate::{game::Position, search::queue::Queue};

const SLOTS: usize = 1 << 10;

/// The keys of the moves that threads are searching.
#[derive(Zeroable)]
pub(super) struct Claims([AtomicU64; SLOTS]);

/// A move that this thread is searching, until this is dropped.
struct Claim<'a>(&'a AtomicU64);

impl Claims {
    /// `None` if another thread has the move.
    #[inline]
    fn claim(&self, key: u64) -> Option<Claim<'_>> {
        let slot = &self.0[key as usize % SLOTS];
        (slot.load(Relaxed) != key).then(|| {
            slot.store(key, Relaxed);
            Claim(slot)
        })
    }
}

impl Drop for Claim<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

/// The moves that a thread has yet to try at one node.
#[derive(Default)]
pub(super) struct Agenda<'a> {
    /// The low byte of each name is the slot of its square.
    pub queue: Queue,
    put_off: Queue,
    claim: Option<Claim<'a>>,
}

impl<'a> Agenda<'a> {
    /// The name and the rank of the next move in `position`. Without `claims` it is simply the best.
    #[inline(always)]
    pub fn next(&mut self, position: &Position, claims: Option<&'a Claims>) -> Option<(u32, i32)> {
        let Some(claims) = claims else { return self.queue.pop() };
        self.next_unclaimed(position, claims)
    }

    #[inline(never)]
    fn next_unclaimed(&mut self, position: &Position, claims: &'a Claims) -> Option<(u32, i32)> {
        self.claim = None;
        while let Some((name, rank)) = self.queue.pop() {
            self.claim = claims.claim(position.key() ^ u64::from(name as u8));
            if self.claim.is_some() {
                return Some((name, rank));
            }
            self.put_off.push(name, rank);
        }
        self.put_off.pop()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;

    #[test]
    fn two_threads_take_different_moves_first_and_each_gets_them_all() {
        let position = &Position::new(Rules::Standard).after("e5".parse().unwrap());
        let claims: Box<Claims> = bytemuck::zeroed_box();
        let mut agendas = [Agenda::default(), Agenda::default()];
        for agenda in &mut agendas {
            (1..=3).for_each(|name| agenda.queue.push(name, -(name as i32)));
        }
        let mut taken = [Vec::new(), Vec::new()];
        for thread in [0, 1, 1, 1, 1, 0, 0, 0] {
            taken[thread].extend(agendas[thread].next(position, Some(&claims)).map(|next| next.0));
        }

        assert_eq!(taken, [[1, 2, 3], [2, 3, 1]]);
        assert!(claims.0.iter().all(|slot| slot.load(Relaxed) == 0));
    }
}
