//! One table as it is stored: a header, an index, the blocks and a checksum. `docs/internals/tablebase.md` has
//! the format.

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use taishi_core::{Color, Role, Rules};

use crate::format::block;
use crate::index::cells::Cells;
use crate::index::placement::Placement;
use crate::index::slab::Slab;
use crate::{Error, MAX_PIECES, Material};

pub(crate) const EXTENSION: &str = "table";
const MAGIC: &[u8; 8] = b"TAISHITB";
const VERSION: u32 = 1;
const NAME_SIZE: usize = 32;
const HEADER_SIZE: usize = MAGIC.len() + 4 + NAME_SIZE + 4;
/// No slab packs to more than this.
const MAX_BLOCK_SIZE: u32 = 1 << 16;

/// Which table it is. It displays as its file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    /// The pieces.
    pub material: Material,
    /// The preset under which it is true.
    pub rules: Rules,
}

impl Name {
    fn of_file(path: &Path) -> Option<Self> {
        let (material, rules) = path.file_stem()?.to_str()?.split_once('.')?;
        let material = material.parse::<Material>().ok()?;
        let is_storable = (3..=MAX_PIECES).contains(&material.pieces());
        is_storable.then_some(Self { material, rules: rules.parse().ok()? })
    }

    /// The table of `standard` that gives this one's values too, once its wins by perpetual check
    /// are taken for draws. The presets differ further only if an elephant can be checked or pinned.
    pub(crate) fn stand_in(self) -> Option<Self> {
        let has_spare = |side: Color| self.material.spares().any(|(color, _)| color == side);
        let differs =
            self.material.spares().any(|(color, role)| role == Role::Elephant && has_spare(!color));
        (self.rules == Rules::FairyStockfish && !differs)
            .then_some(Self { rules: Rules::Standard, ..self })
    }

    fn padded(self) -> String {
        format!("{:NAME_SIZE$}", format!("{} {}", self.material, self.rules))
    }

    /// It makes a block's checksum fail anywhere but in its own place of its own table.
    fn block_checksum(self, entry: u32, block: &[u8]) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(self.padded().as_bytes());
        hasher.update(&entry.to_le_bytes());
        hasher.update(block);
        hasher.finalize().to_le_bytes()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}.{}.{EXTENSION}", self.material, self.rules))
    }
}

/// A slab's place in the index.
pub(crate) fn entry(material: Material, number: u32, mover: Color) -> u32 {
    mover.index() as u32 * Placement::count(material) + number
}

/// Writes packed slabs, in the order of their entries.
pub(crate) fn write(file: impl Write, name: Name, blocks: &[(u32, Vec<u8>)]) -> io::Result<()> {
    let entries = 2 * Placement::count(name.material);
    let (mut end, mut next) = (HEADER_SIZE + 4 * (entries as usize + 1), blocks.iter().peekable());
    let mut index = Vec::new();
    for entry in 0..=entries {
        index.extend((end as u32).to_le_bytes());
        end += next.next_if(|block| block.0 == entry).map_or(0, |block| block.1.len() + 4);
    }
    let size = u32::try_from(end + 4).map_err(io::Error::other)?;

    let mut file = io::BufWriter::with_capacity(1 << 20, file);
    let mut hasher = crc32fast::Hasher::new();
    let mut put = |parts: &[&[u8]]| {
        parts.iter().inspect(|part| hasher.update(part)).try_for_each(|part| file.write_all(part))
    };
    put(&[MAGIC, &VERSION.to_le_bytes(), name.padded().as_bytes(), &size.to_le_bytes(), &index])?;
    for (entry, block) in blocks {
        put(&[block, &name.block_checksum(*entry, block)])?;
    }
    file.write_all(&hasher.finalize().to_le_bytes())?;
    file.flush()
}

enum Source {
    BuiltIn(&'static [u8]),
    /// It is opened for each block, which costs little beside the unpacking. A folder can hold more
    /// files than may be open, and a forked process would share an open file's offset.
    Disk(PathBuf),
}

pub(crate) struct TableFile {
    pub(crate) name: Name,
    pub(crate) path: PathBuf,
    size: u64,
    /// That of the whole file, as its end states it.
    pub(crate) checksum: u32,
    source: Source,
}

impl TableFile {
    pub(crate) fn built_in(name: Name, bytes: &'static [u8]) -> Self {
        let path = format!("the built-in {name}").into();
        let checksum = number_at(bytes, bytes.len() - 4);
        Self { name, path, size: bytes.len() as u64, checksum, source: Source::BuiltIn(bytes) }
    }

    /// Checks the header and the size. Each block is checked when it is read.
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let refuse = |cause: &str| unusable(path, cause);
        let name = Name::of_file(path)
            .ok_or_else(|| refuse("its name is not one such as KGvKG.standard.table"))?;
        let metadata = path.metadata().map_err(|error| Error::system(path, &error))?;
        let (size, mut header) = (metadata.len(), [0; HEADER_SIZE]);
        if !metadata.is_file() || size < HEADER_SIZE as u64 {
            return Err(refuse("it is cut short, or not a Taishi table"));
        }
        let mut checksum = [0; 4];
        let read = File::open(path).and_then(|mut file| {
            file.read_exact(&mut header)?;
            file.seek(SeekFrom::End(-4))?;
            file.read_exact(&mut checksum)
        });
        read.map_err(|error| Error::system(path, &error))?;
        let version = number_at(&header, MAGIC.len());
        let stated_size = u64::from(number_at(&header, HEADER_SIZE - 4));
        if !header.starts_with(MAGIC) {
            Err(refuse("it is not a Taishi table"))
        } else if version != VERSION {
            Err(refuse(&format!("it has version {version}, and this Taishi reads {VERSION}")))
        } else if !header[MAGIC.len() + 4..].starts_with(name.padded().as_bytes()) {
            Err(refuse("it holds another ending or preset than its name says"))
        } else if size != stated_size {
            Err(refuse(&format!("it has {size} bytes, and should have {stated_size}")))
        } else {
            // The working folder may change.
            let absolute =
                std::path::absolute(path).map_err(|error| Error::system(path, &error))?;
            let checksum = u32::from_le_bytes(checksum);
            Ok(Self { name, path: path.into(), size, checksum, source: Source::Disk(absolute) })
        }
    }

    /// A way to read so many bytes from an offset.
    fn reader(&self) -> Result<impl FnMut(u64, usize) -> Result<Vec<u8>, Error>, Error> {
        trait Seekable: Read + Seek {}
        impl<T: Read + Seek> Seekable for T {}

        let refused = |error: io::Error| Error::system(&self.path, &error);
        let mut source: Box<dyn Seekable> = match &self.source {
            Source::BuiltIn(all) => Box::new(Cursor::new(*all)),
            Source::Disk(path) => Box::new(File::open(path).map_err(refused)?),
        };
        Ok(move |offset, length| {
            let mut bytes = vec![0; length];
            let read =
                source.seek(SeekFrom::Start(offset)).and_then(|_| source.read_exact(&mut bytes));
            read.map(|()| bytes).map_err(refused)
        })
    }

    /// The slab of a stored placement.
    pub(crate) fn slab(&self, number: u32, mover: Color) -> Result<Box<Slab>, Error> {
        let (entry, mut read) = (entry(self.name.material, number, mover), self.reader()?);
        let bounds = read(HEADER_SIZE as u64 + 4 * u64::from(entry), 8)?;
        let (start, end) = (number_at(&bounds, 0), number_at(&bounds, 4));
        let damaged = || unusable(&self.path, &format!("it is damaged in block {entry}"));
        if end.wrapping_sub(start) > MAX_BLOCK_SIZE || start > end || u64::from(end) > self.size {
            return Err(damaged());
        }
        let bytes = read(start.into(), (end - start) as usize)?;
        let is_sound =
            |&(block, sum): &(_, &[u8; 4])| self.name.block_checksum(entry, block) == *sum;
        let sound = bytes.split_last_chunk().filter(is_sound);
        let unpack =
            |((block, _), placement)| block::unpack(block, &Cells::legal(&placement, mover));
        sound.zip(Placement::numbered(self.name.material, number)).map(unpack).ok_or_else(damaged)
    }

    /// Compares the whole file with its checksum.
    pub(crate) fn check(&self) -> Result<(), Error> {
        const PIECE: u64 = 1 << 20;
        let (mut hasher, end, mut read) = (crc32fast::Hasher::new(), self.size - 4, self.reader()?);
        for start in (0..end).step_by(PIECE as usize) {
            hasher.update(&read(start, PIECE.min(end - start) as usize)?);
        }
        let is_sound = hasher.finalize() == self.checksum;
        is_sound.then_some(()).ok_or_else(|| unusable(&self.path, "it is damaged"))
    }
}

fn unusable(path: &Path, cause: &str) -> Error {
    Error::Unusable { path: path.display().to_string(), cause: cause.into() }
}

fn number_at(bytes: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|index| bytes[offset + index]))
}
