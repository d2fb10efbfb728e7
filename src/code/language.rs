//! The table of languages, and how a file's is told.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt;
use std::path::Path;
use std::sync::OnceLock;

use tree_sitter::{Query, Tree};
use tree_sitter_language::LanguageFn;

pub struct Language {
    pub name: &'static str,
    /// Extensions, whole file names, and the programs that a `#!` line may name.
    marks: &'static [&'static str],
    pub(super) parser: Parser,
}

pub(super) enum Parser {
    TreeSitter(Grammar),
    Markdown,
    Json,
    /// JSON that may have comments and trailing commas.
    LooseJson,
    Toml,
    Yaml,
}

pub(super) struct Grammar {
    language: LanguageFn,
    /// The grammar's own queries for tags.
    tags: &'static [&'static str],
    /// Patterns for what those leave out. `@lead` is a comment or decorator, and `@scope` a method's receiver.
    additions: &'static [&'static str],
    query: OnceLock<Option<Query>>,
}

const fn source(
    name: &'static str,
    marks: &'static [&'static str],
    language: LanguageFn,
    tags: &'static [&'static str],
    additions: &'static [&'static str],
) -> Language {
    Language { name, marks, parser: Parser::TreeSitter(Grammar { language, tags, additions, query: OnceLock::new() }) }
}

macro_rules! queries {
    ($($name:literal),+) => { &[$(include_str!(concat!("queries/", $name, ".scm"))),+] };
}

const TYPESCRIPT_TAGS: &[&str] = &[tree_sitter_javascript::TAGS_QUERY, tree_sitter_typescript::TAGS_QUERY];

#[rustfmt::skip]
static LANGUAGES: [Language; 18] = [
    source("Rust", &["rs"], tree_sitter_rust::LANGUAGE, &[tree_sitter_rust::TAGS_QUERY], queries!("rust")),
    source("Python", &["py", "pyi", "pyw", "python"], tree_sitter_python::LANGUAGE, &[tree_sitter_python::TAGS_QUERY], queries!("python")),
    source("JavaScript", &["js", "mjs", "cjs", "jsx", "node"], tree_sitter_javascript::LANGUAGE, &[tree_sitter_javascript::TAGS_QUERY], queries!("javascript")),
    source("TypeScript", &["ts", "mts", "cts"], tree_sitter_typescript::LANGUAGE_TYPESCRIPT, TYPESCRIPT_TAGS, queries!("javascript", "typescript")),
    source("TSX", &["tsx"], tree_sitter_typescript::LANGUAGE_TSX, TYPESCRIPT_TAGS, queries!("javascript", "typescript")),
    source("Go", &["go"], tree_sitter_go::LANGUAGE, &[tree_sitter_go::TAGS_QUERY], queries!("go")),
    source("Java", &["java"], tree_sitter_java::LANGUAGE, &[tree_sitter_java::TAGS_QUERY], queries!("java")),
    source("C", &["c", "h"], tree_sitter_c::LANGUAGE, &[tree_sitter_c::TAGS_QUERY], queries!("c")),
    source("C++", &["cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "ino"], tree_sitter_cpp::LANGUAGE, &[tree_sitter_cpp::TAGS_QUERY], queries!("c", "cpp")),
    source("C#", &["cs"], tree_sitter_c_sharp::LANGUAGE, &[tree_sitter_c_sharp::TAGS_QUERY], queries!("c_sharp")),
    source("Ruby", &["rb", "rake", "gemspec", "Rakefile", "Gemfile", "ruby"], tree_sitter_ruby::LANGUAGE, &[tree_sitter_ruby::TAGS_QUERY], queries!("ruby")),
    source("PHP", &["php", "phtml"], tree_sitter_php::LANGUAGE_PHP, &[tree_sitter_php::TAGS_QUERY], queries!("php")),
    source("shell", &["sh", "bash", "dash"], tree_sitter_bash::LANGUAGE, &[], queries!("shell")),
    Language { name: "Markdown", marks: &["md", "markdown", "mdx"], parser: Parser::Markdown },
    Language { name: "JSON", marks: &["json"], parser: Parser::Json },
    Language { name: "JSONC", marks: &["jsonc"], parser: Parser::LooseJson },
    Language { name: "TOML", marks: &["toml"], parser: Parser::Toml },
    Language { name: "YAML", marks: &["yaml", "yml"], parser: Parser::Yaml },
];

/// The starts of the names of `.json` files whose programs take comments.
const LOOSE_JSON: [&str; 10] = [
    "tsconfig",
    "jsconfig",
    "settings",
    "launch",
    "tasks",
    "extensions",
    "keybindings",
    "devcontainer",
    "deno",
    ".eslintrc",
];

impl Language {
    pub fn named(name: &str) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| language.name == name)
    }

    fn marked(mark: &str) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| language.marks.iter().any(|known| known.eq_ignore_ascii_case(mark)))
    }

    /// Whether a file of this name can have a language, before it is read.
    pub fn is_possible(name: &OsStr) -> bool {
        Path::new(name).extension().is_none() || Self::of(name, "").is_some()
    }

    pub fn of(name: &OsStr, text: &str) -> Option<&'static Self> {
        let name = name.to_string_lossy();
        match name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()) {
            Some((_, "h")) if is_cpp(text) => Self::named("C++"),
            Some((stem, "json")) if LOOSE_JSON.iter().any(|start| stem.starts_with(start)) => Self::named("JSONC"),
            Some((_, extension)) => Self::marked(extension),
            None if name.ends_with("file") => Self::marked(&name),
            None => {
                let mut programs = text.strip_prefix("#!")?.lines().next()?.split([' ', '/']);
                programs.find_map(|word| Self::marked(word.trim_end_matches(|c: char| c == '.' || c.is_ascii_digit())))
            }
        }
    }

    pub fn is_source(&self) -> bool {
        matches!(self.parser, Parser::TreeSitter(_))
    }

    pub fn has_outline(&self) -> bool {
        self.is_source() || matches!(self.parser, Parser::Markdown)
    }

    pub fn has_syntax(&self) -> bool {
        !matches!(self.parser, Parser::Markdown)
    }

    pub(super) fn has_macros(&self) -> bool {
        matches!(self.name, "C" | "C++")
    }

    /// The text as the parser should see it, with every byte in its place.
    pub(super) fn for_parser<'t>(&self, text: &'t str) -> Cow<'t, [u8]> {
        if self.has_macros() { super::c_macros::masked(text).into() } else { text.as_bytes().into() }
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name)
    }
}

/// Headers of both languages end in `.h`.
fn is_cpp(text: &str) -> bool {
    let openers = ["class ", "namespace ", "template<", "template <", "public:", "using "];
    text.lines().any(|line| openers.iter().any(|opener| line.trim_start().starts_with(opener)) && !line.ends_with('.'))
}

impl Grammar {
    /// `text` is from `Language::for_parser`. `earlier` is the tree of another version, with its edits marked.
    pub fn parse(&self, text: &[u8], earlier: Option<&Tree>) -> Option<Tree> {
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&self.language.into()).ok()?;
        parser.parse(text, earlier)
    }

    /// Whether a word is a keyword such as `macro_rules!`, or names a kind of node as `True` and `None` do.
    pub fn knows(&self, word: &str) -> bool {
        let language = tree_sitter::Language::from(self.language);
        let spellings = [(word.to_owned(), false), (format!("{word}!"), false), (word.to_lowercase(), true)];
        spellings.iter().any(|(kind, is_named)| language.id_for_node_kind(kind, *is_named) != 0)
    }

    pub fn query(&self) -> Option<&Query> {
        let compile = || {
            // Patterns for references would take most of the time, both to compile and to match.
            let patterns =
                self.tags.iter().flat_map(|tags| tags.split("\n\n")).filter(|part| part.contains("@definition"));
            let source = patterns.chain(self.additions.iter().copied()).collect::<Vec<_>>().join("\n");
            // `@lead` finds comments in linear time, where a repetition before each definition takes quadratic.
            let source = source.replace("(comment)* @doc\n  .", "");
            let source: Vec<&str> = source.lines().filter(|line| !line.contains("@doc")).collect();
            Query::new(&self.language.into(), &source.join("\n")).ok()
        };
        self.query.get_or_init(compile).as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_query_compiles() {
        for language in &LANGUAGES {
            if let Parser::TreeSitter(grammar) = &language.parser {
                assert!(grammar.query().is_some(), "{language:?}");
            }
        }
    }
}
