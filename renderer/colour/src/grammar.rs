//! Picks the grammar for a fence's language.

use std::sync::LazyLock;

use syntect::parsing::{SyntaxDefinition, SyntaxReference, SyntaxSet, SyntaxSetBuilder};

pub struct Grammar {
    pub set: &'static SyntaxSet,
    pub syntax: &'static SyntaxReference,
}

static STOCK: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

// Compact grammars, for the languages whose stock ones can't colour 15 KB in the time that a
// browser takes to start.
static TYPESCRIPT: LazyLock<SyntaxSet> = LazyLock::new(|| {
    load(&[
        include_str!("../grammars/typescript.sublime-syntax"),
        include_str!("../grammars/tsx.sublime-syntax"),
    ])
});
static MARKDOWN: LazyLock<SyntaxSet> =
    LazyLock::new(|| load(&[include_str!("../grammars/markdown.sublime-syntax")]));

/// What fences call a language, where that is neither its grammar's name nor a file extension of
/// its own. The first word is one of those.
const ALIASES: &[&str] = &[
    "typescript ts cts mts",
    "tsx jsx typescriptreact javascriptreact react",
    "markdown md mdx mkd",
    "js javascript node nodejs mjs cjs",
    "bash shell shellscript console terminal shell-session sh-session shellsession ksh",
    "py python3 py3 python2 ipython pycon starlark",
    "c h",
    "cpp cuda cu arduino ino",
    "cs csharp dotnet",
    "fsx fsharp fs",
    "go golang",
    "objective-c objc objectivec obj-c",
    "objective-c++ objcpp objectivecpp",
    "json jsonc json5 jsonl ndjson geojson",
    "sql mysql postgres postgresql psql pgsql plsql plpgsql sqlite tsql mssql",
    "diff udiff",
    "ps1 pwsh posh ps",
    "bat batch dos batchfile",
    "dockerfile docker containerfile",
    "ini properties editorconfig systemd dosini",
    "env dotenv",
    "xml plist xsl xaml csproj",
    "html xhtml angular astro handlebars hbs",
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

/// `language` is in lower case.
pub fn find(language: &str, code: &str) -> Option<Grammar> {
    let aliases = ALIASES.iter().find(|names| names.split(' ').any(|name| name == language));
    let (set, name): (&SyntaxSet, _) =
        match aliases.and_then(|names| names.split(' ').next()).unwrap_or(language) {
            name @ ("typescript" | "tsx") => (&TYPESCRIPT, name),
            name @ "markdown" => (&MARKDOWN, name),
            // A snippet usually leaves out the tag that the file's grammar waits for.
            "php" if !code.contains("<?") => (&STOCK, "php source"),
            name => (&STOCK, name),
        };
    Some(Grammar { set, syntax: set.find_syntax_by_token(name)? })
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
