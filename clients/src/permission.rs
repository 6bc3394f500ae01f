//! Lets the asking tools run without approval, so that nobody has to approve being asked.

use serde_json::{Value, json};

use crate::client::{Permission, Rule};
use crate::config::Config;
use crate::tree::ConfigError;

pub const ASK_TOOL: &str = "interactive_feedback";
pub const AWAIT_TOOL: &str = "await_feedback";

impl Config {
    pub(crate) fn allows(&self, permission: &Permission, server: &str, tool: &str) -> bool {
        let fill = |template: &&str| fill(template, server, tool);
        std::iter::once(&permission.rule).chain(permission.wider).any(|rule| {
            let (Rule::Item(keys, wanted) | Rule::Value(keys, wanted)) = rule;
            let keys: Vec<String> = keys.iter().map(fill).collect();
            match (rule, self.get(&keys)) {
                (Rule::Item(..), Ok(Some(Value::Array(items)))) => {
                    items.contains(&json!(fill(wanted)))
                }
                (Rule::Value(..), Ok(Some(value))) => {
                    value.to_string().trim_matches('"') == *wanted
                }
                _ => false,
            }
        })
    }

    /// A value that the user has set, such as a refusal, stays.
    pub(crate) fn allow(
        &mut self,
        rule: &Rule,
        server: &str,
        tool: &str,
    ) -> Result<(), ConfigError> {
        let (Rule::Item(keys, wanted) | Rule::Value(keys, wanted)) = rule;
        let keys: Vec<String> = keys.iter().map(|key| fill(key, server, tool)).collect();
        let wanted = fill(wanted, server, tool);
        match rule {
            Rule::Item(..) => self.add_item(keys, wanted),
            Rule::Value(..) => self.add_value(keys, wanted),
        }
    }
}

fn fill(template: &str, server: &str, tool: &str) -> String {
    let plain = server.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    template.replace("{tool}", tool).replace("{plain}", &plain).replace("{server}", server)
}
