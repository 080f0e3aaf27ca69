//! Passages as they may go to a model, or into a proposal.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use umc_protocol::guard;
use umc_record::EntryNo;
use umc_vault::Passage;

use crate::Result;
use crate::engagement::store::Store;

/// How far a secret can be from the words that announce it.
const CUE_BYTES: usize = 400;

/// Masks passages, and reads each page that it needs for that once.
pub(crate) struct Masking<'a> {
    store: &'a Store,
    pages: HashMap<(EntryNo, u32), String>,
}

impl<'a> Masking<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, pages: HashMap::new() }
    }

    pub fn text(&mut self, passage: &Passage) -> Result<String> {
        let own = (passage.document, passage.page);
        let before = (passage.page > 1 && passage.range.start < CUE_BYTES).then(|| (own.0, own.1 - 1));
        for (document, page) in before.into_iter().chain([own]) {
            if let Entry::Vacant(place) = self.pages.entry((document, page)) {
                place.insert(self.store.document_page(document, page)?);
            }
        }
        Ok(masked_on(before.map_or("", |it| &self.pages[&it]), &self.pages[&own], passage))
    }
}

/// A secret's cue may stand anywhere near it on its page, or at the end of the page before.
fn masked_on(before: &str, page: &str, passage: &Passage) -> String {
    let Range { start, end } = passage.range;
    let Some(header) = page.get(start..end).and_then(|own| passage.text.strip_suffix(own)) else {
        return guard::mask_secrets(&passage.text).into_owned();
    };
    let own = if start < CUE_BYTES {
        let lead =
            format!("{} ", &before[before.floor_char_boundary(before.len().saturating_sub(CUE_BYTES))..]);
        let text = format!("{lead}{}", &page[..page.ceil_char_boundary(end + CUE_BYTES)]);
        guard::mask_secrets_in(&text, lead.len() + start..lead.len() + end)
    } else {
        guard::mask_secrets_in(page, start..end)
    };
    guard::mask_secrets(&format!("{header}{own}")).into_owned()
}
