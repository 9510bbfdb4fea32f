//! Annotations for GitHub Actions.

use crate::source::printable;

/// `properties` is lscriptc's own text, with a comma before each.
pub(super) fn annotation(level: &str, file: &str, properties: &str, text: &str) -> String {
    let data = |text: &str| printable(text).replace('%', "%25").replace('\n', "%0A");
    let file = data(file).replace(':', "%3A").replace(',', "%2C");
    format!("::{level} file={file}{properties}::{}", data(text))
}
