//! Reads arguments as models send them, guided by the tool's schema. Content is never reinterpreted.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::framing::parse_json;
use super::schema::{self, Schema};
use crate::error::{Error, Result};
use crate::shown::{Shown, clipped, nearest, some_of};

/// The parameters for which `""` is a value and not a filler.
const CONTENT: [&str; 6] = ["content", "oldText", "newText", "find", "replace", "replacement"];
/// The only parameter that may be negative.
const SIGNED: &str = "occurrence";

/// Whether two names differ only as camelCase does from snake_case.
pub(super) fn same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !matches!(byte, b'_' | b'-')).map(|byte| byte.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

pub(super) struct Reader {
    /// Whether an unknown parameter is an error, as it is for a tool that changes files.
    pub strict: bool,
    pub notes: Vec<String>,
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", clipped(&name.shown(), 60))
}

fn usage(schema: &Schema) -> String {
    let mark = |name: &String| {
        if schema::required(schema).any(|required| required == name) {
            format!("{name} (required)")
        } else {
            name.clone()
        }
    };
    match some_of(schema::properties(schema).map(|(name, _)| mark(name)), 30) {
        names if names.is_empty() => "There are no parameters.".to_owned(),
        names => format!("The parameters are: {names}."),
    }
}

/// Whether a value can only stand for "absent".
fn is_filler(name: &str, kind: &str, is_required: bool, value: &Value) -> bool {
    match value {
        _ if CONTENT.contains(&name) => false,
        Value::String(text) if text.is_empty() => !(is_required && matches!(name, "pattern" | "path")),
        Value::String(text) => text == "null" && kind != "string" && !is_required,
        _ => *value == 0 && matches!(kind, "string" | "array") && !is_required,
    }
}

impl Reader {
    /// The arguments under their proper names and types, without those that stand for "absent".
    pub fn object(&mut self, schema: &Schema, given: Map<String, Value>) -> Result<Map<String, Value>> {
        let (mut proper, mut unknown) = (Map::new(), Vec::new());
        for (key, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
            let find = |key: &str| schema::properties(schema).find(|(name, _)| same_name(name, key));
            let Some((name, inner)) = find(&key).or_else(|| find("root_path").filter(|_| same_name(&key, "path")))
            else {
                unknown.push(key);
                continue;
            };
            if is_filler(name, schema::kind(inner), schema::required(schema).any(|required| required == name), &value) {
                continue;
            }
            let value = self.value(name, inner, value)?;
            if proper.get(name).is_some_and(|earlier| *earlier != value) {
                return Err(Error::argument(format!(
                    "{name} is given twice, in two spellings and with different values"
                ))
                .hint("Give it once."));
            }
            proper.insert(name.clone(), value);
        }
        let guess = |key: &String| match nearest(key, schema::properties(schema).map(|(name, _)| name), 1).first() {
            Some(name) => format!("{} (did you mean {name}?)", quoted(key)),
            None => quoted(key),
        };
        let unknown = [
            some_of(unknown.iter().take(5).map(guess), 5),
            if unknown.len() > 5 { " and more".to_owned() } else { String::new() },
        ]
        .concat();
        match schema::required(schema).find(|name| !proper.contains_key(*name)) {
            _ if self.strict && !unknown.is_empty() => {
                Err(Error::argument(format!("Unknown parameter {unknown}")).hint(usage(schema)))
            }
            Some(name) if unknown.is_empty() => {
                Err(Error::argument(format!("The parameter {name} is missing")).hint(usage(schema)))
            }
            Some(name) => Err(Error::argument(format!("The parameter {name} is missing, and {unknown} is unknown"))
                .hint(usage(schema))),
            None => {
                self.notes.extend((!unknown.is_empty()).then(|| format!("ignored the unknown parameter {unknown}")));
                Ok(proper)
            }
        }
    }

    pub fn value(&mut self, name: &str, schema: &Schema, value: Value) -> Result<Value> {
        let kind = schema::kind(schema);
        // Anything but text may come inside a string.
        let value = match &value {
            Value::String(text) if kind == "boolean" => {
                parse_json(text.to_ascii_lowercase().as_bytes()).unwrap_or(value)
            }
            Value::String(text)
                if name.ends_with("_size")
                    && let Ok(bytes) = crate::settings::size(text) =>
            {
                bytes.into()
            }
            Value::Number(seconds) if name.ends_with("_secs") => seconds.as_f64().map(f64::ceil).into(),
            Value::String(text) if kind == "integer" => parse_json(text.as_bytes()).unwrap_or(value),
            Value::String(text) if kind != "string" => {
                parse_json(text.as_bytes()).ok().filter(|inner| fits(schema, inner)).unwrap_or(value)
            }
            _ => value,
        };
        let wrong = |wanted: &str, value: &Value| {
            let found = match value {
                Value::String(_) if CONTENT.contains(&name) || kind == "object" => {
                    "text that is not valid JSON".to_owned()
                }
                Value::Array(_) => "a list".to_owned(),
                Value::Object(_) => "an object".to_owned(),
                plain => clipped(&plain.to_string(), 60).into_owned(),
            };
            Err(Error::argument(format!("{name} must be {wanted}, not {found}")).hint("Correct it and call again."))
        };
        match (kind, value) {
            ("string", Value::String(text)) => match schema.get("enum").and_then(Value::as_array) {
                None => Ok(text.into()),
                Some(choices) => match choices
                    .iter()
                    .find(|choice| choice.as_str().is_some_and(|choice| same_name(choice, text.trim())))
                {
                    Some(choice) => Ok(choice.clone()),
                    None => wrong(&format!("one of {}", some_of(choices, 10)), &text.into()),
                },
            },
            ("string", Value::Number(number)) if name == "pattern" && !number.is_f64() => Ok(number.to_string().into()),
            ("string", other) => wrong("a string", &other),
            ("boolean", Value::Bool(flag)) => Ok(flag.into()),
            ("boolean", number) if number == 0 || number == 1 => Ok((number == 1).into()),
            ("boolean", other) => wrong("true or false", &other),
            ("integer", number) => match number
                .as_i64()
                .or(number.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64))
            {
                Some(whole) if whole >= 0 || name == SIGNED => Ok(whole.into()),
                _ => wrong("a whole number, 0 or more", &number),
            },
            ("array", given) => {
                let items = if let Value::Array(items) = given { items } else { vec![given] };
                crate::limits::check_items(items.len(), name)?;
                let (inner, total) = (schema.get("items").and_then(Value::as_object).unwrap_or(schema), items.len());
                let item = |(number, item)| {
                    self.value(name, inner, item)
                        .map_err(|error| error.during(format_args!("Item {number} of {total} in {name}")))
                };
                (1..).zip(items).map(item).collect()
            }
            (_, Value::Object(given)) => self.object(schema, given).map(Value::from),
            (_, other) => wrong("an object", &other),
        }
    }
}

/// Whether JSON found inside a string is what was meant. The glob `[1]` is not a list.
fn fits(schema: &Schema, inner: &Value) -> bool {
    let holds_text = schema.get("items").is_some_and(|items| items["type"] == "string");
    if holds_text {
        inner.as_array().is_some_and(|items| items.iter().all(Value::is_string))
    } else {
        inner.is_array() || inner.is_object()
    }
}

pub(super) fn typed<T: DeserializeOwned>(proper: Value) -> Result<T> {
    serde_json::from_value(proper)
        .map_err(|cause| Error::argument(format!("The arguments do not fit: {}", clipped(&cause.to_string(), 200))))
}

/// A JSON document, such as a file of edits, in the encodings that people save it in.
pub fn parse(bytes: &[u8]) -> Result<Value> {
    let (text, _) = crate::text::decode(bytes, None)?;
    serde_json::from_str(&text)
        .map_err(|cause| Error::argument(format!("The JSON is not valid: {cause}")).hint("Correct it there."))
}
