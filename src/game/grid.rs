//! A 3x3 grid as a 9-bit mask, bottom left first: the cells of a small board, or the nine boards.

/// All nine cells.
pub(crate) const FULL: u16 = 0x1ff;

/// Three rows, three columns and two diagonals.
const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// What is known about one mask, looked up in a single load.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Facts {
    completing: u16,
    ternary: u16,
    count: u8,
    lines: u8,
    has_line: bool,
}

static FACTS: [Facts; 512] = {
    let mut table = [Facts { completing: 0, ternary: 0, count: 0, lines: 0, has_line: false }; 512];
    let mut mask = 1;
    while mask < 512 {
        table[mask].ternary = table[mask >> 1].ternary * 3 + (mask & 1) as u16;
        table[mask].count = mask.count_ones() as u8;
        let mut line = 0;
        while line < LINES.len() {
            let missing = LINES[line] & !(mask as u16);
            table[mask].lines += (missing == 0) as u8;
            table[mask].has_line |= missing == 0;
            if missing.is_power_of_two() {
                table[mask].completing |= missing;
            }
            line += 1;
        }
        mask += 1;
    }
    table
};

#[inline]
fn facts(mask: u16) -> &'static Facts {
    &FACTS[usize::from(mask & FULL)]
}

/// Whether `mask` holds three in a row.
#[inline]
pub(crate) fn has_line(mask: u16) -> bool {
    facts(mask).has_line
}

/// How many threes in a row `mask` holds.
#[inline]
pub(crate) fn count_lines(mask: u16) -> u8 {
    facts(mask).lines
}

/// The cells that would each complete a line of `mask`, whether or not they are free.
#[inline]
pub(crate) fn completing(mask: u16) -> u16 {
    facts(mask).completing
}

/// The number of cells. A table, because a portable x86 build has no `popcnt`.
#[inline]
pub(crate) fn count(mask: u16) -> u8 {
    facts(mask).count
}

/// Whether `mask` has more than one cell.
#[inline]
pub(crate) const fn has_several(mask: u16) -> bool {
    mask & mask.wrapping_sub(1) != 0
}

/// The number of values that [`ternary`] takes.
pub(crate) const TERNARY_CODES: usize = 19_683;

/// Two players' cells as one base-3 number.
#[inline]
pub(crate) fn ternary(first: u16, second: u16) -> u16 {
    facts(first).ternary + 2 * facts(second).ternary
}

/// The indices of the cells in `mask`, lowest first.
#[inline]
pub(crate) fn cells(mut mask: u16) -> impl Iterator<Item = u8> + Clone {
    std::iter::from_fn(move || {
        let cell = (mask != 0).then(|| mask.trailing_zeros() as u8);
        mask &= mask.wrapping_sub(1);
        cell
    })
}
