//! A progress bar on standard error. It shows only in a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::source::printable;

pub(super) struct Progress(ProgressBar);

impl Progress {
    pub fn new(length: usize) -> Self {
        let style =
            ProgressStyle::with_template("{spinner} {bar:20} {pos}/{len} {prefix} {wide_msg:.dim}");
        let bar = ProgressBar::new(length as u64).with_finish(ProgressFinish::AndClear);
        // The font of Windows 10's console lacks the dots of the usual spinner.
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).tick_chars("|/-\\ "));
        bar.enable_steady_tick(Duration::from_millis(120));
        Self(bar)
    }

    pub fn begin(&self, subject: &str) {
        self.0.set_prefix(printable(subject).into_owned());
    }

    pub fn tell(&self, activity: &str) {
        self.0.set_message(printable(activity).into_owned());
    }

    pub fn advance(&self) {
        self.0.inc(1);
    }
}
