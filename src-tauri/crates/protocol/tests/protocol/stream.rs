use umc_protocol::reply::{Event, parse, preview};
use umc_protocol::text::clean;
use umc_record::Kind;

use crate::{SYNTAX, jumble};

const REPLY: &str = "<think>Perhaps ANCHOR: no.</think>Good morning.\n\n- **ANCHOR:** Ship by rail.\n\n```json\n\
    [{\n  \"type\": \"SAVE_NOTE\",\n  \"fact\": \"Bill Zoë\nmonthly.\"\n}, {\"type\": \"STATE_UPDATE\", \"summary\": \"Hired.\"}]\n\
    ```\n\nMore soon. {\"topic\": \"fees\", \"type\": \"REQUEST_CONTEXT\"}";

#[test]
fn a_preview_never_shows_part_of_an_event() {
    let finished = parse(REPLY, "fir-2").prose;
    assert_eq!(finished, "Good morning.\n\nMore soon.");
    for (cut, _) in REPLY.char_indices() {
        let shown = preview(&REPLY[..cut]).prose;
        assert!(finished.starts_with(&shown), "{shown:?} at {:?}", &REPLY[..cut]);
    }
}

#[test]
fn a_card_shows_as_soon_as_an_event_begins() {
    let until = |mark: &str| preview(&REPLY[..REPLY.find(mark).unwrap()]);
    assert!(until("no.").thinking && !until("morning").thinking);
    assert_eq!(until("by rail").cards, [Kind::Anchor]);
    assert_eq!(until("monthly").cards, [Kind::Anchor, Kind::Note]);
    assert_eq!(preview(REPLY).cards, [Kind::Anchor, Kind::Note, Kind::State, Kind::Retrieval]);
}

#[test]
fn any_reply_gives_clean_events_and_prose() {
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..3_000 {
        let text = jumble(&mut rng, SYNTAX, 20);
        let reply = parse(&text, "fir-2");
        assert!(!reply.prose.contains('\0') && !preview(&text).prose.contains('\0'));
        for event in reply.events {
            if let Event::Note { fact, .. } | Event::Anchor { fact, .. } = event {
                assert!(!fact.text.is_empty() && clean(&fact.text) == fact.text, "{text:?}");
            }
        }
    }
}
