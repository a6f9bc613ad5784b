//! What a runner noted of a move, as a comment of its own: `{+0.35 0.020s}`, `{[%message gl hf]}`.

use crate::records::Record;

const MESSAGE: (&str, &str) = ("[%message ", "]");

pub(in crate::records) fn of_message(message: &str) -> String {
    format!("{}{message}{}", MESSAGE.0, MESSAGE.1)
}

/// The comments for the move of the main line that follows `ply` others.
pub(super) fn write(record: &Record, ply: usize) -> impl Iterator<Item = String> {
    let score = record.scores.get(ply).copied().flatten();
    let was_chosen = record.opening_plies.is_some_and(|plies| ply >= plies);
    let time = record.times_ms.get(ply).filter(|&&time| time > 0 || was_chosen);
    let score = score.map(|score| format!("{:+.2}", f64::from(score) / 100.0));
    let time = time.map(|time| format!("{}.{:03}s", time / 1000, time % 1000));
    let figures = score.into_iter().chain(time).reduce(|score, time| format!("{score} {time}"));
    let message = record.messages.get(ply).and_then(Option::as_deref).map(of_message);
    figures.into_iter().chain(message)
}

/// Takes in a `comment` on that move. False if it is not one of these, or the move has its like.
pub(super) fn read(record: &mut Record, ply: usize, comment: &str) -> bool {
    let plies = record.tree.end();
    if let Some(message) =
        comment.strip_prefix(MESSAGE.0).and_then(|rest| rest.strip_suffix(MESSAGE.1))
    {
        let slot = slot(&mut record.messages, plies, ply);
        return slot.is_none() && slot.replace(message.into()).is_none();
    }
    let (score, time) = match comment.split_once(' ') {
        Some((score, time)) => (Some(score), Some(time)),
        None if comment.ends_with('s') => (None, Some(comment)),
        None => (Some(comment), None),
    };
    let (score, time) = (score.map(read_score), time.map(read_time));
    let has_figures = record.scores.get(ply).is_some_and(Option::is_some)
        || record.times_ms.get(ply).is_some_and(|&time| time > 0);
    if has_figures || score == Some(None) || time == Some(None) {
        return false;
    }
    *slot(&mut record.scores, plies, ply) = score.flatten();
    if let Some(Some(time)) = time {
        *slot(&mut record.times_ms, plies, ply) = time;
    }
    true
}

/// The place for `ply` in a list that is empty, or has one for each of `plies`.
fn slot<T: Clone + Default>(list: &mut Vec<T>, plies: usize, ply: usize) -> &mut T {
    list.resize(plies, T::default());
    &mut list[ply]
}

fn read_score(text: &str) -> Option<i32> {
    let size = i32::try_from(fixed_point(text.strip_prefix(['+', '-'])?, 2)?).ok()?;
    Some(if text.starts_with('-') { -size } else { size })
}

fn read_time(text: &str) -> Option<u64> {
    fixed_point(text.strip_suffix('s')?, 3)
}

/// The digits of a number that has exactly so many `decimals`, as a whole number.
fn fixed_point(text: &str, decimals: usize) -> Option<u64> {
    let (whole, fraction) =
        text.split_once('.').filter(|(_, fraction)| fraction.len() == decimals)?;
    whole.chars().chain(fraction.chars()).try_fold(0_u64, |number, digit| {
        number.checked_mul(10)?.checked_add(digit.to_digit(10)?.into())
    })
}
