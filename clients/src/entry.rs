//! askback's entry among a client's servers: writing it, finding it, and judging its timeouts.

use serde_json::{Value, json};

use crate::client::{Client, Desktop, Dialect};
use crate::config::Config;
use crate::desktop::{DESKTOP_VARIABLES, Scope};
use crate::tree::{ConfigError, Keys, describe};
use crate::waits::{LONGEST_WAIT, SHORTEST_WAIT, Waits, just_before};

const NAME: &str = "askback";
const CALL_LIMIT: &str = "FEEDBACK_CALL_LIMIT";

/// What `install` writes.
pub struct Setup<'a> {
    /// The binary's absolute path.
    pub program: &'a str,
    /// An absolute path for `--env-file`.
    pub env_file: Option<&'a str>,
    /// FEEDBACK_TIMEOUT, for an entry that doesn't set its own.
    pub dialog_seconds: u64,
    /// FEEDBACK_CALL_LIMIT, if the user wants a shorter one than the client needs.
    pub call_limit: Option<u64>,
    /// Adds the client's hooks. Those that are there already are brought up to date in any case.
    pub hooks: bool,
    /// The session's variables, on a system where windows need them.
    pub desktop: Option<fn(&str) -> Option<String>>,
}

/// A server in a config that runs askback, under whatever name.
pub struct Entry {
    pub name: String,
    pub waits: Waits,
    /// The command and its arguments.
    pub words: Vec<String>,
    /// It has the asking tools, and not only the cleaner.
    pub asks: bool,
}

impl Config {
    pub fn entries(&self, dialog_seconds: u64) -> Result<Vec<Entry>, ConfigError> {
        let servers = match self.tree.get(self.client.servers)? {
            None => return Ok(Vec::new()),
            Some(Value::Object(servers)) => servers,
            Some(_) => return Err(ConfigError::NotAMap(describe(self.client.servers))),
        };
        let entry = |(name, server): (String, Value)| Entry {
            name,
            waits: self.waits(&server, dialog_seconds),
            words: words(&server),
            asks: !server[self.client.variables_key()]["ASKBACK_TOOLS"]
                .as_str()
                .is_some_and(|tools| tools.trim().eq_ignore_ascii_case("cleaner")),
        };
        let ours = |entry: &Entry| entry.name == NAME || runs_askback(&entry.words);
        Ok(servers.into_iter().map(entry).filter(ours).collect())
    }

    /// Adds askback, or brings its entries up to date. Whatever else they hold is kept.
    pub(crate) fn install(
        &mut self,
        setup: &Setup<'_>,
        backgrounds_after: Option<u64>,
    ) -> Result<(), ConfigError> {
        let mut entries = self.entries(setup.dialog_seconds)?;
        if entries.is_empty() {
            let waits = self.waits(&Value::Null, setup.dialog_seconds);
            entries.push(Entry { name: NAME.into(), waits, words: Vec::new(), asks: true });
            self.note_containers(&Vec::from_iter(
                self.client.servers.iter().map(|key| key.to_string()),
            ))?;
        }
        for entry in &entries {
            let server = [self.client.servers, &[&entry.name]].concat();
            self.write_command(&server, entry, setup)?;
            let limits =
                [entry.waits.call_limit, setup.call_limit, backgrounds_after.map(just_before)];
            self.write_waits(&server, entry.waits, limits.into_iter().flatten().min())?;
            if let Some(variable) = setup.desktop {
                self.pass_desktop(&server, variable)?;
            }
        }
        Ok(())
    }

    pub(crate) fn uninstall(&mut self) -> Result<(), ConfigError> {
        let servers = self.client.servers;
        for entry in self.entries(0)? {
            self.tree.remove(servers, &entry.name)?;
            self.changes.push(format!("{}.{} is gone", servers.join("."), entry.name));
        }
        Ok(())
    }

    fn waits(&self, server: &Value, dialog_seconds: u64) -> Waits {
        let configured = self.client.timeout.as_ref().and_then(|timeout| {
            let shared = || number(&self.tree.get(timeout.shared?).ok()??);
            let units = number(&server[timeout.key]).or_else(shared)?;
            Some((units / timeout.units_per_second).min(timeout.most_seconds))
        });
        let variables = &server[self.client.variables_key()];
        let dialog = number(&variables["FEEDBACK_TIMEOUT"]).unwrap_or(dialog_seconds);
        Waits {
            client: configured.unwrap_or(self.client.default_seconds),
            dialog: dialog.clamp(SHORTEST_WAIT.as_secs(), LONGEST_WAIT.as_secs()),
            call_limit: number(&variables[CALL_LIMIT]).filter(|it| *it >= SHORTEST_WAIT.as_secs()),
        }
    }

    fn write_command(
        &mut self,
        server: &Keys<'_>,
        entry: &Entry,
        setup: &Setup<'_>,
    ) -> Result<(), ConfigError> {
        // What comes before askback's one option belongs to a launcher, such as npx.
        let kept = entry.words.iter().skip_while(|word| !word.starts_with("--env-file"));
        let arguments: Vec<&str> = match setup.env_file {
            Some(path) => vec!["--env-file", path],
            None => kept.map(String::as_str).collect(),
        };
        match self.client.dialect {
            Dialect::Local => {
                self.put(server, "type", json!("local"))?;
                return self.put(
                    server,
                    "command",
                    json!([&[setup.program], &*arguments].concat()),
                );
            }
            Dialect::Typed => self.put(server, "type", json!("stdio"))?,
            Dialect::Plain | Dialect::Toml => {}
        }
        self.put(server, "command", json!(setup.program))?;
        self.put(server, "args", json!(arguments))
    }

    /// A longer timeout, or a shorter call limit, is the user's own choice and as safe, so it stays.
    fn write_waits(
        &mut self,
        server: &Keys<'_>,
        waits: Waits,
        at_most: Option<u64>,
    ) -> Result<(), ConfigError> {
        let mut deadline = waits.client;
        if let Some(timeout) = &self.client.timeout {
            // A question may wait behind others, and the person may add time.
            deadline = deadline.max(4 * waits.dialog).max(3600).min(timeout.most_seconds);
            self.put(server, timeout.key, json!(deadline * timeout.units_per_second))?;
        }
        let limit = just_before(deadline).min(at_most.unwrap_or(u64::MAX));
        self.put(
            &[server, &[self.client.variables_key()]].concat(),
            CALL_LIMIT,
            json!(limit.to_string()),
        )
    }

    fn pass_desktop(
        &mut self,
        server: &Keys<'_>,
        variable: fn(&str) -> Option<String>,
    ) -> Result<(), ConfigError> {
        let variables = [server, &[self.client.variables_key()]].concat();
        let mut passed = Vec::new();
        for &(name, scope) in DESKTOP_VARIABLES.iter().filter(|(_, scope)| *scope != Scope::Hint) {
            let value = match self.client.desktop {
                Desktop::Inherited => None,
                Desktop::Listed(key) => {
                    if self.include(&[server, &[key]].concat(), &json!(name))? {
                        passed.push(name);
                    }
                    None
                }
                Desktop::Expanded(prefix) => Some(format!("{prefix}{name}}}")),
                // A display forwarded by SSH gets another number at the next login.
                Desktop::Copied if variable("SSH_CONNECTION").is_some() => None,
                Desktop::Copied => {
                    variable(name).filter(|value| scope == Scope::Lasting && !value.is_empty())
                }
            };
            if let Some(value) = value
                && self.tree.get(&[&*variables, &[name]].concat())?.is_none()
            {
                self.tree.set(&variables, name, &json!(value))?;
                passed.push(name);
            }
        }
        if !passed.is_empty() {
            self.changes.push(format!("{} passes on {}", server.join("."), passed.join(", ")));
        }
        Ok(())
    }

    /// Sets a value unless it is there already, however it is spelt.
    pub(crate) fn put(
        &mut self,
        parents: &Keys<'_>,
        key: &str,
        value: Value,
    ) -> Result<(), ConfigError> {
        if self.tree.get(&[parents, &[key]].concat())?.as_ref() == Some(&value) {
            return Ok(());
        }
        self.changes.push(format!("{}.{key} = {value}", parents.join(".")));
        self.tree.set(parents, key, &value)
    }
}

impl Client {
    fn variables_key(&self) -> &'static str {
        if self.dialect == Dialect::Local { "environment" } else { "env" }
    }
}

fn words(server: &Value) -> Vec<String> {
    let parts = [&server["command"], &server["args"]].into_iter();
    let words = parts.flat_map(|part| part.as_array().map_or(std::slice::from_ref(part), |it| it));
    words.filter_map(Value::as_str).map(String::from).collect()
}

/// Another server may well have a folder called askback among its arguments, so only the program
/// counts, or the package that a launcher is given.
fn runs_askback(words: &[String]) -> bool {
    let Some((program, arguments)) = words.split_first() else { return false };
    let file = program.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    match file.trim_end_matches(".exe").trim_end_matches(".cmd") {
        NAME => true,
        "npx" | "bunx" | "pnpm" | "cmd" => {
            let mut operands = arguments.iter().filter(|word| !word.starts_with('-'));
            let package = operands.find(|word| !["/c", "npx", "dlx"].contains(&word.as_str()));
            package.is_some_and(|package| package.split('@').next() == Some(NAME))
        }
        _ => false,
    }
}

/// A positive number, written as one or as a string.
fn number(value: &Value) -> Option<u64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    (number > 0.0).then_some(number as u64)
}
