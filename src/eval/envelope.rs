//! The wrapping of a binary record: a name and a version in front, a checksum behind.

/// One kind of file. The version, and the CRC-32 of all before it, are little-endian `u32`s.
pub(crate) struct Envelope {
    /// What to call it in messages.
    pub kind: &'static str,
    pub magic: &'static [u8; 12],
    /// The version that is written. Every one from 1 up to it is read.
    pub version: u32,
}

/// Why some bytes are not a network, or not one of Ninefold's other binary files.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// There are no bytes.
    #[error("the file is empty")]
    Empty,
    /// They are another kind of file than the one that is named here.
    #[error("this is not a Ninefold {0} file")]
    Foreign(&'static str),
    /// They have this version of their format, which this release does not know.
    #[error("it has version {0} of its format, which this Ninefold does not know")]
    UnknownVersion(u32),
    /// They end too soon.
    #[error("it is cut off")]
    CutOff,
    /// The checksum does not match.
    #[error("it is damaged: the checksum does not match")]
    Damaged,
    /// They hold numbers that the engine cannot compute with.
    #[error("it holds numbers that are out of range")]
    OutOfRange,
    /// They describe a network of a shape that this release cannot run.
    #[error("it holds a network of a shape that this Ninefold cannot run")]
    UnknownShape,
}

impl Envelope {
    /// The bytes that an envelope adds to its body.
    #[cfg(feature = "cli")]
    pub const OVERHEAD: usize = 20;

    /// Checks the name and the version, and leaves the body to be read.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<Body<'a>, FormatError> {
        if bytes.is_empty() {
            return Err(FormatError::Empty);
        }
        if bytes.iter().zip(self.magic).any(|(byte, magic)| byte != magic) {
            return Err(FormatError::Foreign(self.kind));
        }
        let mut body = Body { version: 0, bytes, taken: self.magic.len() };
        body.version = body.take(u32::from_le_bytes)?;
        if !(1..=self.version).contains(&body.version) {
            return Err(FormatError::UnknownVersion(body.version));
        }
        Ok(body)
    }

    pub fn wrap(&self, body: &[u8]) -> Vec<u8> {
        let mut bytes = [&self.magic[..], &self.version.to_le_bytes(), body].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

/// The inside of an envelope, to be taken number by number and then checked.
pub(crate) struct Body<'a> {
    pub version: u32,
    bytes: &'a [u8],
    taken: usize,
}

impl Body<'_> {
    /// The next number, as in `take(u32::from_le_bytes)`.
    pub fn take<const N: usize, T>(&mut self, read: fn([u8; N]) -> T) -> Result<T, FormatError> {
        let next = self.bytes.get(self.taken..).and_then(<[u8]>::first_chunk);
        self.taken += N;
        next.copied().map(read).ok_or(FormatError::CutOff)
    }

    pub fn take_many<const N: usize, T>(
        &mut self,
        count: usize,
        read: fn([u8; N]) -> T,
    ) -> Result<Vec<T>, FormatError> {
        (0..count).map(|_| self.take(read)).collect()
    }

    /// Checks the checksum that follows the body, and returns the size of the whole envelope.
    pub fn close(mut self) -> Result<usize, FormatError> {
        let expected = crc32fast::hash(&self.bytes[..self.taken]);
        if self.take(u32::from_le_bytes)? != expected {
            return Err(FormatError::Damaged);
        }
        Ok(self.taken)
    }

    /// As [`Self::close`], for an envelope that must be the whole file.
    pub fn close_file(self) -> Result<(), FormatError> {
        let size = self.bytes.len();
        if self.close()? == size { Ok(()) } else { Err(FormatError::Damaged) }
    }
}
