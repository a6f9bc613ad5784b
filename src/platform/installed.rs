//! How much memory this process could have.

use std::{fs, path::Path};

/// The machine's memory, or the limit of a control group (a container, a Slurm job) if less.
pub(crate) fn installed_megabytes() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0);
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let group = group_limit(&membership, Path::new("/sys/fs/cgroup"));
    machine.into_iter().chain(group).min().map(|bytes| bytes >> 20)
}

/// The least limit of the groups in `membership`, and of all the groups that hold them.
fn group_limit(membership: &str, mount: &Path) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (hierarchy, file) = match controllers {
            "" => ("", "memory.max"),
            _ if controllers.contains("memory") => ("memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group: &Path| {
            let text = fs::read_to_string(mount.join(hierarchy).join(group).join(file)).ok()?;
            text.trim().parse::<u64>().ok()
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(read).min()
    };
    membership.lines().filter_map(limit_of).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_of_an_outer_group_holds_for_an_inner_one() {
        let mount = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("slurm/job/step/memory.max", "max\n"),
            ("slurm/job/memory.max", "500\n"),
            ("slurm/memory.max", "9000\n"),
            ("memory/old/memory.limit_in_bytes", "70\n"),
        ] {
            let path = mount.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        assert_eq!(group_limit("0::/slurm/job/step\n", mount.path()), Some(500));
        assert_eq!(group_limit("3:cpu:/slurm\n4:memory:/old/task\n", mount.path()), Some(70));
        assert_eq!(group_limit("0::/\n", mount.path()), None);
        assert_eq!(group_limit("", mount.path()), None);
    }
}
