//! Opening a file of self-play games, and adding to it.

use std::fs::File;
use std::io::{BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use taishi_record::selfplay::{PlayedGame, Reader, Run, header};

use crate::error::InFile;
use crate::{Error, settings};

pub(crate) fn open(path: &Path) -> Result<Reader<BufReader<File>>, Error> {
    File::open(path).and_then(|file| Reader::new(BufReader::new(file))).in_file(path)
}

pub(crate) struct Appender {
    path: PathBuf,
    file: File,
}

impl Appender {
    /// Opens or creates a file for a run, shows `existing` its games, and drops a last one cut short.
    /// A file in which the run's seed has other settings is refused.
    pub(crate) fn open(
        path: &Path,
        run: &Run,
        mut existing: impl FnMut(&PlayedGame),
    ) -> Result<Self, Error> {
        let mut file =
            File::options().write(true).create(true).truncate(false).open(path).in_file(path)?;
        if taishi_output::is_locked_by_another(&file) {
            return Err(Error::in_file(
                path,
                "another process is writing to it. Give each its own file",
            ));
        }
        let mut reader = open(path)?;
        while let Some(game) = reader.next_game().in_file(path)? {
            existing(&game);
        }
        let earlier = reader.run(run.seed);
        let differences =
            earlier.map(|earlier| settings::differences(&earlier.settings, &run.settings));
        if let Some(differences) = differences.filter(|differences| !differences.is_empty()) {
            let (seed, differences) = (run.seed, differences.join("; "));
            let cause = format!(
                "it has a run of seed {seed} with other settings: {differences}. Use another --seed, or another file"
            );
            return Err(Error::in_file(path, cause));
        }
        let mut prepare = || {
            file.set_len(reader.offset())?;
            // Raising the version changes nothing about the games that the file has.
            file.write_all(&header())?;
            file.seek(SeekFrom::End(0))?;
            if earlier.is_none() { file.write_all(&run.to_bytes()) } else { Ok(()) }
        };
        prepare().in_file(path)?;
        Ok(Self { path: path.to_owned(), file })
    }

    pub(crate) fn append(&mut self, game: &PlayedGame) -> Result<(), Error> {
        self.file.write_all(&game.to_bytes()).in_file(&self.path)
    }
}

#[cfg(test)]
mod tests {
    use taishi_core::{Color, Position};
    use taishi_record::selfplay::GameId;

    use super::*;

    fn run() -> Run {
        Run { seed: 9, settings: "the nodes: 5".into() }
    }

    fn game(number: u32) -> PlayedGame {
        let moves = vec![("7g7f".parse().unwrap(), None), ("3c3d".parse().unwrap(), Some(-40))];
        PlayedGame {
            id: GameId { seed: 9, number },
            start: Position::start(),
            winner: Some(Color::White),
            moves,
        }
    }

    fn two_games() -> Vec<u8> {
        [header(), run().to_bytes(), game(0).to_bytes(), game(1).to_bytes()].concat()
    }

    fn read_all(path: &Path) -> Result<Vec<PlayedGame>, Error> {
        let mut games = Vec::new();
        Appender::open(path, &run(), |game| games.push(game.clone())).map(|_| games)
    }

    #[test]
    fn a_file_cut_anywhere_keeps_its_whole_games_and_takes_more() {
        let (path, bytes) = (tempfile::NamedTempFile::new().unwrap().into_temp_path(), two_games());
        for length in 0..=bytes.len() {
            std::fs::write(&path, &bytes[..length]).unwrap();
            Appender::open(&path, &run(), |_| ()).unwrap().append(&game(7)).unwrap();
            let lost = (bytes.len() - length).div_ceil(game(0).to_bytes().len());
            let expected: Vec<_> =
                (0..2_usize.saturating_sub(lost) as u32).chain([7]).map(game).collect();
            assert_eq!(read_all(&path).unwrap(), expected);
        }
    }

    #[test]
    fn a_game_from_another_position_joins_a_file_of_version_1() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let start = "4k4/9/6p2/9/9/9/2P6/9/4K4 b - 31".parse().unwrap();
        let games = [game(0), PlayedGame { start, ..game(1) }];
        std::fs::write(&path, [&b"TAISHISP\x01\0\0\0"[..], &games[0].to_bytes()].concat()).unwrap();
        Appender::open(&path, &run(), |_| ()).unwrap().append(&games[1]).unwrap();
        assert_eq!(read_all(&path).unwrap(), games);
        assert!(std::fs::read(&path).unwrap().starts_with(&header()));
    }

    #[test]
    fn any_damaged_byte_is_reported_and_the_file_is_left_alone() {
        let (path, bytes) = (tempfile::NamedTempFile::new().unwrap().into_temp_path(), two_games());
        for index in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[index] ^= 0x40;
            std::fs::write(&path, &damaged).unwrap();
            assert!(read_all(&path).is_err(), "byte {index}");
            assert_eq!(std::fs::read(&path).unwrap(), damaged);
        }
    }
}
