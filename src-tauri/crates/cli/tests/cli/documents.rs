//! Folders, archives, attachments and passwords, the original file, and documents that older readers stored.

use serde_json::Value;

use crate::support::*;

fn names(desk: &Desk) -> Vec<String> {
    column(&desk.json("doc list alder-lease"), "name").into_iter().map(Into::into).collect()
}

fn row(desk: &Desk, name: &str) -> Value {
    let rows = desk.json("doc list alder-lease");
    rows.as_array().unwrap().iter().find(|row| row["name"] == name).unwrap().clone()
}

fn message(attachments: &[(&str, &str)]) -> String {
    let part = |(name, body): &(&str, &str)| {
        format!(
            "--cut\r\nContent-Type: application/octet-stream\r\n\
             Content-Disposition: attachment; filename=\"{name}\"\r\n\r\n{body}\r\n"
        )
    };
    format!(
        "From: agent@example.org\r\nSubject: Lease\r\nMIME-Version: 1.0\r\n\
         Content-Type: multipart/mixed; boundary=cut\r\n\r\n\
         --cut\r\nContent-Type: text/plain\r\n\r\nSee the enclosures.\r\n{}--cut--\r\n",
        attachments.iter().map(part).collect::<String>()
    )
}

/// Makes every document look as if the first readers had left it, with other text.
fn outdate(desk: &Desk) {
    let sql = "UPDATE document_readings SET reading = json_object('readers', 1, 'pages', 1);
               UPDATE document_pages SET text = 'misread';";
    desk.vault("alder-lease").connect().execute_batch(sql).unwrap();
}

#[test]
fn a_folder_is_added_whole_with_one_question_and_again_only_for_what_is_new() {
    let desk = Desk::new();
    let letters = (1..=7).map(|n| (format!("in/letter {n}.txt").into(), format!("Letter {n}.").into()));
    write_folder(&desk.path("bundle"), &letters.collect());
    desk.write("bundle/.DS_Store", "hidden");
    let mut talk =
        crate::talk::Talk::at_terminal(&desk, "doc add alder-lease bundle --passphrase-file passphrase");
    talk.until("7 items from");
    talk.until("bundle");
    talk.say("y", "\n");
    assert_eq!(talk.end(), Some(0));

    desk.write("bundle/letter 1.txt", "Another of that name.");
    desk.run("doc add alder-lease bundle --yes").status(0).says("already");
    assert_eq!(names(&desk)[6..], ["letter 7.txt", "letter 1 (2).txt"]);
    std::fs::create_dir(desk.path("nothing")).unwrap();
    desk.refused("doc add alder-lease nothing --yes", "folder is empty");
}

#[test]
fn attachments_are_documents_that_go_with_their_message_and_an_unread_one_is_named() {
    let desk = Desk::new();
    desk.write("mail.eml", message(&[("terms.txt", "The walrus clause."), ("plan.pdf", "%PDF-1.7 torn")]));
    desk.run("doc add alder-lease mail.eml --yes").status(0).says("“plan.pdf” isn't among the documents");
    assert_eq!(row(&desk, "terms.txt")["parent"], row(&desk, "mail.eml")["id"]);
    desk.run("doc text alder-lease mail.eml").says("plan.pdf").says("damaged");
    desk.refused("doc add alder-lease mail.eml --yes", "already");
    desk.run("export alder-lease --with documents --dry-run").says("holds an attachment that was never read");

    desk.ok("doc remove alder-lease mail.eml --yes");
    assert_eq!(names(&desk), [""; 0]);
    assert!(!String::from_utf8_lossy(&desk.vault("alder-lease").decrypted()).contains("walrus"));
    desk.ok("check");
}

/// The text of every file in a bundle with documents.
fn exported(desk: &Desk) -> String {
    _ = std::fs::remove_file(desk.path("all.zip"));
    desk.ok("export alder-lease --out all.zip --with documents --yes");
    desk.ok("verify all.zip");
    desk.shell("unzip -p all.zip | tr -cd ' -~'", "").status(0).out
}

/// outer.eml holds inner.eml, which holds floor.txt and plain.txt.
fn desk_with_forwarded_message() -> Desk {
    let desk = Desk::new();
    let inner = message(&[("floor.txt", "Walrus"), ("plain.txt", "Puffin")]).replace("cut", "inner");
    desk.write("outer.eml", message(&[("inner.eml", &inner.replace("See the enclosures.", "As agreed."))]));
    desk.ok("doc add alder-lease outer.eml --yes");
    assert_eq!(names(&desk), ["outer.eml", "inner.eml", "floor.txt", "plain.txt"]);
    desk
}

#[test]
fn an_attachment_that_is_taken_back_leaves_in_no_message_around_it() {
    let start = desk_with_forwarded_message();
    assert!(exported(&start.copy()).contains("Walrus"));
    let [outer, inner, floor] =
        ["outer.eml", "inner.eml", "floor.txt"].map(|name| row(&start, name)["id"].clone());
    for command in [
        format!("withhold alder-lease {floor} Privileged"),
        format!("note forget alder-lease {floor} --misfiled --yes"),
        "doc remove alder-lease floor.txt --yes".into(),
    ] {
        let desk = start.copy();
        desk.ok(&command);
        let bundle = exported(&desk);
        assert!(!bundle.contains("Walrus") && bundle.contains("Puffin"), "{command}");
        assert!(bundle.contains("Its file holds entry"), "{command}");
        desk.ok("check");
        desk.ok(&format!("disclose alder-lease {inner} --yes"));
        assert!(exported(&desk).contains("As agreed."), "{command}");
        desk.run("export alder-lease --with documents --dry-run").says(&format!("Withheld, entry {outer}: "));
    }
    let erased = start.json("doc remove alder-lease floor.txt --yes");
    let staying = erased["still_quoted_in"].as_array().unwrap();
    assert!(staying.len() == 2 && staying.contains(&outer) && staying.contains(&inner), "{erased}");
    assert_eq!(start.json("doc remove alder-lease outer.eml --yes")["erased"].as_array().unwrap().len(), 3);
}

#[test]
fn a_refused_attachment_keeps_its_messages_out_of_bundles_until_it_is_accepted() {
    let desk = Desk::new();
    let inner = message(&[("list.txt", "Birch Foods owes a walrus."), ("plain.txt", "Puffin")]);
    let inner = inner.replace("cut", "inner").replace("See the enclosures.", "As agreed.");
    desk.write("outer.eml", message(&[("inner.eml", &inner)]));
    desk.run("doc add alder-lease outer.eml --yes").status(1).says("so exports withhold the message");
    let bundle = exported(&desk);
    assert!(!bundle.contains("walrus") && bundle.contains("Puffin"));
    assert!(bundle.contains("Its file holds an attachment that was refused"));

    let disclosed = desk.copy();
    disclosed.ok(&format!("disclose alder-lease {} --yes", row(&desk, "inner.eml")["id"]));
    assert!(exported(&disclosed).contains("walrus"));

    desk.write("mail.eml", message(&[("list.txt", "Birch Foods owes a seal.")]));
    desk.run("doc add alder-lease mail.eml --yes").status(1);
    assert!(!exported(&desk).contains("a seal"));
    assert_eq!(add_accepting_birch(&desk, "mail.eml"), Some(0));
    assert_eq!(row(&desk, "mail.eml")["gaps"], serde_json::json!([]));
    assert_eq!(desk.json("export alder-lease --with documents --dry-run")["withheld_count"], 2);

    // The engagement no longer asks about that client.
    desk.ok("doc add alder-lease outer.eml --yes");
    assert_eq!(row(&desk, "inner.eml")["gaps"], serde_json::json!([]));
    assert_eq!(desk.json("export alder-lease --with documents --dry-run")["withheld_count"], 0);
}

/// Adds a file at a terminal, with a yes to the attachment that names another client. Gives the status.
fn add_accepting_birch(desk: &Desk, file: &str) -> Option<i32> {
    let command = format!("doc add alder-lease {file} --passphrase-file passphrase");
    let mut talk = crate::talk::Talk::at_terminal(desk, &command);
    for question in ["Birch Foods", "Add to this engagement?"] {
        talk.until(question);
        talk.say("y", "\n");
    }
    talk.end()
}

/// Adds mail.eml, but the attachments after the first `stored` never reach the vault.
fn add_cut_short(desk: &Desk, stored: u32) {
    let run = |sql: &str| desk.vault("alder-lease").connect().execute_batch(sql).unwrap();
    run(&format!(
        "CREATE TRIGGER cut BEFORE INSERT ON document_files WHEN (SELECT count(*) FROM document_files) > {stored}
         BEGIN SELECT RAISE(ABORT, 'cut short'); END"
    ));
    desk.run("doc add alder-lease mail.eml --yes").status(1);
    run("DROP TRIGGER cut");
    assert_eq!(names(desk).len() as u32, stored + 1);
}

#[test]
fn a_message_added_again_brings_the_attachments_that_were_cut_off_but_none_that_was_taken_back() {
    let desk = Desk::new();
    desk.write("mail.eml", message(&[("a.txt", "Walrus"), ("b.txt", "Puffin"), ("c.txt", "Seal")]));
    add_cut_short(&desk, 2);
    desk.ok("doc remove alder-lease a.txt --yes");
    desk.ok(&format!("note forget alder-lease {} --misfiled --yes", row(&desk, "b.txt")["id"]));
    desk.ok("doc add alder-lease mail.eml --yes");
    assert_eq!(names(&desk), ["mail.eml", "c.txt"]);
    assert_eq!(row(&desk, "c.txt")["parent"], row(&desk, "mail.eml")["id"]);
    desk.refused("doc add alder-lease mail.eml --yes", "already");
    desk.ok("check");
}

#[test]
fn only_a_later_disclosure_lets_a_refused_attachment_go() {
    let desk = Desk::new();
    desk.write("mail.eml", message(&[("list.txt", "Birch Foods owes a walrus.")]));
    desk.run("doc add alder-lease mail.eml --yes").status(1);
    let mail = row(&desk, "mail.eml")["id"].clone();
    desk.ok(&format!("withhold alder-lease {mail} Privileged"));
    desk.ok(&format!("disclose alder-lease {mail} --yes"));
    desk.run("doc add alder-lease mail.eml --yes").status(1);
    assert!(!exported(&desk).contains("walrus"));
    desk.ok(&format!("disclose alder-lease {mail} --yes"));
    assert!(exported(&desk).contains("walrus"));
}

#[test]
fn attachments_of_one_name_each_keep_their_own_gap() {
    let desk = Desk::new();
    desk.write("mail.eml", message(&[("scan.txt", "%PDF-1.7 torn\0\0"), ("scan.txt", "Birch Foods owes.")]));
    let gaps = || row(&desk, "mail.eml")["gaps"].as_array().unwrap().clone();
    desk.run("doc add alder-lease mail.eml --yes").status(1);
    let both = gaps();
    assert!(both.len() == 2 && both[1].as_str().unwrap().contains("another client"), "{both:?}");
    desk.run("doc add alder-lease mail.eml --yes").status(1);
    assert_eq!(gaps(), both);
    add_accepting_birch(&desk, "mail.eml");
    assert_eq!(gaps(), both[..1]);
}

#[test]
fn a_withheld_message_keeps_its_attachments_back_with_their_copies_until_it_is_disclosed() {
    let desk = desk_with_forwarded_message();
    desk.write("other.eml", message(&[("same.txt", "Walrus")]).replace("See the enclosures.", "Here it is."));
    desk.ok("doc add alder-lease other.eml --yes");
    let outer = row(&desk, "outer.eml")["id"].clone();
    desk.ok(&format!("withhold alder-lease {outer} Privileged"));
    let bundle = exported(&desk);
    assert!(!bundle.contains("Walrus") && !bundle.contains("Puffin"));
    desk.ok(&format!("disclose alder-lease {outer} --yes"));
    assert_eq!(desk.json("export alder-lease --with documents --dry-run")["withheld_count"], 0);
}

#[test]
fn each_message_has_its_own_attachments_whatever_becomes_of_another() {
    let desk = Desk::new();
    for (name, body) in [("refused.eml", "From Birch Foods."), ("one.eml", "First."), ("two.eml", "Second.")]
    {
        desk.write(
            name,
            message(&[("terms.txt", "The walrus clause.")]).replace("See the enclosures.", body),
        );
    }
    desk.run("doc add alder-lease refused.eml one.eml two.eml --yes").status(1);
    assert_eq!(names(&desk), ["one.eml", "terms.txt", "two.eml", "terms (2).txt"]);
    desk.ok("doc remove alder-lease one.eml --yes");
    assert_eq!(row(&desk, "terms (2).txt")["parent"], row(&desk, "two.eml")["id"]);

    desk.write("Birch Foods.txt", "A list.");
    desk.write("list.txt", "A list.");
    desk.run("doc add alder-lease 'Birch Foods.txt' list.txt --yes").status(1).says("which wasn't added");
}

#[test]
fn older_documents_are_read_again_and_the_log_stays_as_it_was() {
    let desk = Desk::new();
    desk.write("mail.eml", message(&[("terms.txt", "The walrus clause.")]));
    desk.ok("doc add alder-lease mail.eml --yes");
    desk.ok("doc remove alder-lease terms.txt --yes");
    outdate(&desk);
    let log = desk.json("log alder-lease");

    desk.run("doc text alder-lease mail.eml").says("See the enclosures.").says("“terms.txt” isn't among");
    assert_eq!(desk.json("log alder-lease"), log);
    assert_eq!(desk.json("recall alder-lease enclosures")["hits"][0]["document"], "mail.eml");
    desk.ok("check");

    desk.ok("doc save alder-lease mail.eml --out copy.eml");
    assert_eq!(std::fs::read(desk.path("copy.eml")).unwrap(), std::fs::read(desk.path("mail.eml")).unwrap());
    desk.ok("doc add alder-lease copy.eml --yes");
    assert_eq!(names(&desk), ["mail.eml", "terms.txt"]);
    assert_eq!(row(&desk, "mail.eml")["gaps"], serde_json::json!([]));
}

/// A page with a typed line, and under it a picture of a contract's first lines.
fn partly_scanned(desk: &Desk) -> Vec<u8> {
    let source = document("agreement.pdf");
    desk.shell(&format!("pdftoppm -r 150 -f 2 -singlefile -W 1200 -H 300 -jpeg '{source}' top"), "")
        .status(0);
    let picture = std::fs::read(desk.path("top.jpg")).unwrap();
    let drawing = "BT /F 12 Tf 20 370 Td (Cover letter) Tj ET 600 0 0 150 0 0 cm /Scan Do";
    let start = format!(
        "%PDF-1.7\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj\n\
         3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 400]/Contents 4 0 R/Resources<</XObject<</Scan 5 0 R>>\
         /Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n\
         4 0 obj <</Length {}>> stream\n{drawing}\nendstream endobj\n\
         5 0 obj <</Subtype/Image/Width 1200/Height 300/ColorSpace/DeviceRGB/BitsPerComponent 8\
         /Filter/DCTDecode/Length {}>> stream\n",
        drawing.len(),
        picture.len()
    );
    [start.as_bytes(), &picture, b"\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF"].concat()
}

#[test]
fn a_page_that_lacked_the_networks_is_read_again_once_they_are_there() {
    let mut desk = Desk::new();
    desk.write("signed.pdf", partly_scanned(&desk));
    desk.run("doc add alder-lease signed.pdf --yes").status(0).says("recognition needs");
    let log = desk.json("log alder-lease");
    // The stored text is spoilt first, so that a new reading shows.
    let is_read_again = |desk: &Desk| {
        desk.vault("alder-lease")
            .connect()
            .execute_batch("UPDATE document_pages SET text = 'misread'")
            .unwrap();
        let run = desk.shell("UMC_MODELS=torn \"$UMC\" doc text alder-lease signed.pdf", "").status(0);
        !run.out.contains("misread")
    };
    assert!(!is_read_again(&desk), "they are still missing");
    std::fs::create_dir(desk.path("torn")).unwrap();
    for name in ["det", "rec"] {
        desk.write(&format!("torn/PP-OCRv6_{name}_small.onnx"), "cut short");
    }
    assert_eq!([is_read_again(&desk), is_read_again(&desk)], [true, false], "damaged ones are tried once");

    desk.with_models = true;
    desk.run("doc text alder-lease signed.pdf").says("Cover letter").says("overdue sum");
    assert_eq!(row(&desk, "signed.pdf")["recognised"], serde_json::json!([1]));
    assert!(!row(&desk, "signed.pdf")["gaps"].to_string().contains("recognition needs"));
    assert_eq!(desk.json("log alder-lease"), log);
    assert!(!is_read_again(&desk), "it is up to date");
}

#[test]
fn another_client_in_newly_read_text_is_pointed_out() {
    let desk = Desk::new();
    desk.write("letter.txt", "Cedar Works rang.");
    desk.write("list.txt", "Nobody rang.");
    desk.ok("doc add alder-lease letter.txt list.txt --yes");
    desk.ok("session new cedar --client 'Cedar Works'");
    outdate(&desk);
    desk.run("doc text alder-lease letter.txt").status(0).says("names another of your clients");
    assert!(!row(&desk, "letter.txt")["gaps"].to_string().contains("Cedar"));
    assert_eq!(row(&desk, "list.txt")["gaps"], serde_json::json!([]));
}

#[test]
fn a_reading_that_is_cut_short_is_tried_again() {
    let desk = Desk::new();
    desk.write("long.html", format!("<p>The walrus clause.</p>{}", "<i></i>".repeat(100_000)));
    desk.ok("doc add alder-lease long.html --yes");
    outdate(&desk);
    let mut umc =
        desk.command(r#"exec "$UMC" doc text alder-lease long.html >/dev/null 2>&1"#).spawn().unwrap();
    while umc.try_wait().unwrap().is_none() {
        desk.shell(&format!("for worker in $(pgrep -P {}); do kill -9 $worker; done", umc.id()), "");
    }
    let db = desk.vault("alder-lease").connect();
    let reading: String =
        db.query_row("SELECT reading FROM document_readings", [], |row| row.get(0)).unwrap();
    assert!(reading.contains("will be tried again"), "{reading}");
    drop(db);
    assert!(desk.ok("doc text alder-lease long.html").contains("walrus"));
    assert_eq!(row(&desk, "long.html")["gaps"], serde_json::json!([]));
}

#[test]
fn a_protected_pdf_opens_with_its_password_which_no_export_holds() {
    let (desk, locked) = (Desk::new(), document("locked.pdf"));
    desk.refused(&format!("doc add alder-lease '{locked}' --yes"), "--password-file");
    let add = format!("doc add alder-lease '{locked}' --password-file key --yes");
    desk.write("key", "shut sesame\n");
    desk.refused(&add, "isn't the PDF's password");
    desk.write("key", "open sesame\n");
    desk.ok(&add);
    assert_eq!(row(&desk, "locked.pdf")["pages"], 3);
    desk.ok("export alder-lease --out all.zip --with documents --yes");
    assert!(!desk.shell("unzip -p all.zip | tr -cd ' -~'", "").status(0).out.contains("sesame"));
}

#[test]
fn the_users_copy_is_unmasked_and_a_model_gets_no_secret() {
    let desk = Desk::new();
    let text = "The portal password is Moss!Gate7 until June.";
    desk.write("it.txt", text);
    desk.run("doc add alder-lease it.txt --yes").status(0).says("masked in what a model gets");
    assert_eq!(desk.ok("doc text alder-lease it.txt").trim(), text);
    for command in ["recall alder-lease portal", "briefing alder-lease 'What of the portal?' --yes"] {
        let given = desk.json(command).to_string();
        assert!(given.contains("until June") && !given.contains("Gate7"), "{given}");
    }
}

#[test]
fn a_secret_is_masked_when_its_cue_ends_the_page_before() {
    let desk = Desk::new();
    desk.write("it.rtf", r"{\rtf1 The portal password is\page heronmoss77 until the lease ends.}");
    desk.ok("doc add alder-lease it.rtf --yes");
    assert_eq!(row(&desk, "it.rtf")["pages"], 2);
    let given = desk.json("recall alder-lease 'lease ends'").to_string();
    assert!(given.contains("until the lease") && !given.contains("heronmoss"), "{given}");
}
