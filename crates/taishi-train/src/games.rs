//! Opening a file of self-play games, and adding to it.

use std::fs::File;
use std::io::{self, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use taishi_record::selfplay::{PlayedGame, Reader, Run, header};

use crate::Error;
use crate::error::InFile;
use crate::settings::StoredSettings;

pub(crate) type GameReader = Reader<BufReader<File>>;

pub(crate) fn open(path: &Path) -> Result<GameReader, Error> {
    File::open(path).and_then(|file| Reader::new(BufReader::new(file))).in_file(path)
}

/// A file that has been locked and read to its end, and not yet changed.
pub(crate) struct GameFile {
    path: PathBuf,
    file: File,
    reader: GameReader,
}

impl GameFile {
    /// Opens or creates a file, and passes each of its games to `on_game`.
    pub(crate) fn open(path: &Path, mut on_game: impl FnMut(&PlayedGame)) -> Result<Self, Error> {
        let file =
            File::options().write(true).create(true).truncate(false).open(path).in_file(path)?;
        if taishi_output::is_locked_by_another(&file) {
            let cause = "another process is writing to it. Give each its own file";
            return Err(Error::in_file(path, cause));
        }
        let mut reader = open(path)?;
        while let Some(game) = reader.next_game().in_file(path)? {
            on_game(&game);
        }
        Ok(Self { path: path.to_owned(), file, reader })
    }

    /// The settings that the file stores for the games of a seed. Versions 1 and 2 store no settings.
    pub(crate) fn settings_of(&self, seed: u64) -> Option<StoredSettings> {
        self.reader.run(seed).map(|run| StoredSettings::parse(&run.settings))
    }

    /// Starts the run of a seed, or resumes it. The run is refused if the file has that seed with other
    /// settings.
    pub(crate) fn begin_run(
        mut self,
        seed: u64,
        settings: &StoredSettings,
    ) -> Result<Appender, Error> {
        let earlier = self.settings_of(seed);
        if let Some(earlier) = &earlier {
            let differences = earlier.differences(settings);
            if !differences.is_empty() {
                return Err(Error::SeedHasOtherSettings { path: self.path, seed, differences });
            }
        }
        self.prepare_to_append().in_file(&self.path)?;
        if earlier.is_none() {
            let run = Run { seed, settings: settings.to_string() };
            self.file.write_all(&run.to_bytes()).in_file(&self.path)?;
        }
        Ok(Appender { path: self.path, file: self.file })
    }

    fn prepare_to_append(&mut self) -> io::Result<()> {
        // This drops a last game that a crash has cut short.
        self.file.set_len(self.reader.offset())?;
        // The new header raises the version, which changes nothing about the games that are there.
        self.file.write_all(&header())?;
        self.file.seek(SeekFrom::End(0))?;
        Ok(())
    }
}

/// Adds the games of one run to a file.
pub(crate) struct Appender {
    path: PathBuf,
    file: File,
}

impl Appender {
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

    fn begin_run(path: &Path, on_game: impl FnMut(&PlayedGame)) -> Result<Appender, Error> {
        let Run { seed, settings } = run();
        GameFile::open(path, on_game)?.begin_run(seed, &StoredSettings::parse(&settings))
    }

    fn read_all(path: &Path) -> Result<Vec<PlayedGame>, Error> {
        let mut games = Vec::new();
        begin_run(path, |game| games.push(game.clone()))?;
        Ok(games)
    }

    #[test]
    fn a_file_cut_anywhere_keeps_its_whole_games_and_takes_more() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let bytes = two_games();
        for length in 0..=bytes.len() {
            std::fs::write(&path, &bytes[..length]).unwrap();
            begin_run(&path, |_| ()).unwrap().append(&game(7)).unwrap();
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
        begin_run(&path, |_| ()).unwrap().append(&games[1]).unwrap();
        assert_eq!(read_all(&path).unwrap(), games);
        assert!(std::fs::read(&path).unwrap().starts_with(&header()));
    }

    #[test]
    fn any_damaged_byte_is_reported_and_the_file_is_left_alone() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let bytes = two_games();
        for index in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[index] ^= 0x40;
            std::fs::write(&path, &damaged).unwrap();
            assert!(read_all(&path).is_err(), "byte {index}");
            assert_eq!(std::fs::read(&path).unwrap(), damaged);
        }
    }
}
