//! Damaged files, a full disk and a read-only folder, as the user meets them.

use std::fs;
use std::path::Path;

use crate::support::*;

type Damage<'a> = &'a dyn Fn(&Path);

fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
}

#[test]
fn damage_is_named_spares_the_other_sessions_and_is_mended_from_the_backup() {
    let sound = Desk::new();
    let [alder, birch] = ["alder-lease", "birch-audit"].map(|id| sound.vault(id).path);
    let older = fs::read(&alder).unwrap();
    sound.ok("note add alder-lease 'The rent is 950.' --yes");
    sound.ok("backup backup");
    let kinds: [(&str, Damage); 5] = [
        ("is damaged", &|file| edit(file, |bytes| bytes[100] ^= 1)),
        ("cut short", &|file| edit(file, |bytes| bytes.truncate(10_000))),
        ("is missing", &|file| fs::remove_file(file).unwrap()),
        ("swapped", &|file| fs::write(file, fs::read(&birch).unwrap()).unwrap()),
        ("older copy", &|file| fs::write(file, &older).unwrap()),
    ];
    for (words, damage) in kinds {
        let desk = sound.copy();
        damage(&desk.path("home/vaults").join(alder.file_name().unwrap()));
        desk.refused("check", words).says("birch-audit: sound");
        desk.refused("note add alder-lease More --yes", words).says("backup");
        desk.ok("note add birch-audit 'The audit starts in May.' --yes");
        desk.run("restore backup --yes").status(0).says("alder-lease: Replaced");
        desk.run("check")
            .status(0)
            .says("alder-lease: sound, 3 entries")
            .says("birch-audit: sound, 2 entries");
    }

    fs::write(&alder, &older).unwrap();
    sound.run("check").status(1);
    sound.ok("session accept alder-lease --yes");
    sound.ok("check");
    fs::remove_file(sound.path("home/catalogue.db")).unwrap();
    edit(&sound.path("home/keys"), |bytes| bytes[200] ^= 1);
    sound.run("check").status(0).says("has been rebuilt").says("written again");
    sound.write("home/keys", "");
    sound.write("home/keys.copy", "");
    sound.refused("session list", "restore a backup into an empty folder");
    sound.refused("init", "never overwritten");
}

#[test]
fn read_only_folder_is_named_and_nothing_changes() {
    let desk = Desk::new();
    let before = read_folder(&desk.path("home"));
    // Permissions bind root only without this right.
    let umc = "$([ $(id -u) = 0 ] && echo setpriv --bounding-set=-dac_override) \"$UMC\"";
    let attempts = [
        ("home", "note add alder-lease More --yes"),
        ("home/vaults", "note add alder-lease More --yes"),
        ("home/vaults", "session new cedar --client Cedar"),
        ("home/vaults", "check"),
        ("tmp", "export alder-lease --out tmp/a.zip --yes"),
        ("tmp", "backup tmp/backup"),
    ];
    for (folder, arguments) in attempts {
        let line =
            format!("chmod a-w {folder}; {umc} {arguments}; status=$?; chmod u+w {folder}; exit $status");
        let run = desk.shell(&line, "").status(1);
        let said = run.out + &run.err;
        assert!(
            said.to_lowercase().contains("permission") && !said.contains("damage"),
            "{arguments}: {said}"
        );
    }
    assert!(read_folder(&desk.path("home")) == before && walk(&desk.path("tmp")).is_empty());
}

/// On a real file system. `crashes` fills the disk at chosen writes.
#[test]
fn full_disk_is_named_and_nothing_is_lost() {
    let desk = Desk::new();
    desk.write("large.txt", "The boiler was serviced in May. ".repeat(20_000));
    let may_mount = desk.shell("unshare -rm mount -t tmpfs none tmp", "").status == Some(0);
    for (room, arguments) in
        [(0, "note add alder-lease More --yes"), (300, "doc add alder-lease large.txt --yes")]
    {
        let line = match may_mount {
            true => format!(
                "unshare -rm sh -c 'mount -t tmpfs -o size=2m none tmp && cp -a home tmp/ || exit 9
                 cat /dev/zero >tmp/filler 2>/dev/null; truncate -s -{room}K tmp/filler
                 \"$UMC\" --home tmp/home {arguments}; status=$?; rm -r home; cp -a tmp/home .; exit $status'"
            ),
            false => format!("trap '' XFSZ; prlimit --fsize={} \"$UMC\" {arguments}", room * 1024),
        };
        desk.shell(&line, "").status(1).says(if may_mount { "disk is full" } else { "disk" });
        desk.run("check").status(0).says("alder-lease: sound, 1 entry");
    }
}
