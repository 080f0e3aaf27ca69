//! Questions as native dialogs. The page has no permission to raise one.
//!
//! Tauri's plugin isn't used here: it reports Escape and closing as a press of the last button, which is the yes
//! when there are two.

#[cfg_attr(target_os = "linux", path = "dialog/linux.rs")]
#[cfg_attr(target_os = "macos", path = "dialog/macos.rs")]
#[cfg_attr(windows, path = "dialog/windows.rs")]
mod native;

use umc_core::view::Via;
use umc_core::{Answer, Ask, Question};

use crate::shell::Shell;

const YES: Answer = Answer::Yes(Via::Dialog);

/// Enter and Space press the first button, so the yes always stands second.
fn buttons(question: &Question, yes: &'static str) -> Vec<(&'static str, Answer)> {
    let (yes, dismiss) = ((yes, YES), (question.dismiss, Answer::Dismissed));
    let other = question.other.map(|label| (label, Answer::Other));
    match other.or(question.no.map(|label| (label, Answer::No))) {
        Some(first) => vec![first, yes, dismiss],
        // With keyboard navigation on, Space presses an alert's last button.
        None if cfg!(target_os = "macos") => vec![("Not now", Answer::Dismissed), yes, dismiss],
        None => vec![dismiss, yes],
    }
}

impl Shell {
    fn show_pages(&self, question: &Question) -> Answer {
        let pages = question.pages();
        for (number, page) in (1..).zip(&pages) {
            let is_last = number == pages.len();
            let title = match pages.len() {
                1 => question.title.to_owned(),
                total => format!("{} (part {number} of {total})", question.title),
            };
            let buttons = buttons(question, if is_last { question.yes } else { "Read on" });
            let labels = buttons.iter().map(|(label, _)| *label).collect();
            let pressed = native::show(&self.window, title, page.clone(), labels);
            let answer = pressed.and_then(|index| buttons.get(index)).map_or(Answer::Dismissed, |it| it.1);
            self.app.touch();
            if is_last || answer != YES {
                return answer;
            }
        }
        Answer::Dismissed
    }
}

impl Ask for Shell {
    fn ask(&self, question: &Question) -> Answer {
        self.in_dialog(|| Some(self.show_pages(question))).unwrap_or(Answer::Dismissed)
    }
}
