//! A start from Windows' Explorer, by a drag or a double click. Its window closes with the program.

use std::path::Path;

/// Whether no shell shares this program's console.
#[cfg(windows)]
#[allow(unsafe_code)]
fn has_own_window() -> bool {
    use std::io::IsTerminal;
    use windows_sys::Win32::System::Console::GetConsoleProcessList;
    let mut processes = [0; 2];
    // SAFETY: the pointer and the length are those of `processes`, which outlives the call.
    let count = unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) };
    // An editor that starts lscriptc may give it a console too, but then reads its output.
    count == 1 && std::io::stdout().is_terminal() && std::io::stdin().is_terminal()
}

/// After such a start, opens the page in the browser.
pub(super) fn open(#[cfg_attr(not(windows), expect(unused_variables))] page: &Path) {
    #[cfg(windows)]
    if has_own_window()
        && let Err(cause) = open::that_detached(page)
    {
        super::note_error(&format!("cannot open the page in a browser: {cause}"));
    }
}

/// After such a start, keeps the window open until it has been read.
pub(super) fn wait_for_key() {
    #[cfg(windows)]
    if has_own_window() {
        super::note("\nPress any key to close this window.\n");
        let _ = console::Term::stdout().read_key();
    }
}
