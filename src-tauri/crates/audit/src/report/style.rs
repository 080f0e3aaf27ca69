//! The report's type styles and colours.

pub type Colour = [u8; 3];

pub const INK: Colour = [0x1c, 0x21, 0x29];
pub const GREY: Colour = [0x5b, 0x64, 0x70];
pub const NAVY: Colour = [0x1b, 0x35, 0x57];
pub const HAIRLINE: Colour = [0xd5, 0xd9, 0xdf];
pub const TINT: Colour = [0xf2, 0xf4, 0xf7];

/// One of the built-in typefaces. Other scripts come from the system's fonts.
#[derive(Clone, Copy, PartialEq)]
pub enum Face {
    Sans,
    Bold,
    /// The sans, with shapes that tell I from l and O from 0.
    Code,
    Serif,
}

/// How a stretch of text is set.
#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    pub face: Face,
    pub size: f32,
    pub colour: Colour,
    /// A rule along the text, this many ems above the baseline. It keeps a redline legible without colour.
    pub rule: Option<f32>,
}

pub const BODY: Style = Style { face: Face::Sans, size: 9.0, colour: INK, rule: None };
pub const STRONG: Style = Style { face: Face::Bold, ..BODY };
pub const QUIET: Style = Style { colour: GREY, ..BODY };
pub const SMALL: Style = Style { size: 8.0, ..QUIET };
pub const LABEL: Style = Style { face: Face::Bold, size: 7.5, ..QUIET };
pub const CODE: Style = Style { face: Face::Code, size: 8.0, ..BODY };
pub const ABSENT: Style = Style { colour: [0x8a, 0x55, 0x00], ..BODY };
pub const REMOVED: Style = Style { colour: [0xb0, 0x22, 0x22], rule: Some(0.28), ..BODY };
pub const ADDED: Style = Style { colour: [0x14, 0x4f, 0xb5], rule: Some(-0.16), ..BODY };
pub const TITLE: Style = Style { face: Face::Serif, size: 24.0, colour: NAVY, rule: None };
pub const HEADING: Style = Style { size: 15.0, ..TITLE };
pub const SUBTITLE: Style = Style { size: 13.0, colour: INK, ..TITLE };
pub const SUBHEADING: Style = Style { size: 10.0, colour: NAVY, ..STRONG };

/// Stretches of text that flow together. A line feed in one starts a new paragraph.
pub type Text = Vec<(Style, String)>;

impl Style {
    /// A text in this style alone.
    pub fn of(self, text: impl ToString) -> Text {
        vec![(self, text.to_string())]
    }
}
