//! A book's bytes: a header, a frame of sorted records, and frames of later changes.
//!
//! The sorted records are searched where they lie, so opening a book costs one checksum. A run adds
//! frames as it goes, and now and then writes the whole anew. `docs/book.md` has the layout.

use std::{borrow::Cow, collections::HashMap, ops::Range};

#[cfg(feature = "cli")]
use super::entry::write_number;
use super::{
    Entry, Key,
    entry::{take, take_number},
};
use crate::{
    eval::{FormatError, envelope::Envelope},
    game::Rules,
};

pub(crate) const ENVELOPE: Envelope = Envelope { kind: "book", magic: b"NINEFOLDBOOK", version: 1 };
/// The index has the place of one sorted record in this many.
const STRIDE: u64 = 32;
/// A frame's length, the book's positions with it, its checksum, and a checksum of those three.
const FRAME_HEAD: usize = 24;

/// Bytes that have been found to be a book.
pub(super) struct Stored {
    pub bytes: Cow<'static, [u8]>,
    pub rules: Rules,
    pub positions: u64,
    index: Range<usize>,
    sorted: Range<usize>,
    /// Where the latest entry of each position that has changed since lies.
    changes: HashMap<Key, Range<usize>>,
    /// The end of the last whole frame. What follows it was torn off by a kill.
    end: usize,
}

struct Frame {
    positions: u64,
    body: Range<usize>,
}

impl Frame {
    /// The frame at `start`. `None` if the bytes end first, or in the zeroes of a power cut.
    fn at(bytes: &[u8], start: usize) -> Result<Option<Self>, FormatError> {
        let rest = &mut &bytes[start..];
        let (Some(length), Some(positions), Some(checksum), Some(seal)) =
            (take(rest), take(rest), take(rest), take(rest))
        else {
            return Ok(None);
        };
        if crc32fast::hash(&bytes[start..][..FRAME_HEAD - 4]) != u32::from_le_bytes(seal) {
            let is_blank = bytes[start..].iter().all(|&byte| byte == 0);
            return if is_blank { Ok(None) } else { Err(FormatError::Damaged) };
        }
        let length = usize::try_from(u64::from_le_bytes(length)).unwrap_or(usize::MAX);
        let Some(body) = rest.get(..length) else { return Ok(None) };
        if crc32fast::hash(body) != u32::from_le_bytes(checksum) {
            return Err(FormatError::Damaged);
        }
        let start = start + FRAME_HEAD;
        Ok(Some(Self { positions: u64::from_le_bytes(positions), body: start..start + length }))
    }
}

impl Stored {
    pub fn open(bytes: Cow<'static, [u8]>) -> Result<Self, FormatError> {
        let mut header = ENVELOPE.open(&bytes)?;
        let rules = header.take(u8::from_le_bytes)?;
        let first = Frame::at(&bytes, header.close()?)?.ok_or(FormatError::CutOff)?;
        let rules = *Rules::ALL.get(usize::from(rules)).ok_or(FormatError::OutOfRange)?;
        let Frame { positions, body: Range { start, end } } = first;
        let index_bytes = 8 * positions.div_ceil(STRIDE);
        if index_bytes > (end - start) as u64 {
            return Err(FormatError::OutOfRange);
        }
        let middle = end - index_bytes as usize;
        let (sorted, index) = (start..middle, middle..end);
        let mut stored =
            Self { bytes, rules, positions, index, sorted, changes: HashMap::new(), end };
        while let Some(Frame { positions, body }) = Frame::at(&stored.bytes, stored.end)? {
            (stored.positions, stored.end) = (positions, body.end);
            stored.changes.extend(records(&stored.bytes, body));
        }
        Ok(stored)
    }

    pub fn entry(&self, key: Key) -> Option<Entry> {
        let place = self.changes.get(&key).cloned().or_else(|| self.find_sorted(key))?;
        Entry::read(key, self.rules, &self.bytes[place])
    }

    fn find_sorted(&self, key: Key) -> Option<Range<usize>> {
        let from = |offset: &[u8; 8]| {
            let offset = u64::from_le_bytes(*offset).min(self.sorted.len() as u64);
            records(&self.bytes, self.sorted.start + offset as usize..self.sorted.end)
        };
        let index = self.bytes[self.index.clone()].as_chunks().0;
        let after =
            index.partition_point(|offset| from(offset).next().is_some_and(|own| own.0 <= key));
        let mut near = from(index[..after].last()?).take(STRIDE as usize);
        near.find(|(own, _)| *own == key).map(|(_, place)| place)
    }
}

/// The key of each record that lies `within` the bytes, and the place of its entry.
fn records(bytes: &[u8], within: Range<usize>) -> impl Iterator<Item = (Key, Range<usize>)> {
    let end = within.end;
    let mut rest = &bytes[within];
    std::iter::from_fn(move || {
        let key = Key::from_bytes(take(&mut rest)?);
        let length = usize::try_from(take_number(&mut rest)?).ok()?;
        let start = end - rest.len();
        rest = rest.get(length..)?;
        Some((key, start..start + length))
    })
}

#[cfg(feature = "cli")]
impl Stored {
    /// The bytes up to the end of the sorted frame, and of the last whole one.
    pub const fn lengths(&self) -> [u64; 2] {
        [self.index.end as u64, self.end as u64]
    }

    pub fn entries(&self) -> Result<HashMap<Key, Entry>, FormatError> {
        let changes = self.changes.iter().map(|(key, place)| (*key, place.clone()));
        let mut entries = HashMap::new();
        for (key, place) in records(&self.bytes, self.sorted.clone()).chain(changes) {
            let entry = Entry::read(key, self.rules, &self.bytes[place]);
            entries.insert(key, entry.ok_or(FormatError::OutOfRange)?);
        }
        if entries.len() as u64 == self.positions {
            Ok(entries)
        } else {
            Err(FormatError::OutOfRange)
        }
    }
}

/// A whole book of `entries`, which are sorted.
#[cfg(feature = "cli")]
pub(super) fn write_book(rules: Rules, entries: &[(&Key, &Entry)]) -> Vec<u8> {
    let mut bytes = ENVELOPE.wrap(&[rules as u8]);
    write_frame(entries.len(), &mut bytes, |bytes| {
        let start = bytes.len();
        let mut index = Vec::new();
        for chunk in entries.chunks(STRIDE as usize) {
            index.extend(((bytes.len() - start) as u64).to_le_bytes());
            write_records(chunk, bytes);
        }
        bytes.extend(index);
    });
    bytes
}

/// What to add to a book for these `entries`, with which it has this many `positions`.
#[cfg(feature = "cli")]
pub(super) fn write_changes(positions: usize, entries: &[(&Key, &Entry)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_frame(positions, &mut bytes, |bytes| write_records(entries, bytes));
    bytes
}

#[cfg(feature = "cli")]
fn write_frame(positions: usize, bytes: &mut Vec<u8>, write_body: impl FnOnce(&mut Vec<u8>)) {
    let start = bytes.len();
    bytes.extend([0; FRAME_HEAD]);
    write_body(bytes);
    let (head, body) = bytes[start..].split_at_mut(FRAME_HEAD);
    let mut fields = [body.len(), positions].map(|number| (number as u64).to_le_bytes()).concat();
    fields.extend(crc32fast::hash(body).to_le_bytes());
    fields.extend(crc32fast::hash(&fields).to_le_bytes());
    head.copy_from_slice(&fields);
}

#[cfg(feature = "cli")]
fn write_records(entries: &[(&Key, &Entry)], bytes: &mut Vec<u8>) {
    let mut own = Vec::new();
    for (key, entry) in entries {
        entry.write(&mut own);
        bytes.extend(key.to_bytes());
        write_number(own.len() as u64, bytes);
        bytes.append(&mut own);
    }
}
