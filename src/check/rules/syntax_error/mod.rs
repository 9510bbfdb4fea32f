mod blocks;
mod slips;

use crate::catalog::Dialect;
use crate::check::context::{Context, Findings};
use crate::source::tokens::{Token, TokenKind, tokens};
use crate::source::{Edit, LineIndex, Safety, Span, SyntaxError, apply_edits, clip, compile_error};

rule! {
    /// Code that Luau rejects, so that none of the script runs.
    ///
    /// The finding points at the likely cause, which can be far from the line that Luau names.
    /// Common causes are a block that was left open, `else if` for `elseif`, `!=` for `~=`, curly
    /// or full-width punctuation, a signature pasted with its types, `goto`, or
    /// `this:camGame:flash()`. The engine also refuses an empty `.lscript`. The rest of the script
    /// is checked once this error is gone.
    "syntax-error": Error | Warning, about the file: true
}

/// An explanation of a syntax error.
struct Cause {
    span: Span,
    message: String,
    help: String,
    related: Option<(Span, &'static str)>,
    edits: Vec<Edit>,
}

impl Cause {
    fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: help.into(), related: None, edits: Vec::new() }
    }

    fn replaced_by(self, text: &str) -> Self {
        Self { edits: vec![Edit::replace(self.span, text)], ..self }
    }
}

fn check(cx: &Context, out: &mut Findings) {
    let text = &cx.ast.source;
    if text.is_empty() && cx.dialect == Dialect::LScript {
        out.add(Span::empty(0), "the engine refuses an empty `.lscript`")
            .help("delete the file, or put a comment in it");
    }
    let Some(error) = cx.syntax_error.filter(|_| !cx.is_text_file()) else { return };
    let lines = LineIndex::new(text);
    if !error.rejected_by_luau {
        out.warn(code_of_line(&lines, error.line), &error.message)
            .help("the game can run this file, but it was not checked");
        return;
    }
    let code: Vec<Token> = tokens(text).filter(|token| token.kind != TokenKind::Comment).collect();
    let mut slips = slips::find(&code, &lines);
    let mechanical: Vec<Edit> = slips.iter().flat_map(|slip| slip.edits.clone()).collect();
    // Luau stops at the first slip, or notices it one token later.
    let reached = code
        .iter()
        .find(|token| lines.line(token.span.start()) > error.line)
        .map_or(text.len(), |next| next.span.start());
    slips.retain(|slip| slip.span.start() < reached);
    slips.extend(slips.is_empty().then(|| missing_keyword(&code, &lines, error)).flatten());
    let is_slip = !slips.is_empty();
    let cause = slips
        .into_iter()
        .next()
        .or_else(|| blocks::find(&code, &lines, error))
        .unwrap_or_else(|| as_luau_says(&lines, error));
    let finding = out.add(cause.span, format!("{}; none of this script runs", cause.message));
    finding.help(cause.help);
    if let Some((span, label)) = cause.related {
        finding.related(span, label);
    }
    // Where a block ends is a guess from its indentation.
    let (safety, edits) = if is_slip {
        (Safety::Safe, if mechanical.is_empty() { cause.edits } else { mechanical })
    } else {
        (Safety::Unsafe, cause.edits)
    };
    if !edits.is_empty()
        && apply_edits(text, &edits).is_some_and(|fixed| compile_error(&fixed).is_none())
    {
        finding.fix(safety, "the syntax is corrected, so the whole script runs", edits);
    }
}

/// Luau notices a missing `then` or `do` on the next line.
fn missing_keyword(code: &[Token], lines: &LineIndex, error: &SyntaxError) -> Option<Cause> {
    let keyword = ["then", "do"]
        .into_iter()
        .find(|word| error.message.starts_with(&format!("Expected '{word}'")))?;
    let next =
        code.partition_point(|token| token.span.start() < lines.line_span(error.line).start());
    let (last, noticed) = (code[next.checked_sub(1)?], code.get(next)?);
    let edits = vec![Edit::insert(last.span.end(), format!(" {keyword}"))];
    let cause = Cause::new(
        last.span,
        format!("`{keyword}` is missing after this"),
        format!("end the line with `{keyword}`"),
    );
    let is_new_statement = !matches!(noticed.text, "if" | "elseif" | "while" | "for")
        && error.message.contains(&format!("got '{}'", noticed.text));
    is_new_statement.then_some(Cause { edits, ..cause })
}

fn code_of_line(lines: &LineIndex, line: usize) -> Span {
    let span = lines.line_span(line);
    Span::new(span.start() + lines.indentation(span.start()).len(), span.end())
}

fn as_luau_says(lines: &LineIndex, error: &SyntaxError) -> Cause {
    let message = &error.message;
    let help = match message {
        _ if message.starts_with("Incomplete statement") => {
            "a line must be an assignment or a call; put `--` before text that is a comment"
        }
        _ if message.contains("Expected 'then'") => {
            "an `if` or `elseif` needs `then` after its condition; compare with `==`, not `=`"
        }
        _ if message.contains("Expected 'do'") => "a loop needs `do`: `for i = 1, 4 do`",
        _ if message.contains("Expected ')'")
            || message.contains("Expected '}'")
            || message.contains("Expected ','") =>
        {
            "look for a missing comma, `..` or closing bracket, here or on the line above"
        }
        _ if message.contains("escape") => {
            "a backslash starts an escape; write `/` or `\\\\` in a path"
        }
        _ if message.contains("Out of local registers") => {
            "a function can have 200 locals; put related ones in a table"
        }
        _ if message.contains("recursion depth") => {
            "Luau allows about 1000 levels of nesting; split the code up"
        }
        _ if message.contains("got <eof>") => "the file ends in the middle of a statement",
        _ => "look at this line and at the end of the one above",
    };
    Cause::new(code_of_line(lines, error.line), format!("Luau says: {}", clip(message, 200)), help)
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_fix};
    use crate::source::Safety::{Safe, Unsafe};

    #[test]
    fn the_block_that_was_left_open_is_named() {
        expect(
            "scripts/a.lua",
            "function onCreate()
  if lowQuality then -- expect: syntax-error this `if` is never closed
    close()
end

function onUpdate()
end",
        );
        expect(
            "scripts/a.lua",
            "function onCreate()
  close()
  end -- expect: syntax-error one `end` too many
  close()
end",
        );
    }

    #[test]
    fn habits_of_other_languages_are_explained() {
        for (code, words) in [
            ("goto continue", "`continue`"),
            ("if a = 1 then end", "`==`"),
            ("x++", "+= 1"),
            ("setTextSize(tag:String, size:Int)", "types"),
            ("this:health = 1", "dot"),
            ("x = 'open", "never closed"),
            ("x = \"C:\\users\"", "backslash"),
        ] {
            expect("scripts/a.lua", &format!("\n{code} -- expect: syntax-error {words}"));
        }
    }

    #[test]
    fn slips_are_fixed_together() {
        expect_fix(
            "data/a/a.lua",
            Safe,
            "if curBeat != 1 && botPlay then debugPrint（“a b”，1） end",
            "if curBeat ~= 1 and botPlay then debugPrint(\"a b\",1) end",
        );
        expect_fix(
            "data/a/a.lua",
            Safe,
            "if botPlay\n  close()\nend",
            "if botPlay then\n  close()\nend",
        );
        expect_fix("data/a/a.lua", Safe, "this:camGame:flash()", "this.camGame:flash()");
        expect_fix(
            "data/a/a.lua",
            Unsafe,
            "if botPlay then\nelse if practice then\nend",
            "if botPlay then\nelseif practice then\nend",
        );
    }

    #[test]
    fn a_missing_end_goes_where_the_indentation_ends_the_block() {
        for meant in [
            "function onCreate()\n  if botPlay then\n    x = 1\n  END\n  y = 2\nend",
            "function onCreate()\n  if botPlay then\n    x = 1\n  else\n    x = 2 -- two\n  END\n\n  -- next\n  y = 2\nend",
            "function onCreate()\n\tfor i = 1, 2 do\n\t\tx = i\n\tEND\n\tif botPlay then\n\t\ty = 2\n\tend\nend",
            "function onCreate()\n  if botPlay then x = 1\n  END\n  y = 2\nend",
            "function onCreate()\n  x = 1\nEND\nlocal y = 2\nfunction onUpdate()\n  x = y\nend",
            "function onCreate()\nx = 1\nEND\nfunction onUpdate()\nx = 2\nend",
        ] {
            let kept: Vec<_> = meant.lines().filter(|line| line.trim() != "END").collect();
            expect_fix("data/a/a.lua", Unsafe, &kept.join("\n"), &meant.replace("END", "end"));
        }
    }

    #[test]
    fn waking_a_script_that_writes_files_is_unsafe() {
        expect_fix(
            "data/a/a.lua",
            Unsafe,
            "saveFile('a', 'b')\nx = 1 != 2",
            "saveFile('a', 'b')\nx = 1 ~= 2",
        );
    }
}
