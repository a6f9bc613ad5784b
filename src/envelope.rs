//! The wrapping of a fixed-size binary record: a name and a version in front, a checksum behind.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::Path,
};

/// One kind of file. The version and the CRC-32 of all before it are little-endian `u32`s.
pub(crate) struct Envelope {
    /// What to call it in messages.
    pub kind: &'static str,
    pub magic: &'static [u8; 12],
    pub version: u32,
    /// The bytes inside.
    pub size: usize,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum EnvelopeError {
    #[error("the file is empty")]
    Empty,
    #[error("this is not a Ninefold {0} file")]
    Foreign(&'static str),
    #[error("it has version {found} of its format, and this Ninefold reads up to version {known}")]
    Later { found: u32, known: u32 },
    #[error("it is cut off: it has {0} bytes, and needs {1}")]
    CutOff(u64, u64),
    #[error("it is damaged: the checksum does not match")]
    Damaged,
    #[error("it holds numbers that are out of range")]
    OutOfRange,
    #[error("{0}")]
    Io(#[from] io::Error),
}

impl Envelope {
    const HEADER: usize = 16;

    /// The size of the whole file.
    pub const fn total(&self) -> usize {
        Self::HEADER + self.size + 4
    }

    /// What is inside the envelope `bytes`.
    pub fn unwrap<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], EnvelopeError> {
        if bytes.is_empty() {
            return Err(EnvelopeError::Empty);
        }
        if bytes.iter().zip(self.magic).any(|(byte, magic)| byte != magic) {
            return Err(EnvelopeError::Foreign(self.kind));
        }
        let version = bytes
            .get(self.magic.len()..)
            .and_then(<[u8]>::first_chunk)
            .copied()
            .map(u32::from_le_bytes);
        if let Some(found) = version.filter(|&found| found > self.version) {
            return Err(EnvelopeError::Later { found, known: self.version });
        }
        if bytes.len() < self.total() {
            return Err(EnvelopeError::CutOff(bytes.len() as u64, self.total() as u64));
        }
        let (checked, checksum) = bytes.split_at(self.total() - 4);
        if checksum != crc32fast::hash(checked).to_le_bytes() {
            return Err(EnvelopeError::Damaged);
        }
        Ok(&checked[Self::HEADER..])
    }

    pub fn wrap(&self, body: &[u8]) -> Vec<u8> {
        debug_assert_eq!(body.len(), self.size);
        let mut bytes = [&self.magic[..], &self.version.to_le_bytes(), body].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>, EnvelopeError> {
        let mut bytes = Vec::new();
        File::open(path)?.take(self.total() as u64 + 1).read_to_end(&mut bytes)?;
        Ok(self.unwrap(&bytes)?.to_vec())
    }

    /// Replaces the file in one step, so that a crash leaves either the old one or the new.
    pub fn write(&self, path: &Path, body: &[u8]) -> io::Result<()> {
        let mut draft = path.as_os_str().to_owned();
        draft.push(format!(".{:08x}.part", fastrand::u32(..)));
        let mut file = File::create_new(&draft)?;
        let written = file.write_all(&self.wrap(body)).and_then(|()| file.sync_all());
        written
            .and_then(|()| fs::rename(&draft, path))
            .inspect_err(|_| drop(fs::remove_file(&draft)))
    }
}
