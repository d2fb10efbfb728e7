//! A parameter struct's schema in the flat form that every client takes: one plain type for each property, and
//! none of `$ref`, `anyOf`, `format` or a null default.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

pub type Schema = Map<String, Value>;

/// The struct's doc comment is the schema's `description`.
pub fn of<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    flatten(settings.into_generator().into_root_schema_for::<T>().as_value())
}

fn flatten(schema: &Value) -> Schema {
    let is_real = |kind: &&Value| *kind != "null";
    let kind = schema["type"].as_array().map_or(Some(&schema["type"]), |kinds| kinds.iter().find(is_real));
    let mut flat = Map::from_iter(kind.map(|kind| ("type".to_owned(), kind.clone())));
    if let Some(description) = schema["description"].as_str() {
        flat.insert("description".into(), description.replace('\n', " ").into());
    }
    if let Some(choices) = schema["enum"].as_array() {
        flat.insert("enum".into(), choices.iter().filter(|choice| !choice.is_null()).cloned().collect());
    }
    if kind.is_some_and(|kind| kind == "array") {
        flat.insert("items".into(), flatten(&schema["items"]).into());
    }
    if kind.is_some_and(|kind| kind == "object") {
        let properties = schema["properties"].as_object().into_iter().flatten();
        flat.insert(
            "properties".into(),
            properties.map(|(name, inner)| (name.clone(), Value::from(flatten(inner)))).collect(),
        );
        flat.extend(schema.get("required").map(|required| ("required".to_owned(), required.clone())));
    }
    flat
}

pub fn properties(schema: &Schema) -> impl Iterator<Item = (&String, &Schema)> {
    let properties = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    properties.filter_map(|(name, inner)| Some((name, inner.as_object()?)))
}

pub fn required(schema: &Schema) -> impl Iterator<Item = &str> {
    schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

pub fn kind(schema: &Schema) -> &str {
    schema.get("type").and_then(Value::as_str).unwrap_or_default()
}
