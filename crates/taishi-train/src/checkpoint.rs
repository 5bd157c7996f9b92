//! Training's whole state after an epoch. See `docs/formats.md`.

use std::io::Write;
use std::path::Path;

use taishi_search::training::{LANES, MAX_WIDTH};

use crate::Error;
use crate::error::InFile;
use crate::model::{Layout, Model};
use crate::optimizer::Optimizer;

const MAGIC: &[u8; 8] = b"TAISHICP";
const VERSION: u32 = 1;

pub(crate) struct Checkpoint {
    pub(crate) model: Model,
    pub(crate) optimizer: Optimizer,
    pub(crate) epochs_done: u32,
}

/// Writes a file in such a way that a crash leaves either the old one or the new.
pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let mut partial = path.as_os_str().to_owned();
    partial.push(".partial");
    let mut file = std::fs::File::create(&partial).in_file(path)?;
    file.write_all(bytes).and_then(|()| file.sync_all()).in_file(path)?;
    std::fs::rename(&partial, path).in_file(path)
}

impl Checkpoint {
    pub(crate) fn save(&self, path: &Path) -> Result<(), Error> {
        let header = [VERSION, self.model.width as u32, self.epochs_done, self.optimizer.steps];
        let numbers = [&self.model.values, &self.optimizer.momentum, &self.optimizer.variance];
        let words =
            header.into_iter().chain(numbers.into_iter().flatten().map(|number| number.to_bits()));
        let mut bytes: Vec<u8> =
            MAGIC.iter().copied().chain(words.flat_map(u32::to_le_bytes)).collect();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        replace_file(path, &bytes)
    }

    pub(crate) fn load(path: &Path) -> Result<Self, Error> {
        let bytes = std::fs::read(path).in_file(path)?;
        let body = bytes
            .strip_prefix(MAGIC)
            .ok_or_else(|| Error::in_file(path, "it is not a Taishi checkpoint"))?;
        let words: Vec<u32> =
            body.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let damaged =
            || Error::in_file(path, "the checkpoint is damaged. Delete it to train from the start");
        let &[version, width, epochs_done, steps, ref numbers @ .., checksum] = &words[..] else {
            return Err(damaged());
        };
        if version != VERSION {
            return Err(Error::in_file(
                path,
                format!(
                    "it has format version {version}, and this Taishi reads only version {VERSION}"
                ),
            ));
        }
        let width = width as usize;
        let fits = width <= MAX_WIDTH
            && width.is_multiple_of(LANES)
            && numbers.len() == 3 * Layout::new(width).length;
        if !fits || crc32fast::hash(&bytes[..bytes.len() - 4]) != checksum {
            return Err(damaged());
        }
        let length = numbers.len() / 3;
        let [values, momentum, variance] = [0, 1, 2].map(|part| {
            numbers[part * length..][..length].iter().map(|&bits| f32::from_bits(bits)).collect()
        });
        Ok(Self {
            model: Model { width, values },
            optimizer: Optimizer { momentum, variance, steps },
            epochs_done,
        })
    }
}
