//! The page's types are generated from the Rust ones. `UPDATE_BINDINGS=1` rewrites the file.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};

use ts_rs::{Config, TS, TypeVisitor};
use umc_core::view::*;

/// The types that commands take and give. Those inside them are found from here.
type Roots = (
    (ClientSpelling, Preference, ConversationRow, Turns),
    (Erased, ImportOptions, History, Assignment, HistoryOutcome, (Findings, Conflict, Searched)),
    (Compared, Timeline, KeyFacts, ReplyPart, SavedPrompt),
    (EngagementPreview, RelayLines),
    (
        Failure,
        Status,
        Settings,
        ModelStatus,
        (ModelOffers, EngineStatus),
        ModelTrial,
        NewSession,
        Overview,
        (Agenda, Due),
        Backups,
    ),
    (Restored, Checked, Chat, Streaming, Given, NoteQuery, AnchorHistory, Imported, DocumentRow, PagePicture),
    (Added, LogQuery, SoundRecord, ExportPreview, Exported, Certificate, Change, Filter, Verified, Profile),
);

#[derive(Default)]
struct Declarations {
    seen: HashSet<TypeId>,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new().with_large_int("number");
        if self.seen.insert(TypeId::of::<T>()) {
            if T::output_path().is_some() {
                let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
                assert_eq!(
                    self.by_name.insert(T::ident(&config), declaration),
                    None,
                    "two types share a name"
                );
            }
            T::visit_dependencies(self);
            T::visit_generics(self);
        }
    }
}

#[test]
fn the_pages_types_are_up_to_date() {
    let mut declarations = Declarations::default();
    declarations.visit::<Roots>();
    let declarations: Vec<_> = declarations.by_name.into_values().collect();
    let heading =
        "// Generated from the Rust types: UPDATE_BINDINGS=1 cargo test --workspace --test core\n\n";
    let generated = heading.to_owned() + &declarations.join("\n").replace(" \n", "\n");
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../ui/src/lib/types.ts");
    if std::env::var_os("UPDATE_BINDINGS").is_some() {
        std::fs::write(path, &generated).unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(stored == generated, "ui/src/lib/types.ts is stale; run this test with UPDATE_BINDINGS=1");
}
