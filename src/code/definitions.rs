//! Finds the definitions in source, by its grammar's queries.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use tree_sitter::{Node, Point, Query, QueryCursor, StreamingIterator};

use super::language::Parser;
use super::{Language, Outline, Symbol, SymbolRole};
use crate::display::clipped;

const LONGEST_SIGNATURE: usize = 160;
/// Names grow with their depth, so deeper definitions are left out.
const DEEPEST: usize = 12;

/// Nodes that only wrap a definition, and belong to it if it is the only one in them.
const WRAPPERS: [&str; 11] = [
    "ambient_declaration",
    "const_declaration",
    "declaration",
    "export_statement",
    "expression_statement",
    "lexical_declaration",
    "template_declaration",
    "type_declaration",
    "var_declaration",
    "variable_declaration",
    "field_declaration",
];

struct Tag<'t> {
    node: Node<'t>,
    name: Node<'t>,
    scope: Option<Node<'t>>,
    /// What follows `definition.` in the capture's name.
    kind: &'t str,
}

/// The comments and decorators that may lead a definition: the `@lead` captures.
#[derive(Default)]
struct Leads {
    /// For each that has its lines to itself: where it starts, by its last row.
    rows: HashMap<usize, Point>,
    /// Where each ends, by where it starts.
    ends: HashMap<usize, usize>,
}

/// None if the language has no outline.
pub fn definitions(language: &Language, text: &str) -> Option<Outline> {
    let grammar = match &language.parser {
        Parser::TreeSitter(grammar) => grammar,
        Parser::Markdown => return Some(super::headings::headings(text)),
        Parser::Json | Parser::LooseJson | Parser::Toml | Parser::Yaml => return None,
    };
    let tree = grammar.parse(&language.for_parser(text), None)?;
    let (tags, leads) = tags(grammar.query()?, tree.root_node(), text);
    let mut found: Vec<_> = tags.into_iter().filter_map(|tag| Some((extent(&tag)?, tag))).collect();
    found.sort_by_key(|((node, _), _)| (node.start_byte(), std::cmp::Reverse(node.end_byte())));
    let mut symbols: Vec<Symbol> = Vec::new();
    // For each definition around the next: where it ends, its index, and whether it is a function.
    let mut open: Vec<(usize, usize, bool)> = Vec::new();
    for ((node, role), tag) in found {
        while open.pop_if(|(end, ..)| *end < node.end_byte() || *end <= node.start_byte()).is_some() {}
        let is_function = matches!(tag.kind, "function" | "method");
        let is_minor = tag.kind == "constant" || is_function && role == SymbolRole::Secondary;
        if open.len() >= DEEPEST || is_minor && open.last().is_some_and(|(.., in_function)| *in_function) {
            continue;
        }
        // The values of C's enums are not named through them.
        let outer = open.last().filter(|_| tag.node.kind() != "enumerator").map(|(_, outer, _)| &*symbols[*outer].name);
        let scope =
            tag.scope.and_then(|scope| text[scope.byte_range()].trim_start_matches(['*', '(']).split('[').next());
        let own = one_line(&text[tag.name.byte_range()], 100).replace("::", ".");
        let mut first_row = node.start_position().row;
        // A comment that is indented further ends the block above.
        while let Some(earlier) = first_row.checked_sub(1).and_then(|above| leads.rows.get(&above))
            && earlier.column <= node.start_position().column + 1
        {
            first_row = earlier.row;
        }
        symbols.push(Symbol {
            name: outer.into_iter().chain(scope).chain([&*own]).collect::<Vec<_>>().join("."),
            signature: one_line(&without_members(node, &text[signature(node, &tag, &leads, text)]), LONGEST_SIGNATURE),
            first_line: first_row as u64 + 1,
            last_line: last_row(node) as u64 + 1,
            depth: open.len() + 1,
            role,
            name_bytes: tag.name.byte_range(),
        });
        open.push((node.end_byte(), symbols.len() - 1, is_function));
    }
    Some(Outline(symbols))
}

fn tags<'t>(query: &'t Query, root: Node<'t>, text: &str) -> (Vec<Tag<'t>>, Leads) {
    let mut tags = BTreeMap::<usize, (usize, Tag)>::new();
    let mut leads = Leads::default();
    let mut cursor = QueryCursor::new();
    let mut matches = cursor.matches(query, root, text.as_bytes());
    while let Some(found) = matches.next() {
        let captured = |prefix: &str| {
            found.captures().iter().find_map(|capture| {
                Some((capture.node, query.capture_names()[capture.index as usize].strip_prefix(prefix)?))
            })
        };
        if let Some((lead, _)) = captured("lead") {
            leads.add(lead, text);
        } else if let Some(((node, kind), (name, _))) = captured("definition.").zip(captured("name")) {
            let tag = Tag { node, name, scope: captured("scope").map(|(scope, _)| scope), kind };
            // Of two patterns for one name, the later says more, unless it takes a function for a mere constant.
            let rank = if kind == "constant" { 0 } else { found.pattern_index + 1 };
            if tags.get(&name.end_byte()).is_none_or(|(earlier, _)| *earlier < rank) {
                tags.insert(name.end_byte(), (rank, tag));
            }
        }
    }
    (tags.into_values().map(|(_, tag)| tag).collect(), leads)
}

impl Leads {
    fn add(&mut self, lead: Node, text: &str) {
        self.ends.insert(lead.start_byte(), lead.end_byte());
        let before = text[..lead.start_byte()].trim_end_matches([' ', '\t']);
        let own = &text[lead.byte_range()];
        let after = text[lead.start_byte() + own.trim_end().len()..].trim_start_matches([' ', '\t', '\r']);
        let is_file_header = own.starts_with("//!") || own.starts_with("#!");
        let ends_line = after.starts_with(['\n', '#', '@']) || after.starts_with("//");
        if (before.is_empty() || before.ends_with('\n')) && ends_line && !is_file_header {
            self.rows.insert(last_row(lead), lead.start_position());
        }
    }
}

/// Some nodes end just after a line feed.
fn last_row(node: Node) -> usize {
    let end = node.end_position();
    end.row - usize::from(end.column == 0 && end.row > node.start_position().row)
}

/// The whole of a tagged definition. None for what the queries tag although it defines nothing.
fn extent<'t>(tag: &Tag<'t>) -> Option<(Node<'t>, SymbolRole)> {
    let mut node = tag.node;
    let mut role = match tag.kind {
        "secondary" => SymbolRole::Secondary,
        "member" | "field" => SymbolRole::Member,
        _ if matches!(node.kind(), "function_signature" | "method_signature") => SymbolRole::Secondary,
        _ => SymbolRole::Definition,
    };
    // In C, `enum colour` without a body is only a use.
    if node.kind() == "declaration" || node.kind().ends_with("_specifier") && node.child_by_field_name("body").is_none()
    {
        return None;
    }
    if node.kind() == "function_declarator" {
        while node.kind().ends_with("_declarator") {
            node = node.parent()?;
        }
        match node.kind() {
            "function_definition" => {}
            "declaration" | "field_declaration" => role = SymbolRole::Secondary,
            _ => return None,
        }
    }
    while let Some(parent) = node.parent().filter(|parent| WRAPPERS.contains(&parent.kind()))
        && (parent.child_count() <= 8
            && parent.children(&mut parent.walk()).filter(|child| child.kind() == node.kind()).count() == 1)
    {
        node = parent;
    }
    let is_local =
        || node.parent().is_some_and(|parent| matches!(parent.kind(), "compound_statement" | "for_statement"));
    if tag.node.kind() == "init_declarator" && is_local() {
        return None;
    }
    Some((node, role))
}

/// From after a definition's decorators up to its body, or else to the end of the line that names it.
fn signature(whole: Node, tag: &Tag, leads: &Leads, text: &str) -> Range<usize> {
    let mut start = whole.start_byte();
    while let Some(end) = leads.ends.get(&start).filter(|end| (start + 1..=tag.name.start_byte()).contains(end)) {
        start = text.len() - text[*end..].trim_start().len();
    }
    let value = ["value", "right"].iter().find_map(|field| tag.node.child_by_field_name(field));
    let function = whole.named_children(&mut whole.walk()).take(4).find(|child| child.kind() == "function_definition");
    let holders = [Some(whole), Some(tag.node), value, function].into_iter().flatten();
    let body = holders.filter_map(|node| node.child_by_field_name("body")).map(|body| body.start_byte()).min();
    let rest = &text[tag.name.end_byte()..text.floor_char_boundary(tag.name.end_byte() + 4 * LONGEST_SIGNATURE)];
    let line_end = tag.name.end_byte() + rest.find('\n').unwrap_or(rest.len());
    let unbodied =
        if matches!(tag.kind, "function" | "method") { whole.end_byte() } else { line_end.min(whole.end_byte()) };
    let mut end = body.filter(|body| *body > start).unwrap_or(unbodied).max(start);
    // A comment between the header and the body is the body's.
    if let Some(comment) = (line_end.max(start)..end.min(line_end + 4 * LONGEST_SIGNATURE)).find(|at| {
        leads.ends.contains_key(at) && text[start..*at].matches('(').count() == text[start..*at].matches(')').count()
    }) {
        end = comment.max(start);
    }
    start..start + text[start..end].trim_end_matches([' ', '\t', '\r', '\n', '{', ':', ';', '\\']).len()
}

/// C's `typedef struct {...} name` has its name after its members.
fn without_members<'s>(node: Node, signature: &'s str) -> std::borrow::Cow<'s, str> {
    let braces = signature.find('{').zip(signature.rfind('}')).filter(|_| node.kind() == "type_definition");
    braces.map_or(signature.into(), |(open, close)| format!("{}…{}", &signature[..=open], &signature[close..]).into())
}

fn one_line(text: &str, most: usize) -> String {
    let words: Vec<&str> = text[..text.floor_char_boundary(4 * most)].split_whitespace().collect();
    clipped(&words.join(" ").replace("( ", "(").replace(", )", ")").replace(" )", ")"), most).into_owned()
}
