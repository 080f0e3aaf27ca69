//! Names of months and weekdays in the main European languages, folded as `text::fold` folds them.

use std::collections::HashMap;
use std::sync::LazyLock;

use jiff::civil::Weekday;

use crate::text::ORDINAL_ENDINGS;

const MONTHS: [&str; 12] = [
    "january jan janvier janv januar janner enero ene gennaio gen janeiro januari styczen stycznia январь января",
    "february feb fevrier fevr fev februar febrero febbraio fevereiro februari luty lutego февраль февраля",
    "march mar mars marz maerz mrz marzo marco maart mrt marts marzec marca март марта",
    "april apr avril avr abril abr aprile kwiecien kwietnia апрель апреля",
    "may mai mayo maggio mag maio mei maj maja маи мая",
    "june jun juin juni junio giugno giu junho czerwiec czerwca июнь июня",
    "july jul juillet juil juli julio luglio lug julho lipiec lipca июль июля",
    "august aug aout agosto ago augustus augusti sierpien sierpnia август августа",
    "september sep sept septembre septiembre settembre set setembro wrzesien wrzesnia сентябрь сентября",
    "october oct octobre oktober okt octubre ottobre ott outubro out pazdziernik pazdziernika октябрь октября",
    "november nov novembre noviembre novembro listopad listopada ноябрь ноября",
    "december dec decembre dezember dez diciembre dic dicembre dezembro desember grudzien grudnia декабрь декабря",
];

const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday \
    lundi mardi mercredi jeudi vendredi samedi dimanche \
    montag dienstag mittwoch donnerstag freitag samstag sonntag \
    lunes martes miercoles jueves viernes sabado domingo \
    lunedi martedi mercoledi giovedi venerdi sabato domenica \
    segunda terca quarta quinta sexta feira \
    maandag dinsdag woensdag donderdag vrijdag zaterdag zondag \
    mandag tirsdag tisdag onsdag torsdag fredag lordag sondag \
    poniedzialek wtorek sroda czwartek piatek sobota niedziela \
    月 火 水 木 金 土 日 曜 星 期 周 一 二 三 四 五 六";

/// The month, from 1, that a word names.
pub(super) fn month(word: &str) -> Option<i8> {
    static BY_NAME: LazyLock<HashMap<&str, i8>> = LazyLock::new(|| {
        MONTHS.iter().zip(1..).flat_map(|(names, n)| names.split(' ').map(move |name| (name, n))).collect()
    });
    BY_NAME.get(word).copied()
}

/// Whether a word is a weekday, whole or abbreviated.
pub(super) fn is_weekday(word: &str) -> bool {
    word.len() > 1 && WEEKDAYS.split(' ').any(|day| day.starts_with(word))
}

const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth \
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth";

/// The number that one word gives a day.
pub(super) fn ordinal(word: &str) -> Option<i8> {
    let named = ORDINALS.split(' ').zip(1..).chain([("thirtieth", 30)]);
    let has_ending = ORDINAL_ENDINGS.iter().any(|ending| word.ends_with(ending));
    named.take_while(|_| has_ending).find(|&(name, _)| name == word).map(|(_, day)| day)
}

/// Whether a number after this word is a label.
pub(super) fn is_numbered(word: &str) -> bool {
    matches!(
        word,
        "schedule"
            | "clause"
            | "section"
            | "article"
            | "paragraph"
            | "part"
            | "annex"
            | "appendix"
            | "exhibit"
            | "rule"
            | "item"
            | "page"
            | "room"
            | "court"
            | "unit"
            | "phase"
            | "stage"
            | "version"
            | "§"
            | "#"
    )
}

/// The day of the week that an English word names, whole or abbreviated.
pub(super) fn weekday(word: &str) -> Option<Weekday> {
    let place = WEEKDAYS.split(' ').take(7).position(|day| word.len() > 2 && day.starts_with(word))?;
    Some(Weekday::Monday.wrapping_add(place as i8))
}

/// Whether a date is likelier after this word than a clause or a version.
pub(super) fn announces_a_date(word: &str) -> bool {
    const WORDS: &str = "on by due until till before dated date deadline expires expire expiry ends starts begins \
        closes lapses renews am bis";
    crate::text::listed(WORDS, word)
}
