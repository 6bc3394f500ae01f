//! The clients: where each keeps its servers, how long it waits for a tool, and what it passes on.

use std::path::PathBuf;

use crate::places::Root::{AppData, Devin, Home, LocalAppData, Variable, XdgConfig, Zed};
use crate::places::{Places, Root};

#[derive(Debug)]
pub struct Client {
    /// As typed on the command line.
    pub id: &'static str,
    pub name: &'static str,
    /// Where the user's own config may be. The first that exists is edited.
    pub(crate) files: &'static [(Root, &'static str)],
    /// Where a project's config is, from the project's folder.
    pub project_file: Option<&'static str>,
    /// The keys that lead to the map of servers.
    pub(crate) servers: &'static [&'static str],
    pub(crate) dialect: Dialect,
    /// How long it waits unless told otherwise. Where reports differ, this is the shortest.
    pub(crate) default_seconds: u64,
    pub(crate) timeout: Option<Timeout>,
    pub(crate) desktop: Desktop,
}

/// How a server's command is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dialect {
    /// `command`, `args` and `env`, in JSON.
    Plain,
    /// The same with `"type": "stdio"`.
    Typed,
    /// `"type": "local"`, `command` as an array, and `environment`.
    Local,
    /// As `Plain`, in TOML.
    Toml,
}

/// A server's setting for how long its tools may take.
#[derive(Debug)]
pub(crate) struct Timeout {
    pub key: &'static str,
    pub units_per_second: u64,
    pub most_seconds: u64,
    /// The setting for all servers, in the same unit, which a server's own overrides.
    pub shared: Option<&'static [&'static str]>,
}

/// How the variables of the desktop session get to a server.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Desktop {
    /// The server gets the client's whole environment.
    Inherited,
    /// They are named in a list under this key.
    Listed(&'static str),
    /// The client expands a value made of this prefix, a name and `}`.
    Expanded(&'static str),
    /// There is no sure way, so their present values are written down.
    Copied,
}

/// A JavaScript timer that is set any longer fires at once.
const LONGEST_TIMER: u64 = i32::MAX as u64 / 1000;

const fn milliseconds(key: &'static str) -> Timeout {
    Timeout { key, units_per_second: 1000, most_seconds: LONGEST_TIMER, shared: None }
}

const fn seconds(key: &'static str, most_seconds: u64) -> Timeout {
    Timeout { key, units_per_second: 1, most_seconds, shared: None }
}

pub const CLIENTS: &[Client] = &[
    Client {
        id: "claude-code",
        name: "Claude Code",
        files: &[(Variable("CLAUDE_CONFIG_DIR"), ".claude.json"), (Home, ".claude.json")],
        project_file: Some(".mcp.json"),
        servers: &["mcpServers"],
        dialect: Dialect::Typed,
        default_seconds: 100_000,
        timeout: Some(milliseconds("timeout")),
        desktop: Desktop::Inherited,
    },
    Client {
        id: "claude-desktop",
        name: "Claude Desktop",
        files: &[
            // The packaged Windows app sees a private copy of the usual folder.
            (LocalAppData, "Claude-Data/claude_pzs8sxrjxfjjc/claude_desktop_config.json"),
            (
                LocalAppData,
                "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json",
            ),
            (AppData, "Claude/claude_desktop_config.json"),
        ],
        project_file: None,
        servers: &["mcpServers"],
        dialect: Dialect::Plain,
        default_seconds: 60,
        timeout: None,
        desktop: Desktop::Copied,
    },
    Client {
        id: "codex",
        name: "Codex",
        files: &[(Variable("CODEX_HOME"), "config.toml"), (Home, ".codex/config.toml")],
        project_file: Some(".codex/config.toml"),
        servers: &["mcp_servers"],
        dialect: Dialect::Toml,
        default_seconds: 60,
        timeout: Some(seconds("tool_timeout_sec", LONGEST_TIMER)),
        desktop: Desktop::Listed("env_vars"),
    },
    Client {
        id: "cursor",
        name: "Cursor",
        files: &[(Home, ".cursor/mcp.json")],
        project_file: Some(".cursor/mcp.json"),
        servers: &["mcpServers"],
        dialect: Dialect::Typed,
        default_seconds: 30,
        timeout: None,
        desktop: Desktop::Expanded("${env:"),
    },
    Client {
        id: "windsurf",
        name: "Windsurf",
        // Its later versions are called Devin Desktop.
        files: &[(Devin, "mcp_config.json"), (Home, ".codeium/windsurf/mcp_config.json")],
        project_file: None,
        servers: &["mcpServers"],
        dialect: Dialect::Plain,
        default_seconds: 60,
        timeout: None,
        desktop: Desktop::Expanded("${env:"),
    },
    Client {
        id: "vscode",
        name: "VS Code",
        files: &[(AppData, "Code/User/mcp.json")],
        project_file: Some(".vscode/mcp.json"),
        servers: &["servers"],
        dialect: Dialect::Typed,
        default_seconds: 300,
        timeout: None,
        desktop: Desktop::Inherited,
    },
    Client {
        id: "gemini-cli",
        name: "Gemini CLI",
        files: &[
            (Variable("GEMINI_CLI_HOME"), ".gemini/settings.json"),
            (Home, ".gemini/settings.json"),
        ],
        project_file: Some(".gemini/settings.json"),
        servers: &["mcpServers"],
        dialect: Dialect::Plain,
        default_seconds: 600,
        timeout: Some(milliseconds("timeout")),
        // It passes on most variables, but takes XAUTHORITY for a secret.
        desktop: Desktop::Expanded("${"),
    },
    Client {
        id: "cline",
        name: "Cline",
        files: &[
            (Variable("CLINE_DATA_DIR"), "settings/cline_mcp_settings.json"),
            (Variable("CLINE_DIR"), "data/settings/cline_mcp_settings.json"),
            (Home, ".cline/data/settings/cline_mcp_settings.json"),
            (
                AppData,
                "Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
            ),
        ],
        project_file: None,
        servers: &["mcpServers"],
        dialect: Dialect::Plain,
        default_seconds: 60,
        timeout: Some(seconds("timeout", 3600)),
        desktop: Desktop::Copied,
    },
    Client {
        id: "zed",
        name: "Zed",
        files: &[(Zed, "settings.json")],
        project_file: Some(".zed/settings.json"),
        servers: &["context_servers"],
        dialect: Dialect::Plain,
        default_seconds: 60,
        timeout: Some(Timeout {
            shared: Some(&["context_server_timeout"]),
            ..seconds("timeout", 600)
        }),
        desktop: Desktop::Inherited,
    },
    Client {
        id: "opencode",
        name: "opencode",
        files: &[(XdgConfig, "opencode/opencode.jsonc"), (XdgConfig, "opencode/opencode.json")],
        project_file: Some("opencode.json"),
        servers: &["mcp"],
        dialect: Dialect::Local,
        default_seconds: 60,
        timeout: Some(Timeout {
            shared: Some(&["experimental", "mcp_timeout"]),
            ..milliseconds("timeout")
        }),
        desktop: Desktop::Inherited,
    },
    Client {
        id: "zcode",
        name: "ZCode",
        files: &[(Home, ".zcode/cli/config.json")],
        project_file: Some(".zcode/config.json"),
        servers: &["mcp", "servers"],
        dialect: Dialect::Typed,
        default_seconds: 30,
        timeout: Some(milliseconds("timeoutMs")),
        desktop: Desktop::Copied,
    },
];

impl Client {
    /// Finds a client by its id or its name, however those are spaced or capitalised.
    pub fn named(name: &str) -> Option<&'static Client> {
        let plain = |name: &str| name.replace([' ', '-', '_'], "").to_lowercase();
        let name = plain(name);
        CLIENTS
            .iter()
            .find(|client| [name.clone(), name.clone() + "cli"].contains(&plain(client.id)))
    }

    /// Every place where the user's config may be. A folder named by a variable is the only one.
    pub fn files(&self, places: &Places) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for &(root, path) in self.files {
            if let Some(folder) = places.folder(root) {
                files.push(path.split('/').fold(folder, |folder, part| folder.join(part)));
                if matches!(root, Variable(_)) {
                    break;
                }
            }
        }
        files
    }

    /// The config to edit: one that exists, else one whose folder does, else the last.
    pub fn file(&self, places: &Places) -> Option<PathBuf> {
        let files = self.files(places);
        let existing = files.iter().find(|file| file.symlink_metadata().is_ok());
        let housed = || files.iter().rfind(|file| file.parent().is_some_and(|it| it.is_dir()));
        existing.or_else(housed).or(files.last()).cloned()
    }
}
