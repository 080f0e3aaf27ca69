//! `umc log`, `export`, `withhold`, `disclose` and `verify`.

use jiff::{Timestamp, tz::TimeZone};
use umc_core::view::{
    Code, EngagementPreview, EntryNo, Expect, ExportPreview, Exported, Filter, LogQuery, LogRow, Verified,
    Withheld,
};
use umc_core::{Engagement, Unlocked, count};

use crate::Done;
use crate::args::{Export, Extra, Verify};
use crate::console::{Console, secret, tell};

pub fn local(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime("%F %T %:z").to_string()
}

fn row(row: &LogRow) -> String {
    let texts: String =
        row.texts.iter().flat_map(|text| text.lines()).map(|line| format!("\n\t│ {line}")).collect();
    format!(
        "{}\t{}  {}{}{texts}",
        row.number,
        local(row.time),
        row.sentence,
        if row.erased { " (erased)" } else { "" }
    )
}

pub fn log(engagement: &Engagement, console: &Console, limit: u32) -> Done {
    let rows: Vec<_> =
        engagement.log(&LogQuery { limit, ..LogQuery::default() })?.into_iter().rev().collect();
    console.show(rows, |rows| rows.iter().map(row).collect::<Vec<_>>())
}

fn preview_lines(preview: &ExportPreview) -> Vec<String> {
    let disclosed = preview.disclosed.iter().map(|(kind, count)| format!("Disclosed, {kind}: {count}"));
    let withheld = preview.withheld.iter().map(|(row, why)| format!("Withheld, entry {}: {why}", row.number));
    let named = preview.other_client.iter().map(|row| format!("Entry {} names another client.", row.number));
    let unread = preview.unread_attachments.iter();
    let named =
        named.chain(unread.map(|entry| format!("Entry {entry} holds an attachment that was never read.")));
    let rest = format!(
        "Erased: {}. Outside the dates and kinds asked for: {}.",
        preview.erased, preview.outside_filter
    );
    disclosed.chain(withheld).chain([rest]).chain(named).collect()
}

fn engagement_lines(it: &EngagementPreview) -> Vec<String> {
    let lines = preview_lines(&it.preview).into_iter().map(|line| format!("\t{line}"));
    [format!("{}\t{}\t{}", it.session, it.client, it.title)].into_iter().chain(lines).collect()
}

fn preview(home: &Unlocked, console: &Console, id: Option<&str>, filter: &Filter) -> Done {
    match id {
        Some(id) => console.show(
            console.watch("Reading", |job| home.engagement(id).preview_export(filter, job))?,
            preview_lines,
        ),
        None => {
            let previews = console.watch("Reading", |job| home.preview_export_all(filter, job))?;
            console.show(previews, |all| all.iter().flat_map(engagement_lines).collect::<Vec<_>>())
        }
    }
}

pub fn withhold(engagement: &Engagement, console: &Console, entry: EntryNo, reason: String) -> Done {
    engagement.withhold(&Withheld { entry, reason })?;
    console.done(&format!("Exports withhold entry {entry}, its other versions and whatever quotes them."))
}

pub fn disclose(engagement: &Engagement, console: &Console, entry: EntryNo) -> Done {
    console.watch("Reading", |job| engagement.lift_withholding(entry, console, job))?;
    console.done(&format!("Entry {entry} is no longer withheld."))
}

fn written(bundle: &Exported) -> String {
    format!("Wrote {}, signed by {}", bundle.path, bundle.fingerprint)
}

pub fn export(home: &Unlocked, console: &Console, export: Export) -> Done {
    let filter = Filter {
        from: export.from,
        to: export.to,
        kinds: export.kinds,
        transcripts: export.with.contains(&Extra::Transcripts),
        documents: export.with.contains(&Extra::Documents),
        withheld: export.withhold.into_iter().map(|(entry, reason)| Withheld { entry, reason }).collect(),
    };
    let Some(out) = export.out.filter(|_| !export.dry_run) else {
        return preview(home, console, export.target.id.as_deref(), &filter);
    };
    let Some(id) = export.target.id else {
        let bundles = console.watch("Exporting", |job| home.export_all(&filter, &out, console, job))?;
        return console.show(bundles, |bundles| bundles.iter().map(written).collect::<Vec<_>>());
    };
    let passphrase = export.bundle_passphrase_file.map(|file| secret(Some(&file), "")).transpose()?;
    let passphrase = passphrase.as_ref().map(|it| it.as_str());
    let bundle = console
        .watch("Exporting", |job| home.engagement(&id).export(&filter, passphrase, &out, console, job))?;
    bundle.other_client.iter().for_each(|entry| tell(&format!("Entry {entry} names another client.")));
    console.show(bundle, |bundle| [written(bundle), format!("It covers {}.", filter.describe())])
}

pub fn verify(console: &Console, verify: Verify) -> Done {
    let expect = Expect { extends: verify.extends, signer: verify.signer, passphrase: None };
    let attempt =
        |expect: &Expect| console.watch("Verifying", |job| umc_core::verify(&verify.file, expect, job));
    let verified = match attempt(&expect) {
        Err(error) if error.code() == Code::NeedsPassphrase => {
            let passphrase = secret(verify.bundle_passphrase_file.as_deref(), "The bundle's passphrase")?;
            attempt(&Expect { passphrase: Some(passphrase.to_string()), ..expect })
        }
        result => result,
    };
    console.show(verified?, findings)
}

fn findings(verified: &Verified) -> Vec<String> {
    let Verified { what, fingerprint, entries, disclosed, withheld, erased, created, .. } = verified;
    let created = local(*created);
    let mut lines =
        vec![format!("The {what} is intact. It was made at {created}, and signed by {fingerprint}.")];
    lines.extend(
        verified.client.iter().zip(&verified.session).map(|(client, id)| format!("For {client} ({id}).")),
    );
    if !verified.filter.is_empty() {
        lines.push(format!("It covers {}.", verified.filter));
        let (all, rest) =
            (count(*entries as usize, "entry"), entries.saturating_sub(disclosed + withheld + erased));
        lines.push(format!(
            "Of {all}: {disclosed} disclosed, {withheld} withheld, {erased} erased, {rest} outside what it covers."
        ));
    } else if *entries > 0 {
        lines.push(format!("It vouches for a record of {}.", count(*entries as usize, "entry")));
    }
    lines.extend(verified.bundles.iter().map(|bundle| {
        let fate =
            if bundle.found { "is the file that it lists" } else { "isn't beside it, and wasn't checked" };
        format!("{} {fate}.", bundle.file)
    }));
    lines.extend(
        verified
            .extends
            .map(|size| format!("It extends the earlier record of {}.", count(size as usize, "entry"))),
    );
    lines
}
