use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::*;

const SETUP: Setup<'_> = Setup {
    hooks: false,
    program: "/opt/askback",
    env_file: None,
    dialog_seconds: 300,
    call_limit: None,
    desktop: None,
};

fn client(id: &str) -> &'static Client {
    Client::named(id).unwrap()
}

/// Installs, and checks that doing so again changes nothing.
fn install_with(setup: &Setup<'_>, id: &str, text: &str) -> String {
    let once = |text: &str| {
        let mut config = Config::parse(client(id), text).unwrap();
        config.install(setup, None).unwrap();
        config.to_string()
    };
    let installed = once(text);
    assert_eq!(once(&installed), installed);
    installed
}

fn install(id: &str, text: &str) -> String {
    install_with(&SETUP, id, text)
}

fn uninstall(id: &str, text: &str) -> String {
    let mut config = Config::parse(client(id), text).unwrap();
    config.uninstall().unwrap();
    config.to_string()
}

fn servers(id: &str, text: &str) -> Value {
    Config::parse(client(id), text).unwrap().tree.get(client(id).servers).unwrap().unwrap()
}

fn refusal(id: &str, text: &str) -> String {
    Config::parse(client(id), text)
        .and_then(|mut it| it.install(&SETUP, None))
        .unwrap_err()
        .to_string()
}

#[test]
fn each_client_gets_its_own_unit_and_a_call_limit_just_below() {
    let expected = [
        ("claude-code", Some(("timeout", 100_000_000)), "99970"),
        ("claude-desktop", None, "55"),
        ("codex", Some(("tool_timeout_sec", 3600)), "3570"),
        ("cursor", None, "25"),
        ("windsurf", None, "55"),
        ("vscode", None, "275"),
        ("gemini-cli", Some(("timeout", 3_600_000)), "3570"),
        ("cline", Some(("timeout", 3600)), "3570"),
        ("zed", Some(("timeout", 600)), "570"),
        ("opencode", Some(("timeout", 3_600_000)), "3570"),
        ("zcode", Some(("timeoutMs", 3_600_000)), "3570"),
    ];
    assert_eq!(expected.len(), CLIENTS.len());
    for (id, timeout, limit) in expected {
        let variables = json!({ "FEEDBACK_CALL_LIMIT": limit });
        let mut entry = match id {
            "opencode" => {
                json!({"type": "local", "command": ["/opt/askback"], "environment": variables})
            }
            _ => json!({"command": "/opt/askback", "args": [], "env": variables}),
        };
        if ["claude-code", "cursor", "vscode", "zcode"].contains(&id) {
            entry["type"] = json!("stdio");
        }
        if let Some((key, value)) = timeout {
            entry[key] = json!(value);
        }
        assert_eq!(servers(id, &install(id, "")), json!({ "askback": entry }), "{id}");
    }
}

#[test]
fn names_are_forgiving() {
    for (typed, id) in
        [("VS Code", "vscode"), ("gemini", "gemini-cli"), ("claude_code", "claude-code")]
    {
        assert_eq!(client(typed).id, id);
    }
    assert!(Client::named("claude").is_none());
}

#[test]
fn uninstalling_gives_back_the_very_same_text() {
    let jsonc = "// mine\n{\n\t\"z\": 1e3, /* why */\n\t\"context_servers\": {\n\t\t\"b\": { \"command\": \"b\" }, // keep\n\t},\n\t\"a\": \"\\ud83d C:\\\\udata\",\n}\n";
    let json = "{\n  \"context_servers\": {\n    \"b\": {} // keep\n  }\n}";
    let toml = "# mine\nmodel = 'x' # why\n\n[mcp_servers.b]\ncommand = \"b\"\n\n# theirs\n[z]\na = 1\n# end\n";
    for (id, text) in [("zed", jsonc), ("zed", json), ("codex", toml)] {
        for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let installed = install(id, &text);
            assert!(servers(id, &installed)["askback"].is_object());
            let lone_newlines = installed.replace("\r\n", "").contains('\n');
            assert_eq!(lone_newlines, !text.contains('\r'));
            assert_eq!(uninstall(id, &installed), text);
        }
    }
}

#[test]
fn comments_around_a_removed_entry_stay() {
    let toml = "[a]\n# b = 1\n\n[mcp_servers.askback]\ncommand = 'x'\n\n[c]\n";
    assert_eq!(uninstall("codex", toml), "[a]\n# b = 1\n\n[c]\n");
    assert_eq!(uninstall("codex", toml.trim_end_matches("\n[c]\n")), "[a]\n# b = 1\n");
    let json =
        "{\"mcpServers\": {\n  // \"off\": {},\n  \"askback\": {},\n  // mine\n  \"b\": {}\n}}";
    assert_eq!(uninstall("cursor", json), json.replace("  \"askback\": {},\n", ""));
}

#[test]
fn an_existing_entry_keeps_its_name_and_the_users_settings() {
    let before = json!({"mcpServers": {
        "files": {"command": "npx", "args": ["-y", "server-filesystem", "askback"]},
        "feedback": {
            "command": "npx", "args": ["-y", "askback@0.1.0", "--env-file", "/e"], "trust": true,
            "timeout": 660_000, "env": {"FEEDBACK_TIMEOUT": "7200", "FEEDBACK_CALL_LIMIT": "600"},
        },
    }});
    let mut after = before["mcpServers"].clone();
    after["feedback"]["command"] = json!("/opt/askback");
    after["feedback"]["args"] = json!(["--env-file", "/e"]);
    after["feedback"]["timeout"] = json!(28_800_000);
    let installed = install("gemini", &before.to_string());
    assert_eq!(servers("gemini", &installed), after);
    assert_eq!(
        servers("gemini", &uninstall("gemini", &installed)),
        json!({"files": after["files"]})
    );
}

#[test]
fn every_way_of_writing_a_toml_table_is_edited() {
    for text in [
        "mcp_servers = { b = { command = 'b' } }",
        "mcp_servers.b.command = 'b'\nmodel = 'x'\n[z]",
        "[mcp_servers]\nb.command = 'b'\naskback.command = 'old'",
        "[mcp_servers.b]\ncommand = 'b'\n[mcp_servers.\"askback\"]\nenv = { A = '1' } # c",
        "[mcp_servers.askback.env]\nA = '1'\n[mcp_servers.b]\ncommand = 'b'\n# no newline",
    ] {
        let servers = servers("codex", &install("codex", text));
        assert_eq!(servers["b"], json!({"command": "b"}), "{text}");
        assert_eq!(servers["askback"]["command"], "/opt/askback", "{text}");
        assert_eq!(servers["askback"]["env"]["FEEDBACK_CALL_LIMIT"], "3570", "{text}");
    }
}

#[test]
fn a_config_with_nothing_in_it_is_filled() {
    for text in ["\n", "// later", "/* later */\n", "{}", "{ // later\n}", "{\"servers\": null}"] {
        let installed = install("vscode", text);
        assert!(servers("vscode", &installed)["askback"].is_object(), "{text}");
        assert_eq!(installed.contains("later"), text.contains("later"));
    }
}

#[test]
fn any_path_stays_text() {
    let alphabet: Vec<char> = "a \"'\\/\n\t\u{1}#={}中😀".chars().collect();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..200 {
        let program: String = (0..12).map(|_| random.choice(&alphabet).unwrap()).collect();
        let setup = Setup { program: &program, ..SETUP };
        let json: Value = serde_json::from_str(&install_with(&setup, "cursor", "")).unwrap();
        assert_eq!(json["mcpServers"]["askback"]["command"], program);
        assert_eq!(
            servers("codex", &install_with(&setup, "codex", ""))["askback"]["command"],
            program
        );
    }
}

#[test]
fn the_desktop_is_passed_on_in_each_clients_own_way() {
    let desktop = |name: &str| ["DISPLAY", "BROWSER"].contains(&name).then(|| ":1".to_owned());
    let setup = Setup { desktop: Some(desktop), ..SETUP };
    let entry = |id, text| servers(id, &install_with(&setup, id, text))["askback"].clone();
    let listed = entry("codex", "[mcp_servers.askback]\nenv_vars = ['MINE', 'DISPLAY']");
    assert_eq!(listed["env_vars"].as_array().unwrap()[..3], ["MINE", "DISPLAY", "WAYLAND_DISPLAY"]);
    assert_eq!(entry("cursor", "")["env"]["BROWSER"], "${env:BROWSER}");
    assert_eq!(entry("gemini", "")["env"]["XAUTHORITY"], "${XAUTHORITY}");
    assert_eq!(entry("cline", "")["env"], json!({"FEEDBACK_CALL_LIMIT": "3570", "DISPLAY": ":1"}));
    assert_eq!(entry("zed", "")["env"], json!({"FEEDBACK_CALL_LIMIT": "570"}));
    let own = r#"{"mcpServers": {"askback": {"env": {"DISPLAY": ":7"}}}}"#;
    assert_eq!(entry("cursor", own)["env"]["DISPLAY"], ":7");
}

#[test]
fn a_refusal_names_the_cause_and_quotes_nothing() {
    for (id, text, cause) in [
        ("cursor", "{\"key\": \"hunter2\"\n\"b\": 1}", "not valid JSON"),
        ("cursor", "{'key': 'hunter2'}", "not valid JSON"),
        ("cursor", "[]", "its top level should be a map"),
        ("cursor", r#"{"mcpServers": []}"#, "`mcpServers` should be a map"),
        ("cursor", r#"{"mcpServers": {"askback": {"env": 1}}}"#, "`mcpServers.askback.env` should"),
        ("cursor", r#"{"mcpServers": {}, "mcpServers": {}}"#, "`mcpServers` is given twice"),
        ("codex", "a = 1\nkey = hunter2", "on line 2"),
        ("codex", "[[mcp_servers]]", "`mcp_servers` should be a map"),
    ] {
        let refusal = refusal(id, text);
        assert!(refusal.contains(cause) && !refusal.contains("hunter2"), "{refusal}");
    }
}

#[test]
fn a_client_that_gives_up_first_is_noticed() {
    let loses = |id, text: Value| {
        let entries = Config::parse(client(id), &text.to_string()).unwrap().entries(300).unwrap();
        entries[0].waits.can_lose_a_reply()
    };
    let with = |server: Value| json!({"mcpServers": {"askback": server}});
    assert!(!loses("cline", with(json!({"timeout": 600}))));
    assert!(loses("gemini", with(json!({"timeout": 600}))));
    assert!(loses("gemini", with(json!({"env": {"FEEDBACK_TIMEOUT": "900"}}))));
    assert!(loses("cursor", with(json!({"env": {"FEEDBACK_CALL_LIMIT": "55"}}))));
    assert!(!loses("cursor", with(json!({"env": {"FEEDBACK_CALL_LIMIT": "25"}}))));
    assert!(!loses(
        "zed",
        json!({"context_server_timeout": 400, "context_servers": {"askback": {}}})
    ));
}

#[test]
fn configs_are_where_each_system_keeps_them() {
    let file = |id, os| {
        let variable = |name: &str| (name == "CODEX_HOME").then(|| "/c".into());
        client(id).file(&Places { os, home: Some("/none".into()), variable }).unwrap()
    };
    for (id, os, path) in [
        ("codex", Os::Linux, "/c/config.toml"),
        ("vscode", Os::Linux, "/none/.config/Code/User/mcp.json"),
        ("vscode", Os::MacOs, "/none/Library/Application Support/Code/User/mcp.json"),
        ("claude-desktop", Os::Windows, "/none/AppData/Roaming/Claude/claude_desktop_config.json"),
        ("zed", Os::MacOs, "/none/.config/zed/settings.json"),
        ("zed", Os::Windows, "/none/AppData/Roaming/Zed/settings.json"),
        ("opencode", Os::Windows, "/none/.config/opencode/opencode.json"),
        ("windsurf", Os::Linux, "/none/.codeium/windsurf/mcp_config.json"),
    ] {
        assert_eq!(file(id, os), Path::new(path));
    }
}

#[test]
fn a_file_that_changed_meanwhile_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mcp.json");
    let mut file = ConfigFile::open(client("cursor"), &path).unwrap();
    file.config.install(&SETUP, None).unwrap();
    fs::write(&path, "{}").unwrap();
    assert!(matches!(file.save(), Err(ConfigError::Changed)));
    assert_eq!(fs::read_to_string(&path).unwrap(), "{}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_handshake_names_its_client_and_no_lookalike() {
    let id = |name| Client::introduced_as(name).map(|client| client.id);
    assert_eq!(id("gemini-cli-mcp-client"), Some("gemini-cli"));
    assert_eq!(id("Visual Studio Code - Insiders"), Some("vscode"));
    assert_eq!(id("zed"), Some("zed"));
    assert_eq!([id("zeddy"), id("claude-code-proxy"), id("")], [None; 3]);
}

/// Configs as people might have them, crossed at random: each comes back byte for byte.
#[test]
fn uninstalling_takes_back_exactly_what_was_added() {
    let mut random = fastrand::Rng::with_seed(11);
    for round in 0..200 {
        let (id, file, parent, list, ours) = *random
            .choice(&[
                (
                    "claude-code",
                    ".claude/settings.json",
                    "permissions",
                    "allow",
                    "mcp__askback__await_feedback",
                ),
                (
                    "gemini",
                    ".gemini/settings.json",
                    "tools",
                    "allowed",
                    "mcp_askback_await_feedback",
                ),
                ("zed", ".config/zed/settings.json", "agent", "favourites", "x"),
            ])
            .unwrap();
        let items = ["Bash(ls)", ours, "other"].into_iter().filter(|_| random.bool());
        let items = Vec::from_iter(items);
        let config = match random.u8(..5) {
            0 => None,
            1 => Some(json!({"theme": "dark"})),
            2 => Some(json!({parent: {"deny": ["x"]}, "z": 1})),
            _ => Some(json!({"a": 1, parent: {list: items}})),
        };
        let before = config.map(|config| format!("{config:#}\n")).map(|text| match random.bool() {
            true => format!("\u{feff}// mine\n{text}").replace('\n', "\r\n"),
            false => text,
        });
        let home = tempfile::tempdir().unwrap();
        let file = home.path().join(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        if let Some(text) = &before {
            fs::write(&file, text).unwrap();
        }
        let places = Places { os: Os::Linux, home: Some(home.path().into()), variable: |_| None };
        let path = client(id).file(&places).unwrap();
        let installation = Installation { client: client(id), path: &path, places: &places };

        assert!(!installation.install(&SETUP).unwrap().is_empty());
        assert!(installation.install(&SETUP).unwrap().is_empty(), "round {round}");
        let entries = ConfigFile::open(client(id), &path).unwrap().config.entries(300).unwrap();
        assert!(installation.is_allowed(&entries[0]), "round {round}");
        installation.uninstall().unwrap();
        assert_eq!(fs::read_to_string(&file).ok(), before, "round {round}");
        assert!(!installation.is_allowed(&entries[0]), "round {round}");
    }
}
