//! Homes and files on other than a plain local disk.

use crate::support::*;

#[test]
fn home_in_a_synced_folder_gets_a_warning() {
    let desk = Desk::empty();
    let places = [
        ("OneDrive - Alder LLP", Some("OneDrive")),
        ("My Drive (ida@example.com)", Some("Google Drive")),
        ("My Driver Agreements", None),
    ];
    for (folder, service) in places {
        let told = desk.run(&format!("init --home '{folder}/vault'")).status(0).err;
        let named = told.split_once(" is on ").and_then(|(_, rest)| rest.split(',').next());
        assert_eq!(named, service, "{told}");
    }
    desk.run("check --home 'OneDrive - Alder LLP/vault'")
        .status(0)
        .says("is on OneDrive")
        .says("better place");
}

#[test]
fn home_on_a_share_gets_a_warning_but_not_one_on_a_disk_that_is_mounted_inside_it() {
    let desk = Desk::empty();
    let root = desk.path("").canonicalize().unwrap();
    let mounts =
        [("", "ext4"), (r"all\040clients", "cifs"), (r"all\040clients/disk", "ext4"), ("tmp", "nfs4")];
    let line = |(folder, kind)| format!("source {} {kind} rw 0 0\n", root.join(folder).display());
    desk.write("mounts", mounts.map(line).concat());
    let init = |home: &str| {
        std::fs::create_dir_all(desk.path(home)).unwrap();
        let line = r#"mount --bind mounts /proc/$$/mounts && exec "$UMC" init --home "$0""#;
        desk.shell(&format!("unshare -rm sh -c '{line}' '{home}'"), "").status(0).err
    };
    // The user's own folder is on a share too, so it isn't offered.
    let told = init("all clients/vault");
    assert!(told.contains("is on a network share") && !told.contains("better place"), "{told}");
    for home in ["all clients/disk/vault", "all clients 2"] {
        assert!(!init(home).contains("is on"));
    }
}

#[test]
fn backup_is_written_where_flushing_is_unsupported_but_not_where_it_fails() {
    let desk = Desk::new();
    let back_up = |name: &str, fault: &str| {
        std::fs::create_dir(desk.path(name)).unwrap();
        // The backup's folder is flushed last.
        let strace =
            format!("strace -o trace -P \"$PWD/{name}\" -e trace=fsync -e inject=fsync:error={fault}");
        let run = desk.shell(&format!("{strace} \"$UMC\" backup {name}/backup"), "");
        (run, std::fs::read_to_string(desk.path("trace")).unwrap())
    };
    // As on macOS, where the full flush is refused and the plain one is taken.
    let (run, trace) = back_up("share", "EOPNOTSUPP:when=1");
    run.status(0);
    assert!(trace.contains("(INJECTED)") && trace.contains("= 0\n"), "{trace}");
    back_up("virtual", "EINVAL").0.status(0);
    desk.ok("restore virtual/backup --home fresh");
    back_up("broken", "EIO").0.status(1).says("Input/output error");
}
