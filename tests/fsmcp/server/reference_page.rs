//! `docs/tools.md` is `reference_page.md` followed by the tool table, as a client is given it.

use fsmcp::mcp::table::TABLE;
use fsmcp::settings::ToolSet;

use crate::support::generated::check_file;
use crate::support::{Scratch, Value};

/// A table row for each parameter, and for each of a list's items' own.
fn parameters(schema: &Value, prefix: &str) -> String {
    let row = |(name, inner): (&String, &Value)| {
        let is_required = schema["required"].as_array().is_some_and(|names| names.contains(&name.as_str().into()));
        let kind = match (inner["enum"].as_array(), inner["items"]["type"].as_str()) {
            (Some(choices), _) => {
                choices.iter().map(|choice| choice.to_string().replace('"', "`")).collect::<Vec<_>>().join(", ")
            }
            (_, Some(item)) => format!("list of {item}s"),
            _ => inner["type"].as_str().unwrap().to_owned(),
        };
        let (required, items) =
            (if is_required { "yes" } else { "" }, parameters(&inner["items"], &format!("{name}[].")));
        format!("| `{prefix}{name}` | {kind} | {required} | {} |\n{items}", description(inner))
    };
    schema["properties"].as_object().into_iter().flatten().map(row).collect()
}

fn description(described: &Value) -> String {
    described["description"].as_str().unwrap_or_default().replace('*', "\\*").replace('$', "\\$")
}

#[test]
fn the_tool_reference_is_current() {
    let tools = Scratch::new().serve(&["--tools", "all"]).tools();
    let mut page = include_str!("reference_page.md").to_owned();
    for (title, sets) in [
        ("The standard set", &[ToolSet::Standard][..]),
        ("The compact set", &[ToolSet::Compact]),
        ("In both sets", &[ToolSet::Standard, ToolSet::Compact]),
        ("The extra set", &[ToolSet::Extra]),
    ] {
        page += &format!("\n## {title}\n");
        for (row, tool) in TABLE.iter().zip(&tools).filter(|(row, _)| row.sets == sets) {
            page += &format!("\n### `{}`\n\n{}\n", row.name, description(tool));
            match parameters(&tool["inputSchema"], "") {
                rows if rows.is_empty() => {}
                rows => page += &format!("\n| Parameter | Type | Required | Meaning |\n|---|---|---|---|\n{rows}"),
            }
        }
    }
    check_file("docs/tools.md", &page);
}
