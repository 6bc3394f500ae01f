//! Picks the grammar for a fence's language.

use std::sync::LazyLock;

use syntect::parsing::{SyntaxDefinition, SyntaxReference, SyntaxSet, SyntaxSetBuilder};

pub struct Grammar {
    pub set: &'static SyntaxSet,
    pub syntax: &'static SyntaxReference,
}

static STOCK: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// A set of the compact grammars in these files, loaded when it is first used.
macro_rules! compact {
    ($($file:literal),+) => {{
        static SET: LazyLock<SyntaxSet> = LazyLock::new(|| {
            load(&[$(include_str!(concat!("../grammars/", $file, ".sublime-syntax"))),+])
        });
        &*SET
    }};
}

/// What fences call a language, where that is neither its grammar's name nor a file extension of
/// its own. The first word is one of those.
const ALIASES: &[&str] = &[
    "typescript ts cts mts",
    "tsx jsx typescriptreact javascriptreact react",
    "markdown md mdx mkd",
    "js javascript node nodejs mjs cjs",
    "bash sh zsh shell shellscript console terminal shell-session sh-session shellsession ksh",
    "py python python3 py3 python2 ipython pycon starlark",
    "c h",
    "rust rs",
    "yaml yml",
    "cpp c++ cc cxx hpp cuda cu arduino ino",
    "cs c# csharp dotnet",
    "fsx fsharp fs",
    "go golang",
    "objective-c objc objectivec obj-c",
    "objective-c++ objcpp objectivecpp",
    "json jsonc json5 jsonl ndjson geojson",
    "sql mysql postgres postgresql psql pgsql plsql plpgsql sqlite tsql mssql",
    "ps1 pwsh posh ps",
    "bat batch dos batchfile",
    "dockerfile docker containerfile",
    "ini properties editorconfig systemd dosini",
    "env dotenv",
    "xml plist xsl xaml csproj",
    "html htm xhtml angular astro handlebars hbs",
    "j2 jinja django twig liquid nunjucks",
    "erb eruby",
    "proto protobuf",
    "tf hcl",
    "asm assembly nasm x86asm x86",
    "vim vimscript",
    "lisp elisp emacs-lisp common-lisp scheme",
    "f90 fortran",
    "pas delphi",
    "dot graphviz",
    "re regex regexp",
    "htaccess apache apacheconf",
    "gd gdscript",
    "matlab octave",
    "groovy jenkinsfile",
    "groff troff roff man",
    "adoc asciidoc",
    "crontab cron",
    "gitignore ignore dockerignore",
    "org orgmode",
    "http https",
];

/// `language` is in lower case. A stock grammar knows more of a language, and a compact one is
/// several times faster, which matters only if there is much code.
pub fn find(language: &str, code: &str, is_much: bool) -> Option<Grammar> {
    let aliases = ALIASES.iter().find(|names| names.split(' ').any(|name| name == language));
    let name = aliases.and_then(|names| names.split(' ').next()).unwrap_or(language);
    let set = if is_much { compact(name) } else { always_compact(name) };
    if let Some(set) = set {
        return Some(Grammar { set, syntax: set.syntaxes().first()? });
    }
    // A snippet usually leaves out the tag that the file's grammar waits for.
    let name = if name == "php" && !code.contains("<?") { "php source" } else { name };
    Some(Grammar { set: &STOCK, syntax: STOCK.find_syntax_by_token(name)? })
}

/// The stock grammars of these are slow even on a few lines.
fn always_compact(name: &str) -> Option<&'static SyntaxSet> {
    Some(match name {
        "typescript" => compact!("typescript"),
        "tsx" => compact!("tsx", "typescript"),
        "markdown" => compact!("markdown"),
        _ => return None,
    })
}

fn compact(name: &str) -> Option<&'static SyntaxSet> {
    Some(match name {
        "bash" => compact!("bash", "common"),
        "c" => compact!("c", "common"),
        "cpp" => compact!("cpp", "c", "common"),
        "cs" => compact!("csharp", "common"),
        "css" => compact!("css", "common"),
        "go" => compact!("go", "common"),
        "html" => compact!("html", "css", "typescript", "common"),
        "java" => compact!("java", "common"),
        "js" => always_compact("tsx")?,
        "json" => compact!("json", "common"),
        "py" => compact!("python", "common"),
        "rust" => compact!("rust", "common"),
        "sql" => compact!("sql", "common"),
        "toml" => compact!("toml", "common"),
        "yaml" => compact!("yaml", "common"),
        _ => always_compact(name)?,
    })
}

fn load(grammars: &[&str]) -> SyntaxSet {
    let mut builder = SyntaxSetBuilder::new();
    for yaml in grammars {
        builder.add(
            SyntaxDefinition::load_from_str(yaml, true, None)
                .expect("the tests load every grammar"),
        );
    }
    builder.build()
}
