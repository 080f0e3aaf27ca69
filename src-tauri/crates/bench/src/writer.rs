//! Invented notes, questions and prose of an engagement. The same seed gives the same text.

const SYLLABLES: &str =
    "al ber cor dan el fen gar hol is jor kel lin mar nor os pel quin ros sal tor ul ven wick";
const TRADES: &str = "Dairy|Freight|Textiles|Partners|Engineering|Estates|Foods|Marine|Press|Optics";
const MONTHS: &str = "January|February|March|April|May|June|July|August|September|October|November|December";
const QUALITIES: &str = "revised|draft|signed|annual|quarterly|interim|disputed|original|final|joint|amended|\
    outstanding|northern|overseas|second|provisional|audited|shared|renewed|expired";
const THINGS: &str = "lease|supply contract|budget|forecast|tender|licence|guarantee|invoice|valuation|survey|\
    payroll review|board paper|tax return|pension plan|insurance policy|loan facility|share issue|price list|\
    warranty|service agreement|planning application|stock count|audit report|dividend|merger proposal|\
    redundancy plan|trade mark filing|marketing campaign|software rollout|customs declaration|rent review|\
    shareholder letter|cash flow model|franchise deal|export order|maintenance schedule|bonus scheme";
const PLACES: &str = "warehouse|head office|Leeds branch|harbour site|workshop|showroom|laboratory|depot|\
    Dutch subsidiary|call centre|cold store|training centre|quarry|print works|retail arm|vineyard";
const ACTS: &str = "approve|review|renegotiate|postpone|cancel|circulate|sign|translate|shorten|extend|\
    challenge|refinance|publish|simplify|archive|benchmark|insure|split|index|withdraw";
const REASONS: &str = "the bank wants more security|margins fell last winter|the landlord has changed|\
    two suppliers missed deliveries|the auditors raised a query|staff turnover is high|a competitor cut prices|\
    the regulator issued new guidance|energy costs have doubled|the founders plan to retire|\
    the roof needs repairs|demand is seasonal|the currency moved against them|the board is divided";

/// A capital stands for a slot: see [`Writer::fill`].
const NOTES: &str = "{P} will {A} the {Q} {T} for the {L} by {D}.|\
    The {Q} {T} comes to {M}, which {P} thinks is too high.|\
    {P} asked us to {A} the {T} because {R}.|\
    At the meeting on {D}, {P} and {P} agreed to {A} the {Q} {T}, since {R}.|\
    The {T} for the {L} is on hold until {P} has seen the {Q} {T}.|\
    {P} prefers a short call before we {A} any {T}.|\
    Spending on the {L} rose to {M} after the {Q} {T}; {P} says that {R}.|\
    {P} disagrees with {P} about the {T}, and wants to {A} it before the {L} reopens.";
const ANCHORS: &str = "The {Q} {T} must not exceed {M}.|The {T} for the {L} is due on {D}.|\
    Only {P} may {A} the {Q} {T}.|Never {A} the {T} without asking {P}.";
const QUESTIONS: &str = "Who is going to {A} the {T} for the {L}?|How much was the {Q} {T}?|\
    What did {P} say about the {T}?|Why did we {A} the {T}?|What was agreed about the {L} on {D}?|\
    Is anything holding up the {Q} {T}?";

pub struct Writer(fastrand::Rng);

impl Writer {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    fn pick(&mut self, list: &'static str, separator: char) -> &'static str {
        let items: Vec<_> = list.split(separator).collect();
        // Squared, so that some words are common and most are rare.
        items[(self.0.f64().powi(2) * items.len() as f64) as usize]
    }

    fn name(&mut self, syllables: usize) -> String {
        let name: String = (0..syllables).map(|_| self.pick(SYLLABLES, ' ')).collect();
        name[..1].to_uppercase() + &name[1..]
    }

    fn fill(&mut self, forms: &'static str) -> String {
        let forms: Vec<_> = forms.split('|').collect();
        let parts = forms[self.0.usize(..forms.len())].split(['{', '}']);
        let filled = parts.map(|part| match part {
            "P" => format!("{} {}", self.name(2), self.name(3)),
            "D" => format!("{} {} {}", self.0.u8(1..29), self.pick(MONTHS, '|'), self.0.u16(2029..2035)),
            "M" => format!("{},{}00 euros", self.0.u16(1..900), self.0.u8(..10)),
            "A" => self.pick(ACTS, '|').into(),
            "L" => self.pick(PLACES, '|').into(),
            "Q" => self.pick(QUALITIES, '|').into(),
            "R" => self.pick(REASONS, '|').into(),
            "T" => self.pick(THINGS, '|').into(),
            words => words.into(),
        });
        filled.collect()
    }

    pub fn client(&mut self) -> String {
        format!("{} {} Ltd", self.name(4), self.pick(TRADES, '|'))
    }

    pub fn note(&mut self) -> String {
        self.fill(NOTES)
    }

    /// No two are the same, since an import takes only one of twins.
    pub fn notes(&mut self, count: u32) -> Vec<String> {
        let mut seen = std::collections::HashSet::new();
        let notes = std::iter::repeat_with(|| self.note()).filter(|note| seen.insert(note.clone()));
        notes.take(count as usize).collect()
    }

    pub fn anchor(&mut self) -> String {
        self.fill(ANCHORS)
    }

    pub fn question(&mut self) -> String {
        self.fill(QUESTIONS)
    }

    /// Paragraphs, of at least so many bytes.
    pub fn prose(&mut self, bytes: usize) -> String {
        let mut text = String::new();
        while text.len() < bytes {
            text += &(self.notes(4).join(" ") + "\n\n");
        }
        text
    }
}
