//! Haxe without functions, as Luau on proxies.

mod values;

use rustc_hash::FxHashMap;

use crate::analysis::Ty;
use crate::catalog::Moment;
use crate::hscript::{self, Expr, ExprKind};

use crate::lower::code::{Binding, Code};
use crate::lower::places::Place;

/// Surrounds `kind:name`, for what only the script's writer can spell.
pub const SLOT: char = '\u{1}';
const HOLE: &str = "lscriptcHole";

/// What a Lua value that is joined into the code stands for there.
#[derive(Clone, Copy, PartialEq)]
pub enum Hole {
    Number,
    /// Presumably a number, or the text of one.
    Numeral,
    Boolean,
    /// May be any piece of Haxe.
    Text,
}

pub struct Surroundings<'s> {
    pub classes: &'s [(&'s str, String)],
    pub holes: Vec<Hole>,
    pub game: Place,
    pub moment: Moment,
    pub mark: char,
}

#[derive(Clone, Default)]
pub struct Snippet {
    pub lines: Vec<String>,
    /// What a lone statement needs in order not to fail, as it would silently.
    pub guards: Vec<String>,
    /// The interpreter's variables that it reads or writes.
    pub shared: Vec<String>,
    pub assigned: Vec<String>,
}

type Translated<T> = Result<T, String>;

pub fn hole_name(number: usize) -> String {
    format!("{HOLE}{number}_")
}

fn slot(kind: &str, name: &str) -> String {
    format!("{SLOT}{kind}:{name}{SLOT}")
}

/// `wants_value` asks for one line that is an expression.
pub fn translate(
    source: &str,
    surroundings: &Surroundings,
    wants_value: bool,
) -> Translated<Snippet> {
    let tree = hscript::parse(source).map_err(|error| format!("it does not parse ({error})"))?;
    let mut translator = Translator {
        source,
        surroundings,
        locals: FxHashMap::default(),
        snippet: Snippet::default(),
        depth: 0,
        read_to: 0,
    };
    let mut statements = tree.children();
    if let Some(ExprKind::Return(value)) = statements.last().map(|last| &last.kind) {
        statements.pop();
        statements.extend(value.as_deref());
    }
    match statements[..] {
        _ if source.contains(SLOT) => return Err("it holds a control character".to_owned()),
        [only] if wants_value => {
            translator.value(only).map(|value| translator.snippet.lines.push(value.code.text))?
        }
        _ if wants_value => return Err("its result takes several statements".to_owned()),
        _ => statements.iter().try_for_each(|statement| translator.statement(statement))?,
    }
    if !wants_value {
        translator.comments_before(source.len());
    }
    let is_lone = matches!(statements[..], [only] if !matches!(only.kind, ExprKind::If(..) | ExprKind::For(..) | ExprKind::Var(..)));
    translator.snippet.guards.retain(|_| is_lone);
    Ok(translator.snippet)
}

#[derive(Clone)]
struct Value {
    code: Code,
    ty: Ty,
    may_be_nil: bool,
}

impl Value {
    fn new(code: Code, ty: Ty) -> Self {
        Self { code, ty, may_be_nil: false }
    }

    fn maybe(text: String, ty: Ty) -> Self {
        Self { code: Code::prefix(text), ty, may_be_nil: !ty.is_number() && ty != Ty::Bool }
    }
}

struct Translator<'s> {
    source: &'s str,
    surroundings: &'s Surroundings<'s>,
    locals: FxHashMap<String, Ty>,
    snippet: Snippet,
    depth: usize,
    /// Comments before this offset have been carried over.
    read_to: usize,
}

impl Translator<'_> {
    fn line(&mut self, text: impl AsRef<str>) {
        self.snippet.lines.push("\t".repeat(self.depth) + text.as_ref());
    }

    fn comment(&mut self, text: &str) {
        self.line(format!("--[[ {} ]]", text.replace("]]", "] ]").replace("]]", "] ]")));
    }

    /// Carries over the comments between statements.
    fn comments_before(&mut self, offset: usize) {
        let gap = self.source.get(self.read_to..offset).unwrap_or_default();
        let comments =
            gap.lines().filter_map(|line| line.split_once("//")).map(|(_, comment)| comment.trim());
        comments.filter(|comment| !comment.contains(HOLE)).for_each(|it| self.comment(it));
        self.read_to = self.read_to.max(offset);
    }

    fn statement(&mut self, expr: &Expr) -> Translated<()> {
        self.comments_before(expr.span.start());
        match &expr.kind {
            ExprKind::Block(statements) => {
                statements.iter().try_for_each(|statement| self.statement(statement))?
            }
            ExprKind::Var(name, value) => {
                let value = value.as_deref().map(|value| self.value(value)).transpose()?;
                self.locals
                    .insert(name.to_string(), value.as_ref().map_or(Ty::Unknown, |value| value.ty));
                self.line(format!(
                    "local {} = {}",
                    slot("variable", name),
                    value.map_or("nil".to_owned(), |value| value.code.text)
                ));
            }
            ExprKind::Binary(op @ ("=" | "+=" | "-=" | "*=" | "/="), target, value) => {
                let value = self.value(value)?;
                self.assignment(op, target, value)?
            }
            ExprKind::Postfix(op @ ("++" | "--"), target)
            | ExprKind::Prefix(op @ ("++" | "--"), target) => {
                let one = Value::new(Code::literal("1"), Ty::Int);
                self.assignment(&format!("{}=", &op[..1]), target, one)?
            }
            ExprKind::If(condition, then, otherwise) => {
                let condition = self.value(condition)?;
                self.nested(&format!("if {} then", condition.code), then)?;
                otherwise.iter().try_for_each(|otherwise| self.nested("else", otherwise))?;
                self.line("end");
            }
            ExprKind::For(head, body) => self.each(head, body)?,
            ExprKind::Call(callee, arguments) if self.is_plain_trace(callee, arguments) => {
                let words: Vec<_> = self.source[expr.span.range()].split_whitespace().collect();
                self.comment(&format!("No effect here: {}", words.join(" ")));
            }
            ExprKind::Call(callee, arguments) if self.stores(callee, arguments)? => {}
            ExprKind::Call(..) | ExprKind::New(..) => {
                let call = self.value(expr)?.code;
                self.line(
                    if call.binding == Binding::Prefix
                        && call.text.ends_with(')')
                        && !call.text.starts_with('(')
                    {
                        call.text
                    } else {
                        format!("local _ = {call}")
                    },
                );
            }
            _ => return Err(describe(expr)),
        }
        self.read_to = self.read_to.max(expr.span.end());
        Ok(())
    }

    fn nested(&mut self, opening: &str, body: &Expr) -> Translated<()> {
        let outer = self.locals.clone();
        self.line(opening);
        self.depth += 1;
        self.statement(body)?;
        (self.depth, self.locals) = (self.depth - 1, outer);
        Ok(())
    }

    fn each(&mut self, head: &Expr, body: &Expr) -> Translated<()> {
        let ExprKind::Binary("in", name, values) = &head.kind else { return Err(describe(head)) };
        let ExprKind::Name(name) = &name.kind else { return Err(describe(name)) };
        let variable = slot("variable", name);
        let (opening, ty) = if let ExprKind::Binary("...", from, to) = &values.kind {
            (
                format!(
                    "for {variable} = {}, {} - 1 do",
                    self.value(from)?.code,
                    self.value(to)?.code.at_least(Binding::Sum)
                ),
                Ty::Int,
            )
        } else {
            let mut list = self.value(values)?;
            if list.ty.is_group() {
                list = self.field(list, "members")?;
            }
            let Ty::Array(_) = list.ty else {
                return Err("it loops over something that may be no array".to_owned());
            };
            match values.kind {
                ExprKind::Array(_) => {
                    (format!("for _, {variable} in {} do", list.code), Ty::Unknown)
                }
                _ => (
                    format!("for _, {variable} in {}({}) do", slot("helper", "itemsOf"), list.code),
                    list.ty.element(),
                ),
            }
        };
        self.locals.insert(name.to_string(), ty);
        self.nested(&opening, body)?;
        self.line("end");
        Ok(())
    }

    fn assignment(&mut self, op: &str, target: &Expr, value: Value) -> Translated<()> {
        if let ExprKind::Name(name) = &target.kind
            && !self.locals.contains_key(&**name)
        {
            self.snippet.assigned.push(name.to_string());
        }
        let (is_variable, target) = (matches!(target.kind, ExprKind::Name(_)), self.value(target)?);
        if value.code.text == "nil"
            && !is_variable
            && !matches!(target.ty, Ty::Object(..) | Ty::Array(_))
        {
            return Err("a proxy stores 0 for null".to_owned());
        }
        if let Some(accessor) = target
            .code
            .text
            .strip_prefix("Reflect.getProperty(")
            .and_then(|rest| rest.strip_suffix(')'))
        {
            let line =
                (op == "=").then(|| format!("Reflect.setProperty({accessor}, {})", value.code));
            return line
                .map(|line| self.line(line))
                .ok_or_else(|| "it changes a static property".to_owned());
        }
        if target.ty == Ty::Callback
            || target.code.binding != Binding::Prefix
            || target.code.text.ends_with(')')
        {
            return Err("it assigns to something that a proxy cannot".to_owned());
        }
        let op = if op == "+=" && (target.ty == Ty::String || value.ty == Ty::String) {
            "..="
        } else {
            op
        };
        self.line(format!("{} {op} {}", target.code, value.code));
        Ok(())
    }

    /// Whether a call only writes to the console, which the game does not show.
    fn is_plain_trace(&self, callee: &Expr, arguments: &[Expr]) -> bool {
        matches!(&callee.kind, ExprKind::Name(name) if &**name == "trace")
            && !self.locals.contains_key("trace")
            && arguments.iter().all(only_reads)
    }

    /// Writes a call that only stores something in a map. False if it is no such call.
    fn stores(&mut self, callee: &Expr, arguments: &[Expr]) -> Translated<bool> {
        let (map, method) = match &callee.kind {
            ExprKind::Name(name) if matches!(&**name, "setVar" | "removeVar") => {
                ("global".to_owned(), name.trim_end_matches("Var"))
            }
            ExprKind::Field(owner, method) if matches!(&**method, "set" | "remove") => {
                match self.value(owner)? {
                    Value { code, ty: Ty::Map(_), .. } => (code.text, &**method),
                    _ => return Ok(false),
                }
            }
            _ => return Ok(false),
        };
        let line = match (method, &self.values(arguments)?[..]) {
            ("set", [key, value]) if value != "nil" => format!("{map}[{key}] = {value}"),
            ("remove", [key]) => format!("{}({map}, {key})", slot("helper", "removeKey")),
            _ => return Err("a proxy stores 0 for null".to_owned()),
        };
        self.line(line);
        Ok(true)
    }
}

fn only_reads(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Call(callee, arguments) => {
            let is_lookup = matches!(&callee.kind, ExprKind::Field(_, name) | ExprKind::Name(name)
                if matches!(&**name, "getLuaObject" | "getVar"));
            is_lookup && only_reads(callee) && arguments.iter().all(only_reads)
        }
        // A Lua value that is joined in may come from a call.
        ExprKind::Name(name) => !name.contains(HOLE),
        ExprKind::String(text) => !text.contains(HOLE),
        ExprKind::Number(_)
        | ExprKind::Group(_)
        | ExprKind::Field(..)
        | ExprKind::Index(..)
        | ExprKind::Binary("+", ..) => expr.children().into_iter().all(only_reads),
        _ => false,
    }
}

fn describe(expr: &Expr) -> String {
    let what = match expr.kind {
        ExprKind::Function(_) => "defines a function",
        ExprKind::Try(..) | ExprKind::Throw(_) => "handles errors",
        ExprKind::Switch(..) => "has a switch",
        ExprKind::While(..)
        | ExprKind::DoWhile(..)
        | ExprKind::Break
        | ExprKind::Continue
        | ExprKind::Return(_) => "jumps",
        _ => "is not straight-line code",
    };
    format!("it {what}")
}
