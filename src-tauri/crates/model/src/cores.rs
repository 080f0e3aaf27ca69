//! How many threads this computer's processor is good for.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

/// The most threads that can run at once, within what this process may use.
pub fn most_threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Physical cores, since a second thread on a core only slows matrix work.
pub fn all_cores() -> usize {
    static COUNT: LazyLock<usize> = LazyLock::new(|| {
        sysinfo::System::physical_core_count().unwrap_or(usize::MAX).clamp(1, most_threads())
    });
    *COUNT
}

/// The same without a hybrid processor's efficiency cores: threads that work in step go at the pace of the slowest.
pub fn performance_cores() -> usize {
    static COUNT: LazyLock<usize> =
        LazyLock::new(|| as_the_system_says().filter(|&it| it > 0).unwrap_or(usize::MAX).min(all_cores()));
    *COUNT
}

/// The performance cores that Linux shows under `root`, among those that the process may run on.
pub fn performance_cores_under(root: &Path) -> Option<usize> {
    let read = |path: &str| std::fs::read_to_string(root.join(path)).ok();
    let about = |cpu: u32, what: &str| read(&format!("sys/devices/system/cpu/cpu{cpu}/{what}"));
    let status = read("proc/self/status")?;
    let allowed = numbers(status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:"))?)?;
    // Intel names its performance cores. Arm rates each core against the fastest.
    let named = read("sys/devices/cpu_core/cpus").and_then(|list| numbers(&list));
    let rating = |cpu| match &named {
        Some(named) => u32::from(named.contains(&cpu)),
        None => about(cpu, "cpu_capacity").and_then(|it| it.trim().parse().ok()).unwrap_or(0),
    };
    let core = |cpu| about(cpu, "topology/thread_siblings_list");
    let cores: Vec<_> = allowed.into_iter().filter_map(|cpu| Some((core(cpu)?, rating(cpu)))).collect();
    let best = cores.iter().map(|(_, rating)| *rating).max()?;
    // Cores of one kind differ a little, as some may run at a higher clock.
    let fast = cores.iter().filter(|(_, rating)| *rating >= best - best / 4);
    Some(fast.map(|(core, _)| core).collect::<BTreeSet<_>>().len())
}

/// Reads a list such as `0-3,8`.
fn numbers(list: &str) -> Option<Vec<u32>> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        Some(first.parse::<u32>().ok()?..=last.parse().ok()?)
    };
    Some(list.trim().split(',').map(range).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
}

#[cfg(not(any(windows, target_os = "macos")))]
fn as_the_system_says() -> Option<usize> {
    performance_cores_under(Path::new("/"))
}

#[cfg(target_os = "macos")]
fn as_the_system_says() -> Option<usize> {
    let mut sysctl = std::process::Command::new("/usr/sbin/sysctl");
    let said = sysctl.args(["-n", "hw.perflevel0.physicalcpu"]).output().ok()?;
    String::from_utf8(said.stdout).ok()?.trim().parse().ok()
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "Windows has no other way to tell the kinds of core apart")]
fn as_the_system_says() -> Option<usize> {
    use windows_sys::Win32::System::SystemInformation::{
        GetSystemCpuSetInformation, SYSTEM_CPU_SET_INFORMATION as CpuSet,
    };
    let (mut sets, mut bytes) = (vec![CpuSet::default(); 1024], 0);
    let room = size_of_val(sets.as_slice()) as u32;
    // SAFETY: the buffer has `room` bytes, and a null handle asks about no process in particular.
    let answered =
        unsafe { GetSystemCpuSetInformation(sets.as_mut_ptr(), room, &mut bytes, std::ptr::null_mut(), 0) };
    sets.truncate(bytes as usize / size_of::<CpuSet>());
    if answered == 0 || sets.iter().any(|set| set.Size as usize != size_of::<CpuSet>()) {
        return None;
    }
    // SAFETY: the union has this one member, which holds only integers.
    let cpus: Vec<_> = sets.iter().map(|set| unsafe { set.Anonymous.CpuSet }).collect();
    // The higher the class, the faster the core.
    let best = cpus.iter().map(|cpu| cpu.EfficiencyClass).max()?;
    let fast = cpus.iter().filter(|cpu| cpu.EfficiencyClass == best);
    Some(fast.map(|cpu| (cpu.Group, cpu.CoreIndex)).collect::<BTreeSet<_>>().len())
}
