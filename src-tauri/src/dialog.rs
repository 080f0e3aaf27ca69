//! Questions as native dialogs. The page has no permission to raise one.

use tauri_plugin_dialog::{DialogExt, MessageDialogButtons, MessageDialogResult};
use umc_core::view::Via;
use umc_core::{Answer, Ask, Question};

use crate::shell::Shell;

impl Shell {
    /// Enter and Space press the first button and Escape the last, so the yes always stands in the middle.
    fn show(&self, title: &str, text: &str, buttons: [(&str, Answer); 3]) -> Answer {
        let [first, middle, last] = buttons.map(|(label, _)| label.to_owned());
        let dialog = self.window.dialog().message(text).title(title).parent(&self.window);
        match dialog
            .buttons(MessageDialogButtons::YesNoCancelCustom(first, middle, last))
            .blocking_show_with_result()
        {
            MessageDialogResult::Custom(pressed) => buttons
                .iter()
                .find(|(label, _)| *label == pressed)
                .map_or(Answer::Dismissed, |(_, answer)| *answer),
            _ => Answer::Dismissed,
        }
    }

    fn show_pages(&self, question: &Question) -> Answer {
        let yes = Answer::Yes(Via::Dialog);
        let other = question.other.map(|label| (label, Answer::Other));
        let first =
            other.or(question.no.map(|label| (label, Answer::No))).unwrap_or(("Go back", Answer::Dismissed));
        let pages = question.pages();
        for (number, page) in (1..).zip(&pages) {
            let is_last = number == pages.len();
            let title = match pages.len() {
                1 => question.title.to_owned(),
                total => format!("{} (part {number} of {total})", question.title),
            };
            let middle = (if is_last { question.yes } else { "Read on" }, yes);
            let answer = self.show(&title, page, [first, middle, (question.dismiss, Answer::Dismissed)]);
            self.app.touch();
            if is_last || answer != yes {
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
