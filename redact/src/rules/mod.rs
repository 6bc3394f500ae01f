//! What counts as a secret. The other modules read syntax; the facts are all in this folder.

mod words;

pub use self::words::*;
use crate::sets::Words;

/// The shapes of issuers' tokens. The file explains its columns.
pub const TOKENS: &str = include_str!("tokens.txt");

/// A row for each printable character, and in it a hex digit for each that may follow: the bits of
/// surprise at that pair in open-source Python, JavaScript, Rust and Markdown. See `examples/pairs.rs`.
pub const PAIRS: &str = include_str!("pairs.txt");

/// Kinds that are the public half of a pair, so that a generated word after one is the other half.
pub const PAIRED_SUFFIXES: [&str; 2] = ["-access-key", "twilio-key"];

/// Addresses that are a key: the end of the host, and what the path holds before the secret.
pub const WEBHOOKS: &[(&str, &str)] = &[
    ("hooks.slack.com", "/"),
    ("discord.com", "/webhooks/"),
    ("discordapp.com", "/webhooks/"),
    ("webhook.office.com", "/webhook"),
    ("outlook.office.com", "/webhook/"),
    ("outlook.office365.com", "/webhook/"),
    ("chat.googleapis.com", "key="),
    ("hooks.zapier.com", "/catch/"),
    ("maker.ifttt.com", "/key/"),
    ("hook.eu1.make.com", "/"),
    ("hook.eu2.make.com", "/"),
    ("hook.us1.make.com", "/"),
    ("hook.us2.make.com", "/"),
    ("oapi.dingtalk.com", "/robot/send?access_token="),
    ("open.feishu.cn", "/hook/"),
    ("open.larksuite.com", "/hook/"),
    ("qyapi.weixin.qq.com", "/webhook/send?key="),
    ("api.netlify.com", "/build_hooks/"),
    ("api.vercel.com", "/integrations/deploy/"),
    ("events.pagerduty.com", "/integration/"),
    ("hc-ping.com", "/"),
    ("thingsboard.cloud", "/api/v1/"),
    ("thingsboard.io", "/api/v1/"),
    (".logic.azure.com:443", "&sig="),
    (".infura.io", "/v3/"),
    (".alchemy.com", "/v2/"),
    (".alchemyapi.io", "/v2/"),
    (".quiknode.pro", "/"),
    // Mattermost, Rocket.Chat, n8n and others that run on any host.
    ("", "/hooks/"),
    ("", "/webhook/"),
];

pub const PRIVATE_KEY_MARKS: &str = "private key-|private key block-|private key -|private-lines:";

/// How much a label says about its value, and so how little the value has to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    /// Any literal, even a plain word: `password`.
    Password,
    /// Any literal of some length that is not a name: `client_secret`.
    Secret,
    /// A value with digits or signs among its letters: `token`, `pass`.
    Token,
    /// A long generated value, even a UUID or a digest: `snyk_key`.
    NamedKey,
    /// The same, but only where syntax assigns it: `algolia`, `weather_api`.
    Service,
    /// A long generated value that is no UUID: `key`, `session`.
    Key,
    /// The second of `user / password`: `login`.
    Login,
    /// A few digits: `pin`, `cvv`.
    Code,
    /// Twelve or more words.
    Mnemonic,
    /// Seven or more digits, which are personal data: `phone`.
    Number,
}

/// Each name with one of these in it is split into words and looked up in [`HEADS`].
pub const LABEL_STEMS: &str = "pass|pwd|pw=|pw:|pw |psw|psk|secret|token|key|auth|cred|bearer|basic|\
    cookie|sess|sid=|sid:|sig=|signature=|salt|pepper|jwt|hmac|_pat|pat=|pat:|api =|api=|api:|api\"|sk=|sk:|sk =|sk：|sk是|sk为|ak是|ak为|ak=|ak:|ak：|\
    login|pin |pin:|pin=|pin\"|pin码|pin_|otp|cvv|cvc|mnemonic|phone|mobile|tel:|tel\"|tel=|tel |\
    fax|whatsapp|ssn|aadhaar|nino";

/// The last word of a name, the kind that it gives, and its strength without a qualifier.
pub static HEADS: [(Words, &str, Strength); 14] = {
    use Strength::*;
    [
        (
            Words::new("password passwd passphrase passcode passwort pwd psw pswd psk"),
            "password",
            Password,
        ),
        (
            Words::new("requirepass masterauth storepass keypass sshpass rootpw bindpw"),
            "password",
            Password,
        ),
        (Words::new("pass pw passwords"), "password", Token),
        (Words::new("secret authorization"), "secret", Secret),
        (Words::new("token bearer jwt pat sk"), "token", Token),
        (Words::new("auth authentication credential credentials cred creds"), "credential", Token),
        (
            Words::new("key keys skey tokens secrets ak salt pepper hmac sig signature otp totp"),
            "key",
            Key,
        ),
        (
            Words::new("cookie cookies session sessionid jsessionid phpsessid sid sessdata"),
            "session",
            Key,
        ),
        (Words::new("api"), "api-key", Service),
        (Words::new("login"), "password", Login),
        (Words::new("pin cvv cvc"), "pin", Code),
        (Words::new("mnemonic"), "seed-phrase", Mnemonic),
        (Words::new("phone telephone cellphone mobile tel fax whatsapp"), "phone", Number),
        (Words::new("ssn passport aadhaar nino"), "national-id", Number),
    ]
};

/// Issuers whose keys have no prefix, so that people file them under the issuer's name.
const SERVICES: &str = "ai21|algolia|asana|assemblyai|beamer|clarifai|cloudflare|cohere|datadog|deepgram|\
    fastly|heroku|honeycomb|honeycomb_team|honeycomb-team|launchdarkly|mailjet|mistral|mixpanel|newrelic|\
    openweather|openweathermap|pagerduty|postmark|snyk|splunk|splunk.hec|splunk_hec|zendesk";

/// Labels that are not names.
pub const PHRASES: &[(&str, &str, Strength)] = &[
    (
        "密码|密碼|口令|パスワード|비밀번호|contraseña|mot de passe|kennwort|пароль",
        "password",
        Strength::Password,
    ),
    ("identified by|password by|-sha2_password' by", "password", Strength::Password),
    ("密钥|秘钥|密鑰|金鑰|私钥|密匙|授权码|令牌|凭证|凭据", "secret", Strength::Secret),
    ("账号|帐号|账户|log in|sign in", "password", Strength::Login),
    ("验证码|安全码|verification code|security code", "pin", Strength::Code),
    ("?code=|&code=|, response=", "token", Strength::Key),
    ("snmp-server community|rocommunity", "password", Strength::Password),
    ("access code|activation code|recovery code|backup code", "password", Strength::Token),
    (
        "api_hash|sonar.login|sonar_login|sonarlogin|cc_test_reporter_id|jenkins-crumb",
        "key",
        Strength::NamedKey,
    ),
    (SERVICES, "api-key", Strength::Service),
    (
        "seed phrase|seed_phrase|seedphrase|recovery phrase|助记词",
        "seed-phrase",
        Strength::Mnemonic,
    ),
    ("tél|电话|電話|手机|手機|联系方式|call me|text me|reach me", "phone", Strength::Number),
    (
        "护照|social security|social insurance|national insurance|national id|ni number",
        "national-id",
        Strength::Number,
    ),
];

/// A program that takes a password behind a flag whose name doesn't say so.
pub struct Command {
    pub programs: &'static str,
    pub flags: &'static [&'static str],
    pub form: Flag,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Flag {
    /// `-p secret` or `-psecret`.
    Value,
    /// Only `-psecret`: a word after a space is something else.
    Glued,
    /// `-u user:secret`, with this between the two.
    Pair(char),
    /// The first word that is no flag.
    First,
    /// The last word of the command.
    Last,
}

const fn command(programs: &'static str, flags: &'static [&'static str], form: Flag) -> Command {
    Command { programs, flags, form }
}

pub const COMMANDS: &[Command] = &[
    command("mysql|mysqldump|mysqladmin|mariadb|7z a|7z e|7z x|unrar", &["-p"], Flag::Glued),
    command(
        "sshpass|mongo|mongosh|mongodump|mongorestore|cqlsh|cypher-shell",
        &["-p"],
        Flag::Value,
    ),
    command(
        "docker login|podman login|registry login|az login|oc login|cf login",
        &["-p"],
        Flag::Value,
    ),
    command("sqlcmd|bcp|ipmitool|mosquitto_pub|mosquitto_sub|zip|unzip", &["-P"], Flag::Value),
    command("redis-cli|valkey-cli", &["-a", "AUTH", "auth"], Flag::Value),
    command("ldapsearch|ldapadd|ldapmodify", &["-w"], Flag::Value),
    command("ssh-keygen", &["-N", "-P"], Flag::Value),
    command("openssl", &["-k"], Flag::Value),
    command("gh secret", &["--body", "-b"], Flag::Value),
    command("curl|etcdctl", &["-u", "-su", "-ku", "--user", "-U", "--proxy-user"], Flag::Pair(':')),
    command("smbclient", &["-U"], Flag::Pair('%')),
    command("lftp", &["-u"], Flag::Pair(',')),
    command("htpasswd", &["-b", "-bc", "-cb", "-nb", "-bB", "-Bb", "-nbB", "-Bbn"], Flag::Last),
    command("net user", &[""], Flag::Last),
    command("net use", &["/user:"], Flag::Last),
    command("schtasks", &["/rp", "/RP"], Flag::Value),
    command("freerdp|xfreerdp", &["/p:"], Flag::Glued),
    command("psexec|psexec.exe|psexec64|psexec64.exe", &["-p"], Flag::Value),
    command("codecov|doctl", &["-t"], Flag::Value),
    command("mc alias", &["set"], Flag::Last),
    command("snmpwalk|snmpget", &["-c", "-A", "-X"], Flag::Value),
    command("convertto-securestring|vault operator unseal|vault unseal", &[""], Flag::First),
    command("bao operator unseal|ngrok authtoken|add-authtoken", &[""], Flag::First),
    command("rabbitmqctl", &["add_user", "change_password"], Flag::Last),
];

/// What reads a password from `echo … |`.
pub const PASSWORD_READERS: &str = "--password-stdin|--with-token|sudo -s|chpasswd|passwd --stdin";

/// A function that takes a secret by position.
pub struct Call {
    /// Each ends with the bracket that opens the arguments.
    pub names: &'static str,
    /// Counted from one.
    pub place: usize,
    pub strength: Strength,
}

const fn call(names: &'static str, place: usize, strength: Strength) -> Call {
    Call { names, place, strength }
}

pub const CALLS: &[Call] = &[
    call("basicauth(|basic_auth(|digestauth(|.auth(|auth=(|auth = (", 2, Strength::Password),
    call("credential(|credentials(|passwordauthentication(|authprovider(", 2, Strength::Password),
    call("login(|log_in(|authenticate(|authenticator(|signin(|wifi.begin(", 2, Strength::Password),
    call("getconnection(|mysql_connect(|mysqli_connect(|new mysqli(", 3, Strength::Password),
    call("new pdo(|new sequelize(|directoryentry(", 3, Strength::Password),
    call("dbi->connect(|dbi.connect(", 3, Strength::Password),
    call("credential]::new(", 2, Strength::Password),
    call("jwt.sign(|jwt.verify(|jwt.encode(|jwt.decode(|createhmac(", 2, Strength::Secret),
    call("aes.encrypt(|aes.decrypt(", 2, Strength::Secret),
    call("hmac.new(|hmac256(|fernet(|aes.new(|secretkeyspec(|cookieparser(", 1, Strength::Secret),
];
