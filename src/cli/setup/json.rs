//! Servers in a JSON config, read and changed so that its comments and layout stay.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};

use super::clients::Client;
use super::config::{Parsed, ServerEntry};

/// JSON with comments and trailing commas, which is the most that any client takes.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

fn parse(text: &str) -> Parsed<CstRootNode> {
    CstRootNode::parse(text, &DIALECT).map_err(|cause| format!("cannot be parsed as JSON: {cause}"))
}

fn named(object: &CstObject, name: &str) -> impl Iterator<Item = CstObjectProp> {
    object.properties().into_iter().filter(move |property| property.decoded_name().as_deref() == Some(name))
}

/// Where a name is given twice, clients take the last.
fn property(object: &CstObject, name: &str) -> Option<CstObjectProp> {
    named(object, name).last()
}

fn string(node: CstNode) -> Option<String> {
    node.as_string_lit()?.decoded_value().ok()
}

fn servers(root: &CstRootNode, client: Client) -> Option<CstObject> {
    property(&root.object_value()?, client.key())?.object_value()
}

pub(super) fn entries(text: &str, client: Client) -> Parsed<Vec<ServerEntry>> {
    let entry = |server: CstObjectProp| {
        let value = |name| property(&server.object_value()?, name)?.value();
        let args = value("args").and_then(|args| args.as_array()).map(|args| args.elements());
        let env = value("env").and_then(|env| env.as_object()).map(|env| env.properties());
        let word = |node: CstNode| string(node.clone()).unwrap_or_else(|| node.to_string());
        Some(ServerEntry {
            name: server.decoded_name()?,
            command: value("command").and_then(string).unwrap_or_default(),
            args: args.into_iter().flatten().map(word).collect(),
            env: env.into_iter().flatten().filter_map(|one| Some((one.decoded_name()?, word(one.value()?)))).collect(),
        })
    };
    let root = parse(text)?;
    Ok(servers(&root, client).iter().flat_map(CstObject::properties).filter_map(entry).collect())
}

/// The object under a name, made if nothing or null is there.
fn object_under(parent: &CstObject, name: &str) -> Parsed<CstObject> {
    let holder = property(parent, name).unwrap_or_else(|| parent.append(name, CstInputValue::Object(Vec::new())));
    if holder.value().is_some_and(|value| value.as_object().is_none() && value.as_null_keyword().is_none()) {
        return Err(format!("has a \"{name}\" that is not an object"));
    }
    Ok(holder.object_value_or_set())
}

pub(super) fn with(text: &str, client: Client, entry: &ServerEntry) -> Parsed<String> {
    let root = parse(text)?;
    let top = root.object_value_or_create().ok_or("does not hold a JSON object")?;
    let server = object_under(&object_under(&top, client.key())?, &entry.name)?;
    let transport = (client == Client::Vscode).then(|| ("type", "stdio".into()));
    let args = CstInputValue::Array(entry.args.iter().map(Into::into).collect());
    for (name, value) in transport.into_iter().chain([("command", (&entry.command).into()), ("args", args)]) {
        match property(&server, name) {
            Some(old) => old.set_value(value),
            None => _ = server.append(name, value),
        }
    }
    Ok(root.to_string())
}

pub(super) fn without(text: &str, client: Client, name: &str) -> Parsed<String> {
    let root = parse(text)?;
    if let Some(servers) = servers(&root, client) {
        for server in named(&servers, name) {
            server.remove();
        }
    }
    Ok(root.to_string())
}
