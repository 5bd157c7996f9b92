//! How much memory a command may take.

use std::path::Path;

/// The bytes that are free for this process.
pub(crate) fn free() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    room_in_groups(&groups, Path::new("/sys/fs/cgroup")).fold(system.available_memory(), u64::min)
}

/// Where one version of Linux's control groups keeps a group's memory limit and usage.
#[derive(Clone, Copy)]
struct Layout {
    folder: &'static str,
    limit_file: &'static str,
    /// The prefix of the line in `memory.stat` that gives the memory in use.
    used_line: &'static str,
}

const VERSION_1: Layout =
    Layout { folder: "memory", limit_file: "memory.limit_in_bytes", used_line: "total_rss " };
const VERSION_2: Layout = Layout { folder: "", limit_file: "memory.max", used_line: "anon " };

impl Layout {
    /// The bytes that a group has left, if it has a limit.
    fn room_in(self, root: &Path, group: &Path) -> Option<u64> {
        let folder = root.join(self.folder).join(group);
        let read = |name| std::fs::read_to_string(folder.join(name)).ok();
        let limit: u64 = read(self.limit_file)?.trim().parse().ok()?;
        let statistics = read("memory.stat")?;
        let used =
            statistics.lines().find_map(|line| line.strip_prefix(self.used_line)?.parse().ok());
        Some(limit.saturating_sub(used.unwrap_or(0)))
    }
}

/// Yields the free bytes in this process's control group, and in each ancestor of that group. `sysinfo` reads only
/// the outermost group, but a service or a batch job runs in a nested group, whose limit may be lower.
///
/// `groups` is the text of `/proc/self/cgroup`, in which each line is `ID:CONTROLLERS:PATH`.
fn room_in_groups(groups: &str, root: &Path) -> impl Iterator<Item = u64> {
    let own_groups =
        groups.lines().filter_map(|line| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "memory", path] => Some((VERSION_1, path)),
            [_, "", path] => Some((VERSION_2, path)),
            _ => None,
        });
    own_groups.flat_map(move |(layout, path)| {
        let group_and_parents = Path::new(path.trim_start_matches('/')).ancestors();
        group_and_parents.filter_map(move |group| layout.room_in(root, group))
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
