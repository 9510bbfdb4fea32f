//! Why a script is no `.lscript`, or stays as it is.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    pub line: usize,
    pub kind: ReasonKind,
    pub message: String,
}

/// A reason without its line.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub kind: ReasonKind,
    pub message: String,
}

pub type LowerResult<T> = Result<T, Refusal>;

pub fn refuse<T>(kind: ReasonKind, message: impl Into<String>) -> LowerResult<T> {
    Err(Refusal { kind, message: message.into() })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReasonKind {
    AtlasKind,
    BlocksCountdown,
    BlocksEnding,
    CalledByName,
    CharacterScript,
    ComputedGlobal,
    Differs,
    Encoding,
    Exists,
    Fails,
    FunctionAsValue,
    Haxe,
    HeldBack,
    Link,
    LuaOnlyCallback,
    NeverLoaded,
    NoCounterpart,
    OutputInvalid,
    Path,
    ProvidedGlobal,
    Shadowing,
    SideEffects,
    SpreadArguments,
    StateScript,
    SyntaxError,
    Unreadable,
    UsedAsValue,
    VariableHidesField,
    /// A call of this Psych function cannot be lowered.
    Function(&'static str),
}

impl ReasonKind {
    /// The `kind` of the JSON report.
    pub fn name(self) -> &'static str {
        match self {
            Self::AtlasKind => "atlas-kind",
            Self::BlocksCountdown => "blocks-countdown",
            Self::BlocksEnding => "blocks-ending",
            Self::CalledByName => "called-by-name",
            Self::CharacterScript => "character-script",
            Self::ComputedGlobal => "computed-global",
            Self::Differs => "differs",
            Self::Encoding => "encoding",
            Self::Exists => "exists",
            Self::Fails => "fails",
            Self::FunctionAsValue => "function-as-value",
            Self::Haxe => "haxe",
            Self::HeldBack => "held-back",
            Self::Link => "link",
            Self::LuaOnlyCallback => "lua-only-callback",
            Self::NeverLoaded => "never-loaded",
            Self::NoCounterpart => "no-counterpart",
            Self::OutputInvalid => "output-invalid",
            Self::Path => "path",
            Self::ProvidedGlobal => "provided-global",
            Self::Shadowing => "shadowing",
            Self::SideEffects => "side-effects",
            Self::SpreadArguments => "spread-arguments",
            Self::StateScript => "state-script",
            Self::SyntaxError => "syntax-error",
            Self::Unreadable => "unreadable",
            Self::UsedAsValue => "used-as-value",
            Self::VariableHidesField => "variable-hides-field",
            Self::Function(name) => name,
        }
    }
}
