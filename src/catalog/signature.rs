//! Haxe parameter lists, as the catalog writes them.

/// One parameter of a function or method.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    pub name: &'static str,
    /// The Haxe type as written, or inferred from the default; empty when unknown.
    pub ty: &'static str,
    /// The default as written in Haxe: `1`, `'xy'`, `null`, `FlxColor.WHITE`.
    pub default: Option<&'static str>,
    /// Marked `?`, or has a default.
    pub optional: bool,
}

/// Parses `a:Int, ?b:String='x'`.
pub(super) fn parse_params(list: &'static str) -> Vec<Param> {
    let mut params = Vec::new();
    let mut rest = list.trim();
    while !rest.is_empty() {
        let end = find_outside_brackets(rest, ',').unwrap_or(rest.len());
        params.push(parse_param(rest[..end].trim()));
        rest = rest.get(end + 1..).unwrap_or("");
    }
    params
}

/// Splits `(a:Int):Void` into its parameters and its result type.
pub(super) fn parse_method(signature: &'static str) -> (Vec<Param>, &'static str) {
    let inner = signature.split_once('(').map_or("", |(_, inner)| inner);
    let end = find_outside_brackets(inner, ')').unwrap_or(inner.len());
    let result = inner[end..].strip_prefix("):").unwrap_or("");
    (parse_params(&inner[..end]), result)
}

fn parse_param(text: &'static str) -> Param {
    let (head, default) = match find_outside_brackets(text, '=') {
        Some(at) => (text[..at].trim(), Some(text[at + 1..].trim())),
        None => (text, None),
    };
    let (name, ty) = head.split_once(':').unwrap_or((head, default.map_or("", type_of_literal)));
    Param {
        name: name.trim_start_matches('?'),
        ty: ty.trim(),
        default,
        optional: name.starts_with('?') || default.is_some(),
    }
}

pub(super) fn type_of_literal(literal: &str) -> &'static str {
    match literal {
        "true" | "false" => "Bool",
        _ if literal.starts_with(['\'', '"']) => "String",
        _ if literal.starts_with("FlxColor.") => "FlxColor",
        _ if literal.parse::<i64>().is_ok() || literal.starts_with("0x") => "Int",
        _ if literal.parse::<f64>().is_ok() => "Float",
        _ => "",
    }
}

fn find_outside_brackets(text: &str, wanted: char) -> Option<usize> {
    let (mut depth, mut quote, mut previous) = (0, None, ' ');
    for (at, c) in text.char_indices() {
        match (quote, c) {
            (Some(open), _) => quote = (c != open).then_some(open),
            _ if depth == 0 && c == wanted => return Some(at),
            (_, '\'' | '"') => quote = Some(c),
            (_, '(' | '<' | '{' | '[') => depth += 1,
            (_, '>') if previous == '-' => {}
            (_, ')' | '>' | '}' | ']') => depth -= 1,
            _ => {}
        }
        previous = c;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_inside_types_and_strings_do_not_split() {
        let (params, result) =
            parse_method("(m:Map<String, Int>, ?f:(a:Int, b:Int)->Void, sep=',', n=0.5):Bool");
        let shapes: Vec<_> = params.iter().map(|p| (p.name, p.ty, p.optional)).collect();
        assert_eq!(
            shapes,
            [
                ("m", "Map<String, Int>", false),
                ("f", "(a:Int, b:Int)->Void", true),
                ("sep", "String", true),
                ("n", "Float", true),
            ]
        );
        assert_eq!(result, "Bool");
    }
}
