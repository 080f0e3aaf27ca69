//! A home, a backup and a bundle of format 1, which every later version must open whole.
//! `fixtures/format-1/make.sh` shows how they were made. They are never made again.

use crate::support::*;

fn assert_whole(desk: &Desk) {
    desk.ok("check");
    assert_eq!(desk.notes("lease"), ["The rent is 990.", "Use metric units.", "Zoë holds the keys."]);
    assert_eq!(desk.json("diff lease --from 2")["changed"][0]["was"], "The rent is 950.");
    assert_eq!(desk.ok("doc text lease memo.txt"), "The boiler was serviced in May.\n");
    assert_eq!(desk.json("recall lease boiler")["hits"][0]["document"], "memo.txt");
    assert_eq!(column(&desk.json("find Zoe"), "text"), ["Zoë holds the keys."]);
    assert_eq!(desk.json("find boiler")[0]["passage"], 1);
    assert_eq!(column(&desk.json("preference list"), "text"), ["Write in British English."]);
    desk.run("settings").says("Ida Quill");
    desk.ok("note add lease 'Written by a later version.' --yes");
    desk.ok("export lease --out later.zip --with documents --yes");
    desk.run("verify later.zip --extends bundle.zip").status(0).says("1 erased");
}

#[test]
fn home_and_bundle_of_format_1_open_whole() {
    let desk = Desk::with_fixtures("format-1");
    desk.run("verify bundle.zip").status(0).says("For Alder Mills (lease)");
    assert_whole(&desk);
}

#[test]
fn backup_of_format_1_restores_whole() {
    let desk = Desk::with_fixtures("format-1");
    std::fs::remove_dir_all(desk.path("home")).unwrap();
    desk.ok("restore backup --recovery-key-file recovery-key");
    assert_whole(&desk);
}
