//! `Std`, `Reflect` and `Type`.

use std::cmp::Ordering;

use super::math::wrapping_int;
use super::string;
use crate::catalog::{self, Reflect};
use crate::host::model::{Shape, parse_float, parse_int};
use crate::host::{Definitions, Host, Kind, Obj, Outcome, Text, Thrown, Value};

/// `Reflect.getProperty`, on any value.
#[inline]
pub fn property(host: &Host, owner: &Value, name: &str) -> Outcome<Value> {
    match owner {
        Value::Object(object) => host.get(object, name),
        Value::String(text) => string::member(host, text, name),
        _ => Ok(Value::Null),
    }
}

/// The order of two numbers or two strings.
pub fn compare(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Null, _) | (_, Value::Null) => (a == b).then_some(Ordering::Equal),
        (Value::String(a), Value::String(b)) => Some(a.cmp(b)),
        _ if a.is_incomparable_with(b) => None,
        _ => a.number().partial_cmp(&b.number()),
    }
}

fn is_int(number: f64) -> bool {
    f64::from(number as i32) == number
}

pub fn is_of_type(value: &Value, class: &Value) -> bool {
    let Some(class) = as_kind(class, Kind::Class) else { return false };
    match (value, class.shape().path) {
        (Value::String(_), "String") | (Value::Number(_), "Float") | (Value::Bool(_), "Bool") => {
            true
        }
        (Value::Number(number), "Int") => is_int(number.get()),
        (Value::Object(object), path) => object.is_a(path),
        _ => false,
    }
}

fn as_kind(value: &Value, kind: Kind) -> Option<&Obj> {
    value.as_object().filter(|object| object.kind() == kind)
}

fn class_argument(value: &Value) -> Outcome<&Obj> {
    as_kind(value, Kind::Class).ok_or_else(Thrown::null_reference)
}

/// What `Reflect.fields` lists.
pub(super) fn field_names(object: &Obj) -> Vec<Text> {
    match object.kind() {
        Kind::Anonymous => object.entries().into_iter().map(|(name, _)| name).collect(),
        _ => object.shape().members().filter(|m| m.is_field()).map(|m| m.name.into()).collect(),
    }
}

fn member_names(host: &Host, shape: Option<&Shape>) -> Obj {
    let members = shape.into_iter().flat_map(Shape::members);
    host.array_of(
        members
            .filter(|member| member.reflect != Reflect::StaticAccessor)
            .map(|member| member.name),
    )
}

fn value_type(value: &Value) -> &'static str {
    match value {
        Value::Null => "TNull",
        Value::Bool(_) => "TBool",
        Value::Number(number) if is_int(number.get()) => "TInt",
        Value::Number(_) => "TFloat",
        Value::Function(_) => "TFunction",
        Value::Object(object) if matches!(object.kind(), Kind::Anonymous | Kind::Class) => {
            "TObject"
        }
        Value::Object(object) if object.kind() == Kind::EnumValue => "TEnum",
        Value::Object(_) | Value::String(_) => "TClass",
    }
}

pub(super) fn define(classes: &mut Definitions) {
    define_reflect(classes);
    define_type(classes);
    classes
        .statics("Std")
        .pure("is", |args| is_of_type(&args[0], &args[1]))
        .pure("isOfType", |args| is_of_type(&args[0], &args[1]))
        .pure("downcast", |args| is_of_type(&args[0], &args[1]).then(|| args[0].clone()))
        .pure("int", |args| wrapping_int(args.num(0)))
        .pure("parseInt", |args| parse_int(args.str(0)))
        .pure("parseFloat", |args| parse_float(args.str(0)))
        .method("string", |host, _, args| host.new_text(args[0].to_string()));
}

fn define_reflect(classes: &mut Definitions) {
    classes
        .statics("Reflect")
        .method("field", |host, _, args| property(host, &args[0], args.str(1)))
        .method("getProperty", |host, _, args| property(host, &args[0], args.str(1)))
        .method("setField", |host, _, args| {
            args[0]
                .as_object()
                .map_or(Ok(()), |object| host.set_field(object, args.str(1), args[2].clone()))
        })
        .method("setProperty", |host, _, args| {
            args[0].as_object().map_or(Ok(()), |object| host.set(object, args.str(1), &args[2]))
        })
        .pure("hasField", |args| {
            as_kind(&args[0], Kind::Anonymous).and_then(|o| o.entry(args.str(1))).is_some()
        })
        .pure("deleteField", |args| {
            as_kind(&args[0], Kind::Anonymous)
                .and_then(|object| object.remove_entry(args.str(1)))
                .is_some()
        })
        .method("fields", |host, _, args| {
            Ok(host.array_of(args[0].as_object().map(field_names).unwrap_or_default()))
        })
        .method("callMethod", |host, _, args| host.call(&args[1], &args[2].elements()))
        .pure("isFunction", |args| value_type(&args[0]) == "TFunction")
        .pure("isObject", |args| matches!(value_type(&args[0]), "TObject" | "TClass"))
        .pure("isEnumValue", |args| value_type(&args[0]) == "TEnum")
        .pure("compare", |args| compare(&args[0], &args[1]).map_or(-1, |order| order as i32))
        .pure("compareMethods", |args| args[0] == args[1])
        .method("copy", |host, _, args| {
            let entries = args[0].as_object().map(Obj::entries);
            Ok(entries.map(|entries| {
                host.anonymous(entries.iter().map(|(name, value)| (&**name, value.clone())))
            }))
        })
        .pure("makeVarArgs", |args| {
            let function = args[0].clone();
            Value::function(move |host, arguments| {
                host.call(&function, &[host.array_of(arguments).into()])
            })
        });
}

fn define_type(classes: &mut Definitions) {
    let ty = classes.statics("Type");
    for name in ["getClassName", "getEnumName"] {
        ty.pure(name, |args| as_kind(&args[0], Kind::Class).map(|class| class.shape().path));
    }
    ty.method("resolveClass", |host, _, args| Ok(host.resolve_class(args.str(0))))
        .method("resolveEnum", |host, _, args| Ok(host.resolve_enum(args.str(0))))
        .method("getEnum", |host, _, args| Ok(host.resolve_enum(args.object(0)?.shape().path)))
        .method("getClass", |host, _, args| {
            let path = args[0].as_object().map_or("String", |object| object.shape().path);
            Ok((value_type(&args[0]) == "TClass").then(|| host.class(path)))
        })
        .method("getSuperClass", |host, _, args| {
            let class = catalog::class(class_argument(&args[0])?.shape().path);
            Ok(class.and_then(catalog::Class::parent).map(|parent| host.class(parent.path)))
        })
        .method("createInstance", |host, _, args| {
            as_kind(&args[0], Kind::Class)
                .map(|class| host.construct(class.shape().path, &args[1].elements()))
                .transpose()
        })
        .method("createEmptyInstance", |host, _, args| {
            host.allocate(class_argument(&args[0])?.shape().path)
        })
        .method("createEnum", |_, _, args| {
            let unknown = || Thrown::exception(format!("Invalid enum constructor {}", args.str(1)));
            class_argument(&args[0])?.entry(args.str(1)).ok_or_else(unknown)
        })
        .method("getClassFields", |host, _, args| {
            Ok(member_names(host, Some(class_argument(&args[0])?.shape())))
        })
        .method("getInstanceFields", |host, _, args| {
            Ok(member_names(host, Shape::of_instance(class_argument(&args[0])?.shape().path)))
        })
        .method("getEnumConstructs", |host, _, args| {
            Ok(host.array_of(class_argument(&args[0])?.entries().into_iter().map(|(name, _)| name)))
        })
        .method("allEnums", |host, _, args| {
            Ok(host.array(class_argument(&args[0])?.entries().into_iter().map(|(_, value)| value)))
        })
        .method("typeof", |host, _, args| Ok(host.enum_value("ValueType", value_type(&args[0]))))
        .pure("enumEq", |args| args[0] == args[1])
        .method("enumConstructor", |_, _, args| Ok(args.object(0)?.enum_name()))
        .method("enumIndex", |host, _, args| {
            let values =
                host.resolve_enum(args.object(0)?.shape().path).map(|class| class.entries());
            Ok(values.and_then(|values| values.iter().position(|(_, value)| *value == args[0])))
        });
}
