//! GitHub Actions annotations. A step shows ten of each level, so the worst come first.

use super::ci::{Level, items};
use super::{Report, inert};

pub fn render(report: &Report) -> String {
    let mut text = String::new();
    for item in items(report) {
        let level = match item.level {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Note => "notice",
        };
        text += &format!(
            "::{level} file={},line={},title={}::{}\n",
            property(&inert(&item.file)),
            item.line,
            property(&item.title),
            data(&item.message)
        );
    }
    text.extend(
        report
            .warnings
            .iter()
            .map(|warning| format!("::warning title=tfverdict::{}\n", data(&inert(warning)))),
    );
    text
}

fn data(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
