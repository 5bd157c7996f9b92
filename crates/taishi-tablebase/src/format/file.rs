//! One table as it is stored: a header, an index, the blocks and a checksum.
//! `docs/internals/tablebase.md` has the format.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use taishi_core::Color;

use crate::format::block;
use crate::index::placement::Placement;
use crate::index::position_set::PositionSet;
use crate::index::slab::Slab;
use crate::{Error, Material, Name};

const MAGIC: &[u8; 8] = b"TAISHITB";
const VERSION: u32 = 1;

/// The bytes of each number in the file, which is a little-endian `u32`.
const NUMBER_SIZE: usize = size_of::<u32>();
const NAME_SIZE: usize = 32;

// The header has the magic, the version, the name and the file's size.
const VERSION_OFFSET: usize = MAGIC.len();
const NAME_OFFSET: usize = VERSION_OFFSET + NUMBER_SIZE;
const SIZE_OFFSET: usize = NAME_OFFSET + NAME_SIZE;
const HEADER_SIZE: usize = SIZE_OFFSET + NUMBER_SIZE;

/// No slab packs to more bytes than this.
const MAX_BLOCK_SIZE: u32 = 1 << 16;
/// A whole file is read and written this many bytes at a time.
const BUFFER_SIZE: usize = 1 << 20;

/// A slab, ready to be written.
pub(crate) struct PackedSlab {
    entry: u32,
    block: Vec<u8>,
}

impl PackedSlab {
    /// Packs the slab of a canonical placement.
    pub(crate) fn new(
        material: Material,
        placement: &Placement,
        mover: Color,
        slab: &Slab,
    ) -> Self {
        Self {
            entry: index_entry(material, placement.number(), mover),
            block: block::pack(slab, &PositionSet::legal(placement, mover)),
        }
    }
}

/// A slab's place in the index. All the slabs with Black to move come first.
fn index_entry(material: Material, placement_number: u32, mover: Color) -> u32 {
    mover.index() as u32 * Placement::count(material) + placement_number
}

/// A table's name as its header has it.
fn padded(name: Name) -> String {
    format!("{:NAME_SIZE$}", format!("{} {}", name.material, name.rules))
}

/// The checksum covers the name and the entry too, so that it fails for a block that is read from
/// another place or another table.
fn block_checksum(name: Name, entry: u32, block: &[u8]) -> [u8; NUMBER_SIZE] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(padded(name).as_bytes());
    hasher.update(&entry.to_le_bytes());
    hasher.update(block);
    hasher.finalize().to_le_bytes()
}

/// Writes a table. The slabs must be in the order of their entries.
pub(crate) fn write(file: impl Write, name: Name, slabs: &[PackedSlab]) -> io::Result<()> {
    let offsets = block_offsets(name.material, slabs);
    let end_of_blocks = offsets[offsets.len() - 1];
    let size = u32::try_from(end_of_blocks + NUMBER_SIZE).map_err(io::Error::other)?;

    let mut file = io::BufWriter::with_capacity(BUFFER_SIZE, file);
    let mut hasher = crc32fast::Hasher::new();
    let mut put = |bytes: &[u8]| {
        hasher.update(bytes);
        file.write_all(bytes)
    };
    put(MAGIC)?;
    put(&VERSION.to_le_bytes())?;
    put(padded(name).as_bytes())?;
    put(&size.to_le_bytes())?;
    for offset in offsets {
        put(&(offset as u32).to_le_bytes())?;
    }
    for slab in slabs {
        put(&slab.block)?;
        put(&block_checksum(name, slab.entry, &slab.block))?;
    }
    file.write_all(&hasher.finalize().to_le_bytes())?;
    file.flush()
}

/// The index: where each entry's block starts, and where the last one ends. An entry with no slab
/// has a block of no bytes.
fn block_offsets(material: Material, slabs: &[PackedSlab]) -> Vec<usize> {
    let entries = 2 * Placement::count(material);
    let mut offset = HEADER_SIZE + NUMBER_SIZE * (entries as usize + 1);
    let mut offsets = vec![offset];
    let mut slabs = slabs.iter().peekable();
    for entry in 0..entries {
        if let Some(slab) = slabs.next_if(|slab| slab.entry == entry) {
            offset += slab.block.len() + NUMBER_SIZE;
        }
        offsets.push(offset);
    }
    offsets
}

enum Source {
    BuiltIn(&'static [u8]),
    /// The file is opened anew for each block, which costs little beside the unpacking. Keeping the
    /// file open would have two drawbacks. A folder can hold more tables than the system lets a
    /// process open, and a forked process would share the file's offset.
    Disk(PathBuf),
}

pub(crate) struct TableFile {
    pub(crate) name: Name,
    /// The path as messages give it.
    pub(crate) path: PathBuf,
    size: u64,
    /// The checksum of the whole file, as its last bytes state it.
    pub(crate) checksum: u32,
    source: Source,
}

impl TableFile {
    pub(crate) fn built_in(name: Name, bytes: &'static [u8]) -> Self {
        let path = format!("the built-in {name}").into();
        let checksum = number_at(bytes, bytes.len() - NUMBER_SIZE);
        Self { name, path, size: bytes.len() as u64, checksum, source: Source::BuiltIn(bytes) }
    }

    /// Checks the header and the size. Each block is checked when it is read.
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let refused = |error: io::Error| Error::system(path, &error);
        let Some(name) = Name::of_file(path) else {
            return Err(Error::unusable(path, "its name is not one such as KGvKG.standard.table"));
        };
        let metadata = path.metadata().map_err(refused)?;
        let size = metadata.len();
        if !metadata.is_file() || size < HEADER_SIZE as u64 {
            return Err(Error::unusable(path, "it is cut short, or not a Taishi table"));
        }
        let (header, checksum) = read_header_and_checksum(path).map_err(refused)?;
        check_header(&header, name, size).map_err(|cause| Error::unusable(path, cause))?;
        // The path is made absolute, because the working directory may change before a block is
        // read.
        let source = Source::Disk(std::path::absolute(path).map_err(refused)?);
        Ok(Self { name, path: path.into(), size, checksum, source })
    }

    fn reader(&self) -> Result<Reader<'_>, Error> {
        let input: Box<dyn ReadAndSeek> = match &self.source {
            Source::BuiltIn(bytes) => Box::new(Cursor::new(*bytes)),
            Source::Disk(path) => {
                Box::new(File::open(path).map_err(|error| Error::system(&self.path, &error))?)
            }
        };
        Ok(Reader { input, path: &self.path })
    }

    /// Reads and unpacks the slab of the canonical placement with this number.
    pub(crate) fn slab(&self, number: u32, mover: Color) -> Result<Box<Slab>, Error> {
        let entry = index_entry(self.name.material, number, mover);
        let damaged = || Error::unusable(&self.path, format!("it is damaged in block {entry}"));
        let mut reader = self.reader()?;

        // A block ends where the next entry's starts.
        let entry_offset = HEADER_SIZE + NUMBER_SIZE * entry as usize;
        let bounds = reader.read_at(entry_offset as u64, 2 * NUMBER_SIZE)?;
        let start = number_at(&bounds, 0);
        let end = number_at(&bounds, NUMBER_SIZE);
        if start > end || end - start > MAX_BLOCK_SIZE || u64::from(end) > self.size {
            return Err(damaged());
        }

        let bytes = reader.read_at(start.into(), (end - start) as usize)?;
        let (block, checksum) = bytes.split_last_chunk().ok_or_else(damaged)?;
        if *checksum != block_checksum(self.name, entry, block) {
            return Err(damaged());
        }
        let placement = Placement::from_number(self.name.material, number).ok_or_else(damaged)?;
        Ok(block::unpack(block, &PositionSet::legal(&placement, mover)))
    }

    /// Compares the whole file with its checksum.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let mut reader = self.reader()?;
        let mut hasher = crc32fast::Hasher::new();
        let end = self.size - NUMBER_SIZE as u64;
        for start in (0..end).step_by(BUFFER_SIZE) {
            let length = (end - start).min(BUFFER_SIZE as u64);
            hasher.update(&reader.read_at(start, length as usize)?);
        }
        if hasher.finalize() != self.checksum {
            return Err(Error::unusable(&self.path, "it is damaged"));
        }
        Ok(())
    }
}

fn read_header_and_checksum(path: &Path) -> io::Result<([u8; HEADER_SIZE], u32)> {
    let mut file = File::open(path)?;
    let mut header = [0; HEADER_SIZE];
    file.read_exact(&mut header)?;
    let mut checksum = [0; NUMBER_SIZE];
    file.seek(SeekFrom::End(-(NUMBER_SIZE as i64)))?;
    file.read_exact(&mut checksum)?;
    Ok((header, u32::from_le_bytes(checksum)))
}

/// Says what is wrong, if the header is not that of a file with this name and size.
fn check_header(header: &[u8; HEADER_SIZE], name: Name, size: u64) -> Result<(), String> {
    if !header.starts_with(MAGIC) {
        return Err("it is not a Taishi table".into());
    }
    let version = number_at(header, VERSION_OFFSET);
    if version != VERSION {
        return Err(format!("it has version {version}, and this Taishi reads {VERSION}"));
    }
    if !header[NAME_OFFSET..].starts_with(padded(name).as_bytes()) {
        return Err("it holds another ending or preset than its name says".into());
    }
    let stated_size = u64::from(number_at(header, SIZE_OFFSET));
    if size != stated_size {
        return Err(format!("it has {size} bytes, and should have {stated_size}"));
    }
    Ok(())
}

trait ReadAndSeek: Read + Seek {}
impl<T: Read + Seek> ReadAndSeek for T {}

/// An open table, whether it is built in or on disk.
struct Reader<'a> {
    input: Box<dyn ReadAndSeek>,
    path: &'a Path,
}

impl Reader<'_> {
    fn read_at(&mut self, offset: u64, length: usize) -> Result<Vec<u8>, Error> {
        let refused = |error: io::Error| Error::system(self.path, &error);
        let mut bytes = vec![0; length];
        self.input.seek(SeekFrom::Start(offset)).map_err(refused)?;
        self.input.read_exact(&mut bytes).map_err(refused)?;
        Ok(bytes)
    }
}

fn number_at(bytes: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|index| bytes[offset + index]))
}
