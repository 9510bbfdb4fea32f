use crate::check::context::{Context, Findings};
use crate::source::{Encoding, Span, compile_error};

rule! {
    /// A file that is not saved as UTF-8.
    ///
    /// The engine cannot load UTF-16 at all, which Notepad calls "Unicode". It reads GBK and
    /// Latin-1 as if they were UTF-8: the text is garbled, and a bad byte can swallow the quote or
    /// line end after it. Save the file as UTF-8. `--fix` never changes a file's encoding.
    "encoding": Error | Warning, about the file: true
}

fn check(cx: &Context, out: &mut Findings) {
    let source = &cx.input.source;
    if source.encoding == Encoding::Utf8 || cx.is_text_file() {
        return;
    }
    let name = source.encoding.name();
    let first = source.text.char_indices().find(|(_, c)| !c.is_ascii());
    let place = first.map_or(Span::empty(0), |(at, c)| Span::new(at, at + c.len_utf8()));
    let finding = if source.encoding.is_utf16() {
        out.add(Span::empty(0), "this file is saved as UTF-16, which the engine cannot load")
    } else if cx.syntax_error.is_none()
        && compile_error(&source.engine_view(&source.text)).is_some()
    {
        out.add(place, format!("this file looks like {name}; read as UTF-8 it is no longer valid, so it will not load"))
    } else {
        out.warn(
            place,
            format!(
                "this file looks like {name}; the engine reads it as UTF-8 and garbles such text"
            ),
        )
    };
    finding.help("save the file as UTF-8");
}
