//! Email, as MIME and as Outlook saves it.

use super::*;

pub fn tests() -> Vec<Trial> {
    vec![
        test(eml_gives_headers_body_and_attachment_names),
        test(msg_gives_the_same_whichever_body_it_has),
        test(attachments_are_handed_on_unaltered),
        test(formatted_body_outranks_its_plain_twin),
        test(encrypted_body_is_a_gap_and_a_signed_one_is_read),
        test(invitation_keeps_its_time_and_place),
        test(winmail_gives_its_body_and_attachments),
        test(gap_holds_no_line_break_or_secret_of_a_name),
        test(msg_is_read_in_its_own_code_page),
        test(msg_gives_its_appointment_and_its_attached_message),
    ]
}

const PAGE: &str = "From: Zoë Marsh <zoe@example.org>\nTo: Ines <ines@example.org>\nCc: Tam\n\
    Date: 2025-03-04T10:00:00Z\nSubject: Café lease\nAttachments: plan.pdf\n\nThe rent is €950.";

fn eml_gives_headers_body_and_attachment_names() {
    let eml = "From: =?iso-8859-1?Q?Zo=EB_Marsh?= <zoe@example.org>\nTo: Ines <ines@example.org>\nCc: Tam\n\
        Date: Tue, 4 Mar 2025 10:00:00 +0000\nSubject: =?utf-8?Q?Caf=C3=A9_lease?=\nMIME-Version: 1.0\n\
        Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html; charset=windows-1252\n\
        Content-Transfer-Encoding: quoted-printable\n\n<p>The rent is =80950.</p>\n--b\n\
        Content-Type: application/pdf\nContent-Disposition: attachment; filename=plan.pdf\n\
        Content-Transfer-Encoding: base64\n\nJVBERi0=\n--b--\n";
    for (name, ending) in [("a.eml", "\r\n"), ("a.eml", "\r"), ("a.msg", "\n"), ("stdin", "\n")] {
        assert_eq!(pages(name, eml.replace('\n', ending)).unwrap(), [PAGE]);
    }
}

fn msg_gives_the_same_whichever_body_it_has() {
    let rtf =
        r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}{\*\htmltag <p>}The {\b r\u101?nt} is \'80950.\par}";
    let bodies = [
        ("__substg1.0_1000001F", utf16("The rent is €950.\r\n")),
        ("__substg1.0_10130102", "<p>The rent is &euro;950.</p>".into()),
        ("__substg1.0_10090102", compressed_rtf::compress_rtf(rtf).unwrap()),
    ];
    for body in bodies {
        let msg = compound_file(&[
            body,
            ("__properties_version1.0", table(32, 0x0039_0040, 133_855_560_000_000_000)),
            ("__substg1.0_0037001F", utf16("Café lease")),
            ("__substg1.0_0C1A001F", utf16("Zoë Marsh")),
            ("__substg1.0_5D01001F", utf16("zoe@example.org")),
            ("__recip_version1.0_#00000000/__substg1.0_3001001E", "Ines\0".into()),
            ("__recip_version1.0_#00000000/__substg1.0_3003001E", "ines@example.org".into()),
            ("__recip_version1.0_#00000001/__properties_version1.0", table(8, 0x0c15_0003, 2)),
            ("__recip_version1.0_#00000001/__substg1.0_3001001F", utf16("Tam")),
            ("__recip_version1.0_#00000001/__substg1.0_3003001F", utf16("/O=FIRM/CN=TAM")),
            ("__attach_version1.0_#00000000/__substg1.0_3707001F", utf16("plan.pdf")),
            ("__attach_version1.0_#00000000/__substg1.0_37010102", "%PDF-".into()),
        ]);
        assert_eq!(pages("a.msg", msg).unwrap(), [PAGE]);
    }
}

const HEAD: &str = "From: zoe@example.org\nSubject: Terms\n";

/// A message of these parts, each with its headers.
fn multipart(kind: &str, parts: &[&[u8]]) -> Contents {
    let mut eml = format!("{HEAD}Content-Type: multipart/{kind}; boundary=b\n\n").into_bytes();
    parts.iter().for_each(|part| eml.extend([b"--b\n", *part, b"\n"].concat()));
    contents("a.eml", [&eml[..], b"--b--\n"].concat()).unwrap()
}

fn binary_part(kind: &str, bytes: &[u8]) -> Vec<u8> {
    let escaped: String = bytes.iter().map(|byte| format!("={byte:02X}")).collect();
    format!("Content-Type: {kind}\nContent-Transfer-Encoding: quoted-printable\n\n{escaped}").into()
}

fn attachments_are_handed_on_unaltered() {
    let inner = "From: tam@example.org\nSubject: Keys 1/2\n\nWith the porter.";
    let read = multipart(
        "mixed",
        &[
            b"\nSee these.",
            &binary_part("text/csv; charset=windows-1252; name=fees.csv", b"\x80,950"),
            format!("Content-Type: message/rfc822\n\n{inner}").as_bytes(),
            &binary_part("image/gif; name=logo.gif\nContent-Disposition: inline", b"GIF89a"),
            &binary_part("application/pdf", b"%PDF-"),
        ],
    );
    let expected: [(_, &[u8]); 3] =
        [("fees.csv", b"\x80,950"), ("Keys 1-2.eml", inner.as_bytes()), ("Attachment 3.pdf", b"%PDF-")];
    assert_eq!(files(&read), expected);
    assert_eq!(
        read.pages,
        [format!("{HEAD}Attachments: fees.csv, Keys 1-2.eml, Attachment 3.pdf\n\nSee these.")]
    );
}

fn formatted_body_outranks_its_plain_twin() {
    let read = multipart("alternative", &[b"\n36 months", b"Content-Type: text/html\n\n<s>3</s>6 months"]);
    assert_eq!(read, Contents::from(vec![format!("{HEAD}\n~~3~~6 months")]));
}

/// S/MIME content of one kind: 2 is signed and 3 is encrypted.
fn wrapped(kind: u8, content: &[u8]) -> Vec<u8> {
    let id = |kind| [b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07", &[kind][..]].concat();
    let pieces: Vec<u8> =
        content.chunks(9).flat_map(|piece| [&[4, piece.len() as u8], piece].concat()).collect();
    let open = b"\xa0\x80\x30\x80\x02\x01\x01\x31\x00\x30\x80";
    [&b"\x30\x80"[..], &id(kind), open, &id(1), b"\xa0\x80\x24\x80", &pieces, &[0; 12]].concat()
}

fn encrypted_body_is_a_gap_and_a_signed_one_is_read() {
    let smime = |kind| {
        let part =
            binary_part("application/pkcs7-mime", &wrapped(kind, b"Content-Type: text/plain\n\nAgreed."));
        contents("a.eml", [HEAD.as_bytes(), &part].concat()).unwrap()
    };
    assert_eq!(smime(2), Contents::from(vec![format!("{HEAD}\nAgreed.")]));
    let armour = b"\n-----BEGIN PGP MESSAGE-----\nhQEM\n-----END PGP MESSAGE-----";
    let pgp = [
        &b"Content-Type: application/pgp-encrypted\n\nVersion: 1"[..],
        &binary_part("application/octet-stream", armour),
    ];
    for read in [smime(3), multipart("encrypted", &pgp), multipart("mixed", &[armour])] {
        assert_eq!(
            (&read.pages[..], read.gaps.len(), read.files.len()),
            (&[HEAD.trim().to_owned()][..], 1, 0)
        );
        assert!(read.gaps[0].contains("encrypted"));
    }
}

fn invitation_keeps_its_time_and_place() {
    let calendar = |times| {
        format!(
            "BEGIN:VCALENDAR\nBEGIN:VEVENT \n\nSUMMARY:Hearing\n{times}\nLOCATION:Court 2\\, Le\n eds\nEND:VEVENT\nEND:VCALENDAR\n"
        )
    };
    let timed = calendar("DTSTART;TZID=Europe/London:20270603T093000\nDURATION:PT2H");
    let parts =
        ["text/calendar", "application/ics; name=invite.ics"].map(|kind| binary_part(kind, timed.as_bytes()));
    let event =
        "Event: Hearing\nStarts: 2027-06-03 09:30 (Europe/London)\nEnds: after 2h\nPlace: Court 2, Leeds";
    let read = multipart("mixed", &[b"\nPlease come.", &parts[0], &parts[1]]);
    assert_eq!(read, Contents::from(vec![format!("{HEAD}\n{event}\n\nPlease come.")]));
    let days = pages("a.ics", calendar("DTSTART;VALUE=DATE:20270603\nDTEND;VALUE=DATE:20270605")).unwrap();
    assert_eq!(days, ["Event: Hearing\nStarts: 2027-06-03\nEnds: 2027-06-04\nPlace: Court 2, Leeds"]);
    assert!(
        pages("a.ics", calendar("DTSTART:20270603T083000Z")).unwrap()[0].contains("2027-06-03 08:30 UTC")
    );
}

fn winmail_gives_its_body_and_attachments() {
    let block = |bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), bytes].concat();
    let attribute = |id: u32, data: &[u8]| [&[1], &id.to_le_bytes()[..], &block(data), &[0; 2]].concat();
    let property = |tag: u32, data: &[u8]| {
        [
            &[1, 0, 0, 0],
            &tag.to_le_bytes()[..],
            &[1, 0, 0, 0],
            &block(data),
            &[0; 3][..data.len().wrapping_neg() % 4],
        ]
        .concat()
    };
    let rtf = compressed_rtf::compress_rtf(r"{\rtf1 {\strike 3}6 months}").unwrap();
    let winmail = [
        b"\x78\x9f\x3e\x22\x01\x00".into(),
        attribute(0x6_9003, &property(0x1009_0102, &rtf)),
        attribute(0x6_9002, &[0; 14]),
        attribute(0x1_8010, b"KUNDIG~1.TXT\0"),
        attribute(0x6_800f, b"Notice"),
        attribute(0x6_9005, &property(0x3707_001f, &utf16("Kündigung.txt\0"))),
    ]
    .concat();
    let read = |bytes| multipart("mixed", &[b"\n36 months", &binary_part("application/ms-tnef", bytes)]);
    let whole = read(&winmail);
    assert_eq!(whole.pages, [format!("{HEAD}Attachments: Kündigung.txt\n\n~~3~~6 months")]);
    assert_eq!((files(&whole), whole.gaps.len()), (vec![("Kündigung.txt", &b"Notice"[..])], 0));
    assert!(read(&winmail[..winmail.len() - 9]).gaps[0].contains("damaged"));
}

fn msg_is_read_in_its_own_code_page() {
    for (tag, page, encoding, text) in [
        (0x3ffd_0003, 1251, encoding_rs::WINDOWS_1251, "Да"),
        (0x3ffd_0003, 1253, encoding_rs::WINDOWS_1253, "Ναι"),
        (0x3fde_0003, 50220, encoding_rs::SHIFT_JIS, "契約"),
    ] {
        let bytes = encoding.encode(text).0.into_owned();
        let streams = [("__properties_version1.0", table(32, tag, page)), ("__substg1.0_1000001E", bytes)];
        assert_eq!(pages("a.msg", compound_file(&streams)).unwrap(), [text]);
    }
}

fn gap_holds_no_line_break_or_secret_of_a_name() {
    let msg = compound_file(&[
        ("__properties_version1.0", table(32, 0x0039_0040, 133_855_560_000_000_000)),
        (
            "__attach_version1.0_#00000000/__substg1.0_3707001F",
            utf16("Keys\u{1b}\nthe password is Moss!Gate7 .docx"),
        ),
    ]);
    let gap = contents("a.msg", msg).unwrap().gaps.remove(0);
    assert!(gap.contains("Keys the password") && !gap.contains("Gate7"), "{gap}");
}

fn msg_gives_its_appointment_and_its_attached_message() {
    let inner = |stream| format!("__attach_version1.0_#00000000/__substg1.0_3701000D/{stream}");
    let msg = compound_file(&[
        ("__properties_version1.0", table(32, 0x0060_0040, 133_855_560_000_000_000)),
        ("__nameid_version1.0/__substg1.0_00030102", vec![0x08, 0x82, 0, 0, 6, 0, 5, 0]),
        ("__substg1.0_001A001F", utf16("IPM.Schedule.Meeting.Request")),
        ("__substg1.0_8005001F", utf16("Room 9")),
        ("__attach_version1.0_#00000000/__substg1.0_3001001F", utf16("Keys")),
        (&inner("__properties_version1.0"), table(24, 0x0039_0040, 133_855_560_000_000_000)),
        (&inner("__substg1.0_1000001F"), utf16("With the porter.")),
        ("__attach_version1.0_#00000001/__substg1.0_3707001F", utf16("shared.docx")),
    ]);
    let read = contents("a.msg", &msg).unwrap();
    assert!(read.pages[0].contains("2025-03-04 10:00 UTC") && read.pages[0].ends_with("Place: Room 9"));
    assert!(read.gaps[0].contains("shared.docx"));
    let [(name, bytes)] = files(&read)[..] else { panic!() };
    assert_eq!(
        (name, pages(name, bytes).unwrap()),
        ("Keys.msg", vec!["Date: 2025-03-04T10:00:00Z\n\nWith the porter.".into()])
    );
    assert_eq!(contents("a.msg", &msg).unwrap(), read);
}

/// A storage's fixed-size properties, with just one.
fn table(header: usize, tag: u32, value: u64) -> Vec<u8> {
    [&vec![0; header], &tag.to_le_bytes()[..], &[0; 4], &value.to_le_bytes()].concat()
}
