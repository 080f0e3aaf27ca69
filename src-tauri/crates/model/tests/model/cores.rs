//! Counting performance cores, from made-up copies of what Linux shows.

use std::fs;

use umc_model::{all_cores, most_threads, performance_cores, performance_cores_under};

/// Each core is its processors and its capacity.
fn count(cores: &[(&str, Option<u32>)], named: Option<&str>, allowed: &str) -> Option<usize> {
    let root = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, format!("{text}\n")).unwrap();
    };
    write("proc/self/status", &format!("Name:\tumc\nCpus_allowed:\tff\nCpus_allowed_list:\t{allowed}"));
    named.inspect(|list| write("sys/devices/cpu_core/cpus", list));
    for (siblings, capacity) in cores {
        for cpu in siblings.split(',') {
            write(&format!("sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list"), siblings);
            capacity.inspect(|it| {
                write(&format!("sys/devices/system/cpu/cpu{cpu}/cpu_capacity"), &it.to_string())
            });
        }
    }
    performance_cores_under(root.path())
}

#[test]
fn efficiency_cores_and_second_threads_are_not_counted() {
    let intel = ["0,1", "2,3", "4", "5", "6", "7"].map(|core| (core, None));
    assert_eq!(count(&intel, Some("0-3"), "0-7"), Some(2));
    assert_eq!(count(&intel, None, "0-7"), Some(6));
    let arm =
        [("0", 400), ("1", 400), ("2", 870), ("3", 870), ("4", 1024)].map(|(core, it)| (core, Some(it)));
    assert_eq!(count(&arm, None, "0-4"), Some(3));
}

#[test]
fn only_the_cores_that_the_process_may_use_are_counted() {
    let intel = ["0,1", "2,3", "4", "5", "6", "7"].map(|core| (core, None));
    assert_eq!(count(&intel, Some("0-3"), "0-1,5"), Some(1));
    assert_eq!(count(&intel, Some("0-3"), "5-7"), Some(3));
    // The list also has room for processors that aren't there.
    assert_eq!(count(&intel, Some("0-3"), "0-127"), Some(2));
}

#[test]
fn a_system_that_says_nothing_still_gets_a_thread() {
    assert_eq!(count(&[], None, "0-3"), None);
    assert_eq!(count(&[("0", None)], None, "all"), None);
    assert!([1, performance_cores(), all_cores(), most_threads()].is_sorted());
}
