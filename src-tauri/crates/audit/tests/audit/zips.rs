//! Zips put together byte by byte. What is checked must be what any other program would unpack.

use std::sync::LazyLock;

use crate::support::*;

static FILES: LazyLock<Files> =
    LazyLock::new(|| Files::of(&Record::new("Ashby Mills", "Audit").bundle(&everything())));

/// A file in a zip, with the fields that the tests set.
#[derive(Clone, Default)]
pub struct Member {
    pub path: String,
    pub packed: Vec<u8>,
    pub size: u32,
    pub flags: u16,
    pub method: u16,
    pub extra: Vec<u8>,
    pub comment: Vec<u8>,
}

impl Member {
    pub fn new(name: &str, bytes: &[u8]) -> Self {
        Self {
            path: format!("umc-bundle/{name}"),
            packed: bytes.into(),
            size: bytes.len() as u32,
            ..Self::default()
        }
    }

    /// The fields that its two headers share.
    fn fields(&self) -> Vec<u8> {
        let start = [20, self.flags, self.method, 0, 33].map(u16::to_le_bytes);
        let sizes = [crc32(&self.packed), self.packed.len() as u32, self.size].map(u32::to_le_bytes);
        let lengths = [self.path.len() as u16, self.extra.len() as u16].map(u16::to_le_bytes);
        [start.as_flattened(), sizes.as_flattened(), lengths.as_flattened()].concat()
    }

    fn local(&self) -> Vec<u8> {
        [b"PK\x03\x04", &*self.fields(), self.path.as_bytes(), &self.extra, &self.packed].concat()
    }

    fn listed(&self, offset: usize) -> Vec<u8> {
        let (comment, offset) = ((self.comment.len() as u16).to_le_bytes(), (offset as u32).to_le_bytes());
        let header = [b"PK\x01\x02\x14\0", &*self.fields(), &comment, &[0; 8], &offset].concat();
        [&header, self.path.as_bytes(), &self.extra, &self.comment].concat()
    }
}

fn crc32(bytes: &[u8]) -> u32 {
    let mut zip =
        zip::ZipArchive::new(std::io::Cursor::new(Files(vec![("a".into(), bytes.into())]).zip())).unwrap();
    zip.by_index(0).unwrap().crc32()
}

fn extra_field(id: u16, bytes: &[u8]) -> Vec<u8> {
    [&id.to_le_bytes(), &(bytes.len() as u16).to_le_bytes(), bytes].concat()
}

#[derive(Default)]
pub struct RawZip {
    pub files: Vec<u8>,
    pub list: Vec<u8>,
    pub count: u16,
}

impl RawZip {
    pub fn of(members: &[Member]) -> Self {
        let mut zip = Self { count: members.len() as u16, ..Self::default() };
        for member in members {
            zip.list.extend(member.listed(zip.files.len()));
            zip.files.extend(member.local());
        }
        zip
    }

    pub fn bytes(&self) -> Vec<u8> {
        let counts = [0, 0, self.count, self.count].map(u16::to_le_bytes);
        let list = [self.list.len() as u32, self.files.len() as u32].map(u32::to_le_bytes);
        [&*self.files, &self.list, b"PK\x05\x06", counts.as_flattened(), list.as_flattened(), &[0; 2]]
            .concat()
    }
}

fn sound() -> Vec<Member> {
    FILES.0.iter().map(|(name, bytes)| Member::new(name, bytes)).collect()
}

fn check_with_one_more(member: Member) -> Result<(), String> {
    check(RawZip::of(&[sound(), vec![member]].concat()).bytes()).map(drop)
}

#[test]
fn entries_for_the_bundles_folders_are_ignored_but_no_other_empty_one() {
    for folder in ["", "data/", "data/documents/"] {
        check_with_one_more(Member::new(folder, b"")).unwrap();
        check_with_one_more(Member::new(folder, b"hidden")).unwrap_err();
    }
    for name in ["data/empty.txt", "other/"] {
        assert!(check_with_one_more(Member::new(name, b"")).unwrap_err().contains("was added"));
    }
}

#[test]
fn file_with_a_zip_password_is_refused() {
    let locked = Member { flags: 1, ..Member::new("data/locked", &[0; 20]) };
    assert!(check_with_one_more(locked).unwrap_err().contains("has a zip password"));
}

/// Zips of a sound bundle in which another program finds other files, and words of each refusal.
pub fn ambiguous_zips() -> Vec<(Vec<u8>, &'static str)> {
    // The forged file lies in the first file's extra field, where nothing looks for one.
    let (forged, mut members) = (Member::new("data/records.csv", b"Forged."), sound());
    members[0].extra = extra_field(0xcafe, &forged.local());
    members[1].comment = b"A comment does no harm.".into();
    let listed = forged.listed(30 + members[0].path.len() + 4);
    check(RawZip::of(&members).bytes()).unwrap();

    let mut past_the_count = RawZip::of(&members);
    past_the_count.list.extend(&listed);

    // A 64-bit list, its end record and the pointer to that, all in the last file's comment.
    let mut second_list = members.clone();
    let start = RawZip::of(&members).bytes().len() as u64 - 22;
    let end = [44, 45 << 16 | 45, 0].map(u64::to_le_bytes);
    let list = [1, 1, listed.len() as u64, start].map(u64::to_le_bytes);
    let end = [b"PK\x06\x06", &end.as_flattened()[..20], list.as_flattened()].concat();
    let pointer =
        [&b"PK\x06\x07\0\0\0\0"[..], &(start + listed.len() as u64).to_le_bytes(), &[1, 0, 0, 0]].concat();
    second_list.last_mut().unwrap().comment = [listed, end, pointer].concat();

    // Info-ZIP's field for a name in Unicode, which `unzip` prefers.
    let mut renamed = members.clone();
    let name = [&[1][..], &crc32(renamed[2].path.as_bytes()).to_le_bytes(), b"umc-bundle/data/other.csv"];
    renamed[2].extra = extra_field(0x7075, &name.concat());

    let mut unlisted = RawZip::of(&members);
    unlisted.files.extend(forged.local());

    // A program that reads from a pipe goes by the sizes in the file's own header.
    let mut longer = RawZip::of(&members);
    longer.files[18] ^= 1;

    let folder = Member::new("data/", b"");
    members[0].extra = extra_field(0xcafe, &folder.local());
    let mut overlapping = RawZip::of(&members);
    overlapping.list.extend(folder.listed(30 + members[0].path.len() + 4));
    overlapping.count += 1;

    let cases = [
        (past_the_count, "damaged list"),
        (RawZip::of(&second_list), "damaged list"),
        (RawZip::of(&renamed), "don't agree"),
        (unlisted, "don't agree"),
        (longer, "don't agree"),
        (overlapping, "don't agree"),
    ];
    cases.into_iter().map(|(zip, cause)| (zip.bytes(), cause)).collect()
}

#[test]
fn zip_in_which_another_program_finds_other_files_is_refused() {
    for (zip, cause) in ambiguous_zips() {
        let error = check(zip).unwrap_err();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}
