//! The games of a training file, as a stream.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom, Take},
    path::Path,
};

use super::{FileError, FileName, Remedy, whole};
use crate::records::training::{self, Damaged, Header, LONGEST_HEADER, LabelledGame};

/// It ends at its first fault, since nothing says where the game after a damaged one begins.
pub(crate) struct TrainingFile {
    name: FileName,
    source: Take<BufReader<File>>,
    number: u64,
}

impl TrainingFile {
    /// Whether `path` is a plain file that begins as one does.
    pub fn is_at(path: &Path) -> bool {
        path.is_file()
            && whole::read(path, LONGEST_HEADER as u64)
                .is_ok_and(|start| training::begins_one(&start))
    }

    pub fn open(path: &Path) -> Result<Self, FileError> {
        let name = FileName::of(path);
        let failed = |error: io::Error| name.error(error);
        let mut file = File::open(path).map_err(failed)?;
        let mut start = Vec::new();
        (&file).take(LONGEST_HEADER as u64).read_to_end(&mut start).map_err(failed)?;
        let header = Header::read(&start).map_err(|error| name.error(error))?;
        let size = file.metadata().map_err(failed)?.len();
        let needed = header.count.saturating_add(header.size());
        if size < needed {
            let why = format!("it is cut off: it has {size} bytes, and needs {needed}");
            return Err(name.error(why).with_remedy(Remedy::ResumeSelfPlay));
        }
        file.seek(SeekFrom::Start(header.size())).map_err(failed)?;
        Ok(Self { source: BufReader::new(file).take(header.count), name, number: 0 })
    }

    fn next_game(&mut self) -> Result<LabelledGame, FileError> {
        self.number += 1;
        let (game, _) =
            training::read_game(&mut self.source).map_err(|error| self.name.error(error))?;
        game.ok_or_else(|| self.name.error(Damaged(self.number)))
    }
}

impl Iterator for TrainingFile {
    type Item = Result<LabelledGame, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        (self.source.limit() > 0)
            .then(|| self.next_game().inspect_err(|_| self.source.set_limit(0)))
    }
}
