use crate::check::context::{Context, Findings};
use crate::source::{Span, compile_error};

rule! {
    /// A file that is not saved as UTF-8.
    ///
    /// The engine cannot load UTF-16 at all, which Notepad calls "Unicode". It reads older encodings,
    /// such as GBK, Shift-JIS and Windows-1252, as if they were UTF-8: the text is garbled, and a bad
    /// byte can swallow the quote or line end after it. It also stops reading at a zero byte.
    /// Save the file as UTF-8. `--fix` never changes a file's encoding.
    "encoding": Error | Warning, about the file: true
}

fn check(cx: &Context, out: &mut Findings) {
    let source = &cx.input.source;
    let is_utf8 = source.encoding == encoding_rs::UTF_8;
    if cx.is_text_file() {
        return;
    }
    let zero = source.text.trim_end_matches(['\0', '\r', '\n', ' ']).find('\0');
    if let Some(at) = zero.filter(|_| !source.is_utf16()) {
        out.warn(Span::new(at, at + 1), "the engine stops reading the file at this zero byte")
            .help("delete it; if there is one beside every letter, the file is UTF-16: save it as UTF-8");
        return;
    }
    if is_utf8 && !source.has_invalid_bytes {
        return;
    }
    let is_garbled =
        |c: char| if is_utf8 { c == char::REPLACEMENT_CHARACTER } else { !c.is_ascii() };
    let first = source.text.char_indices().find(|&(_, c)| is_garbled(c));
    let place = first.map_or(Span::empty(0), |(at, c)| Span::new(at, at + c.len_utf8()));
    let cause = match is_utf8 {
        true => "this file has bytes that are not UTF-8".to_owned(),
        false => format!("this file looks like {}", source.encoding.name()),
    };
    let finding = if source.is_utf16() {
        out.add(Span::empty(0), "this file is saved as UTF-16, which the engine cannot load")
    } else if cx.syntax_error.is_none()
        && compile_error(&source.engine_view(&source.text)).is_some()
    {
        out.add(place, format!("{cause}; read as UTF-8 it is no longer valid, so it will not load"))
    } else {
        out.warn(place, format!("{cause}; the engine reads it as UTF-8 and garbles such text"))
    };
    finding.help("save the file as UTF-8");
}
