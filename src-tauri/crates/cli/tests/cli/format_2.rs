//! A home, a backup and a bundle of format 2, which every later version must open whole.
//! `fixtures/format-2/make.sh` shows how they were made. They are never made again.

use crate::support::*;

fn assert_whole(desk: &Desk) {
    desk.ok("check");
    assert_eq!(
        desk.notes("lease"),
        ["The break notice is due on 05/04/2041.", "Counsel doubts the guarantee."]
    );
    assert_eq!(column(&desk.json("agenda"), "date"), ["2041-03-01", "2041-04-05"]);
    let tasks = desk.json("task list lease");
    assert_eq!(column(&tasks, "text"), ["Send the draft.", "Order the survey."]);
    assert_eq!([&tasks[0]["done"], &tasks[1]["done"]], [false, true]);

    let conversations = desk.json("conversation list lease");
    assert_eq!(column(&conversations, "title"), ["The deposit is 4,800 euros.", "Parking"]);
    assert_eq!(conversations[0]["waiting"], 1);
    assert_eq!(desk.json("conversation show lease 1")["turns"][0]["reply"], "Only the tenant.");
    assert_eq!(desk.json("find yard")[0]["session"], "lease");

    assert_eq!(desk.json("doc list lease")[1]["parent"], 8);
    assert_eq!(desk.json("recall lease serviced")["hits"][0]["document"], "boiler.txt");
    assert_eq!(desk.json("prompt list")[0]["text"], "List the three largest risks.");
    desk.run("settings").says("Ida Quill").says("day first");

    desk.ok("note add lease 'Written by a later version.' --yes");
    desk.ok("export lease --out later.zip --with transcripts,documents --yes");
    desk.run("verify later.zip --extends bundle.zip").status(0).says("1 withheld");
}

#[test]
fn home_and_bundle_of_format_2_open_whole() {
    let desk = Desk::with_fixtures("format-2");
    desk.run("verify bundle.zip").status(0).says("11 disclosed, 1 withheld").says("Europe/Berlin");
    assert_whole(&desk);
}

#[test]
fn backup_of_format_2_restores_whole() {
    let desk = Desk::with_fixtures("format-2");
    std::fs::remove_dir_all(desk.path("home")).unwrap();
    desk.ok("restore backup --recovery-key-file recovery-key");
    assert_whole(&desk);
}
