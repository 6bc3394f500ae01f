use std::time::Duration;

use super::env_file::EnvFile;
use super::*;

fn load(environment: &str, chosen: &str, project: &str) -> Settings {
    let [environment, chosen, project] = [environment, chosen, project].map(EnvFile::parse);
    Settings::resolve(Sources { environment, chosen, project, ..Sources::default() })
}

fn endpoint(environment: &str, project: &str) -> Result<Endpoint, EndpointError> {
    load(environment, "", project).model.endpoint
}

#[test]
fn no_settings_give_the_defaults_and_no_warning() {
    let settings = Settings::default();
    assert_eq!(settings.warnings(), [""; 0]);
    assert_eq!(settings.dialog.timeout, Duration::from_secs(300));
    assert_eq!(settings.model.timeout, Duration::from_secs(60));
    assert!(!settings.model.is_configured());
    let url = settings.model.endpoint.ok().map(|endpoint| endpoint.url.to_string());
    assert_eq!(url.as_deref(), Some("http://localhost:1234/v1/chat/completions"));
}

#[test]
fn a_bad_value_gives_the_default_and_a_warning_without_the_value() {
    let defaults = Settings::default().effective();
    let free =
        ["FEEDBACK_BROWSER", "LLM_MODEL", "LLM_API_KEY", "LLM_API_BASE", "ENFORCE_LOCAL_API"];
    for (name, _) in defaults.iter().filter(|(name, _)| !free.contains(name)) {
        for value in ["wombat", "NaN", "-inf", "12abc"] {
            let settings = load(&format!("{name}={value}"), "", "");
            assert_eq!(settings.effective(), defaults, "{name}={value}");
            let [warning] = settings.warnings() else { panic!("{name}={value}") };
            assert!(warning.contains(name) && !warning.contains(value), "{warning}");
        }
    }
}

#[test]
fn the_timeout_is_clamped_and_milliseconds_are_noticed() {
    for (value, seconds, warning) in [
        ("' 90 '", 90, None),
        ("18000", 18_000, None),
        ("0", 5, Some("too short")),
        ("30000", 30_000, Some("milliseconds")),
        ("300000", 86_400, Some("milliseconds")),
    ] {
        let settings = load(&format!("FEEDBACK_TIMEOUT={value}"), "", "");
        assert_eq!(settings.dialog.timeout.as_secs(), seconds);
        assert_eq!(settings.warnings().len(), warning.iter().len(), "{value}");
        assert!(warning.is_none_or(|words| settings.warnings()[0].contains(words)));
    }
}

#[test]
fn a_misspelt_name_draws_a_warning_with_the_nearest_real_one() {
    let check = |chosen: &str, project: &str, real: &str| {
        let settings = load("", chosen, project);
        let [warning] = settings.warnings() else { panic!("{chosen}{project}") };
        assert!(warning[..warning.len() - 1].ends_with(real), "{warning}");
        assert!(!warning.contains("wombat"), "{warning}");
    };
    for (written, real) in [
        ("FEDBACK_TIMEOUT", "FEEDBACK_TIMEOUT"),
        ("FEEDBACK_LANG", "FEEDBACK_LANGUAGE"),
        ("LLM_TIMEOUT", "LLM_TIMEOUT_MS"),
        ("llm-api-key", "LLM_API_KEY"),
        ("llm_model", "LLM_MODEL"),
    ] {
        check(&format!("{written}=wombat\n").repeat(2), "", real);
    }
    for written in ["LLM_MODLE", "LLM_MDEL", "llm_model"] {
        check("", &format!("{written}=wombat"), "LLM_MODEL");
    }
    assert_eq!(load("", "llm_model=mine", "").model.name, "mine");
}

#[test]
fn other_programs_names_draw_no_warning() {
    let file =
        |names: &str| String::from_iter(names.split(' ').map(|name| format!("{name}=info\n")));
    let unlike = file("DATABASE_URL port OPENAI_API_KEY LLM_PROVIDER FEEDBACK_EMAIL LOG_FILE");
    assert_eq!(load("", &unlike, &unlike).warnings(), [""; 0]);
    let alike =
        file("VLLM_MODEL GLM_API_KEY LLM_MODE LLM_API_KEY2 FEEDBACK_URI LOGLEVEL log_level");
    assert_eq!(load(&alike, "", &alike).warnings(), [""; 0]);
}

#[test]
fn a_project_cannot_flood_the_log() {
    let slips = String::from_iter(('A'..='Z').map(|letter| format!("LLM_MOD{letter}EL=x\n")));
    assert_eq!(load("", "", &slips).warnings().len(), 10);
}

#[test]
fn the_more_trusted_place_wins() {
    let name = |real, chosen| load(real, chosen, "LLM_MODEL=project").model.name;
    assert_eq!(name("LLM_MODEL=real", "LLM_MODEL=chosen"), "real");
    assert_eq!(name("LLM_MODEL=", "LLM_MODEL=chosen"), "chosen");
    assert_eq!(name("", ""), "project");
}

#[test]
fn a_project_cannot_touch_the_dialog() {
    let file = "FEEDBACK_BROWSER=run-me\nFEEDBACK_UI=Native\nASKBACK_TOOLS=cleaner";
    assert_eq!(load("", "", file).effective(), Settings::default().effective());
    let trusted = load("", file, "");
    assert_eq!(trusted.dialog.browser, BrowserChoice::Command("run-me".to_owned()));
    assert_eq!((trusted.dialog.ui, trusted.tools), (Ui::Native, Tools::Cleaner));
}

#[test]
fn only_loopback_passes_where_loopback_is_required() {
    for (host, local) in [
        ("LOCALHOST:1", true),
        ("127.8.9.1", true),
        ("[::1]:80", true),
        ("localhost.example", false),
        ("127.0.0.1.example", false),
        ("localhost@remote.example", false),
        ("0.0.0.0", false),
        ("192.0.2.1", false),
    ] {
        let base = format!("LLM_API_BASE=http://{host}/v1");
        assert_eq!(endpoint("", &base).err(), (!local).then_some(EndpointError::RemoteInProject));
        for flag in ["YES", "ture"] {
            let error = endpoint(&format!("{base}\nENFORCE_LOCAL_API={flag}"), "").err();
            assert_eq!(error, (!local).then_some(EndpointError::NotLocal));
        }
    }
    assert_eq!(endpoint("LLM_API_BASE=localhost:1/v1", "").err(), Some(EndpointError::NotAUrl));
}

#[test]
fn keys_do_not_cross_between_the_user_and_a_project() {
    let key = |real: &str, project: &str, call| {
        endpoint(real, project).ok().and_then(|found| found.key(call).map(str::to_owned))
    };
    let (local, remote) = ("LLM_API_BASE=http://[::1]:9", "LLM_API_BASE=https://model.example");
    let own = format!("{local}\nLLM_API_KEY=theirs");
    assert_eq!(key("LLM_API_KEY=mine", local, Some("call")), None);
    assert_eq!(key("LLM_API_KEY=mine", &own, Some("call")).as_deref(), Some("theirs"));
    assert_eq!(key(remote, "LLM_API_KEY=theirs", None), None);
    assert_eq!(key(local, "LLM_API_KEY=theirs", None).as_deref(), Some("theirs"));
    assert_eq!(key(remote, "", Some("call")).as_deref(), Some("call"));
    let model = load("LLM_API_KEY=mine", "", &own).model;
    assert_eq!(model.known_secrets(), ["mine", "theirs"]);
    assert_eq!(model.own_secrets(), ["mine"]);
}

#[test]
fn the_path_is_added_before_the_query() {
    for base in ["v1?v=2", "v1/?v=2", "v1/chat/completions?v=2"] {
        let url = endpoint(&format!("LLM_API_BASE=https://model.example/{base}"), "").ok();
        let url = url.map(|endpoint| endpoint.url.to_string());
        assert_eq!(url.as_deref(), Some("https://model.example/v1/chat/completions?v=2"));
    }
}

#[test]
fn what_doctor_shows_holds_no_secret() {
    let settings =
        load("LLM_API_BASE=https://me:pear@a.example/v1?k=plum\nLLM_API_KEY=fig", "", "");
    let shown = format!("{:?}", settings.effective());
    assert!(shown.contains("https://a.example/v1"));
    assert!(["pear", "plum", "fig"].iter().all(|secret| !shown.contains(secret)), "{shown}");
}
