//! Zeroed memory for the transposition table.

#[cfg(not(target_family = "wasm"))]
pub(crate) use mapped::{Pages, SLACK, zeroed};
#[cfg(target_family = "wasm")]
pub(crate) use on_the_heap::{Pages, SLACK, zeroed};

/// Pages from the system are zero until touched, so even a huge table is ready at once.
#[cfg(not(target_family = "wasm"))]
mod mapped {
    pub(crate) type Pages = memmap2::MmapMut;

    /// A page starts with a whole bucket, so no bytes are lost to alignment.
    pub(crate) const SLACK: usize = 0;

    pub(crate) fn zeroed(bytes: usize) -> std::io::Result<Pages> {
        let pages = Pages::map_anon(bytes)?;
        // Large pages are only a speed-up, so a refusal does not matter.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(pages)
    }
}

#[cfg(target_family = "wasm")]
mod on_the_heap {
    pub(crate) type Pages = Vec<u8>;

    /// The heap may not align the vector to a bucket. With this many spare bytes, the table has as many whole
    /// buckets as on other targets, so the search gives the same results.
    pub(crate) const SLACK: usize = 31;

    pub(crate) fn zeroed(bytes: usize) -> std::io::Result<Pages> {
        bytemuck::try_zeroed_vec(bytes.saturating_add(SLACK))
            .map_err(|()| std::io::ErrorKind::OutOfMemory.into())
    }
}
