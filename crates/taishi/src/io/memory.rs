//! How much memory a command may take.

use std::path::Path;

/// In bytes.
pub(crate) fn free() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    room_in_groups(&groups, Path::new("/sys/fs/cgroup")).fold(system.available_memory(), u64::min)
}

/// What each of Linux's control groups above this process leaves it. `sysinfo` reads only the outermost,
/// and a service or a batch job is deeper than that.
fn room_in_groups(groups: &str, root: &Path) -> impl Iterator<Item = u64> {
    let own =
        groups.lines().filter_map(move |line| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", path] => Some((root.to_owned(), path, "memory.max", "anon ")),
            [_, "memory", path] => {
                Some((root.join("memory"), path, "memory.limit_in_bytes", "total_rss "))
            }
            _ => None,
        });
    own.flat_map(|(root, path, limit, used)| {
        Path::new(path.trim_start_matches('/')).ancestors().filter_map(move |group| {
            let read = |name| std::fs::read_to_string(root.join(group).join(name)).ok();
            let limit: u64 = read(limit)?.trim().parse().ok()?;
            let used =
                read("memory.stat")?.lines().find_map(|line| line.strip_prefix(used)?.parse().ok());
            Some(limit.saturating_sub(used.unwrap_or(0)))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_group_counts_however_deep_it_is() {
        let root = tempfile::tempdir().unwrap();
        for (group, file, limit, used) in [
            ("jobs", "memory.max", "900", "anon_thp 7\nanon 400"),
            ("jobs/ours", "memory.max", "max", "anon 100"),
            ("memory/old", "memory.limit_in_bytes", "300\n", "total_rss 100"),
        ] {
            let folder = root.path().join(group);
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(folder.join(file), limit).unwrap();
            std::fs::write(folder.join("memory.stat"), used).unwrap();
        }
        let left = |groups| room_in_groups(groups, root.path()).min();
        assert_eq!(
            ["0::/jobs/ours", "1:cpu:/\n4:memory:/old", "0::/"].map(left),
            [Some(500), Some(200), None]
        );
    }
}
