//! A tool's parameters, as its struct declares them: for the schema that clients get, and for reading arguments.
//!
//! What a parameter needs beyond its Rust type is declared beside it, with `#[schemars(extend(KEY = VALUE))]`:
//!
//! | Key | Value |
//! |---|---|
//! | `role` | Its `Role` |
//! | `term` | The `Term` by which the core's advice names it |
//! | `aliases` | Other names that are taken for it |
//! | `spread` | `true` on a list, if the parameters of a lone item may stand in its place |
//! | `unlisted` | `true` to keep it out of the schema, where a reply names it when it is needed |

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::advice::Term;

/// How a string or a number is to be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    #[default]
    Plain,
    /// A file's text, for which `""` is a value like any other.
    Content,
    /// Text to look for, which a model may send as a number.
    Pattern,
    Path,
    /// Bytes, which may come with a unit.
    Size,
    Seconds,
}

/// A path parameter. The audit log and the order of changes find a call's paths by this type.
#[derive(Deserialize)]
pub struct PathArg(PathBuf);

impl JsonSchema for PathArg {
    fn schema_name() -> Cow<'static, str> {
        "Path".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> schemars::Schema {
        json_schema!({"type": "string", "role": Role::Path})
    }
}

impl std::ops::Deref for PathArg {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl From<PathArg> for PathBuf {
    fn from(path: PathArg) -> Self {
        path.0
    }
}

#[derive(Debug)]
pub enum Type {
    Text(Role),
    Choice(Vec<String>),
    Boolean,
    Integer { role: Role, is_signed: bool },
    List(Box<Type>),
    Object(Vec<Parameter>),
}

#[derive(Debug)]
pub struct Parameter {
    pub name: String,
    pub aliases: Vec<String>,
    pub description: Option<String>,
    pub kind: Type,
    pub term: Option<Term>,
    pub is_required: bool,
    pub is_listed: bool,
    pub may_spread: bool,
}

/// A type's doc comment, and its shape.
pub fn of<T: JsonSchema>() -> (String, Type) {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<T>();
    (description(schema.as_value()).unwrap_or_default(), Type::of(schema.as_value()))
}

fn description(schema: &Value) -> Option<String> {
    schema["description"].as_str().map(|text| text.replace('\n', " "))
}

/// The strings in a list, or a lone string.
fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

/// Whether two names differ only as camelCase does from snake_case.
pub fn same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !matches!(byte, b'_' | b'-')).map(|byte| byte.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

/// The parameter that a caller means by `key`.
pub fn find<'a>(parameters: &'a [Parameter], key: &str) -> Option<&'a Parameter> {
    let by_alias = || parameters.iter().find(|parameter| parameter.aliases.iter().any(|alias| same_name(alias, key)));
    parameters.iter().find(|parameter| same_name(&parameter.name, key)).or_else(by_alias)
}

impl Type {
    fn of(schema: &Value) -> Self {
        let role = schema.get("role").and_then(|role| Role::deserialize(role).ok()).unwrap_or_default();
        match strings(&schema["type"]).find(|kind| *kind != "null") {
            Some("boolean") => Self::Boolean,
            Some("integer") => Self::Integer { role, is_signed: schema.get("minimum").is_none() },
            Some("array") => Self::List(Box::new(Self::of(&schema["items"]))),
            Some("object") => {
                let parameter = |(name, inner): (&String, &Value)| Parameter {
                    name: name.clone(),
                    aliases: strings(&inner["aliases"]).map(str::to_owned).collect(),
                    description: description(inner),
                    kind: Self::of(inner),
                    term: inner.get("term").and_then(|term| Term::deserialize(term).ok()),
                    is_required: strings(&schema["required"]).any(|required| required == name),
                    is_listed: inner["unlisted"] != true,
                    may_spread: inner["spread"] == true,
                };
                Self::Object(schema["properties"].as_object().into_iter().flatten().map(parameter).collect())
            }
            _ if schema["enum"].is_array() => Self::Choice(strings(&schema["enum"]).map(str::to_owned).collect()),
            _ => Self::Text(role),
        }
    }

    /// An object's parameters, or those of a list's items.
    pub fn parameters(&self) -> &[Parameter] {
        match self {
            Self::Object(parameters) => parameters,
            Self::List(item) => item.parameters(),
            Self::Text(_) | Self::Choice(_) | Self::Boolean | Self::Integer { .. } => &[],
        }
    }

    /// The flat form that every client takes: one plain type for each property, and none of `$ref`, `anyOf`,
    /// `format` or a null default.
    pub fn to_json_schema(&self, description: Option<&str>) -> Map<String, Value> {
        let (kind, details) = match self {
            Self::Text(_) => ("string", Vec::new()),
            Self::Choice(choices) => ("string", vec![("enum", json!(choices))]),
            Self::Boolean => ("boolean", Vec::new()),
            Self::Integer { .. } => ("integer", Vec::new()),
            Self::List(item) => ("array", vec![("items", item.to_json_schema(None).into())]),
            Self::Object(parameters) => {
                let listed = || parameters.iter().filter(|parameter| parameter.is_listed);
                let property = |own: &Parameter| {
                    (own.name.clone(), Value::from(own.kind.to_json_schema(own.description.as_deref())))
                };
                let required: Vec<&str> = listed().filter(|own| own.is_required).map(|own| &*own.name).collect();
                let required = (!required.is_empty()).then(|| ("required", required.into()));
                ("object", [("properties", listed().map(property).collect())].into_iter().chain(required).collect())
            }
        };
        let opening = [("type", kind.into())].into_iter().chain(description.map(|text| ("description", text.into())));
        opening.chain(details).map(|(key, value)| (key.to_owned(), value)).collect()
    }
}
