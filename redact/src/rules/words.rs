//! The vocabulary that tells a secret from talk about one.

use crate::sets::{Marks, Words};

/// Before `key`, `token` or `pass`, these make the label a strong one.
pub static STRONG_QUALIFIERS: Words = Words::new(
    "api access secret private priv auth signing sign encryption encrypt decryption master license
     licence app application client consumer shared preshared account subscription service admin
     bearer refresh oauth jwt hmac aes bot personal deploy webhook security server root wifi fi",
);

/// Before `pass`, these make it a password.
pub static ACCOUNTS: Words = Words::new(
    "db database mysql pg postgres redis mongo smtp mail email ftp ssh user proxy ldap login become sudo",
);

/// The label of an account's name. After it, `pw` or `pass` is a password.
pub static USERS: Words = Words::new("user username userid name id uid login account email");

/// Before `key`, `token` or `pass`, these make it something else.
pub static HARMLESS_QUALIFIERS: Words = Words::new(
    "public pub publishable primary foreign unique cache cached sort partition row object map hash
     idempotency routing lookup index storage translation i18n message config query dedup site host
     gpg pgp kms socket websocket page next prev continuation pagination cursor sync cancel cancellation
     eos bos pad unk sep cls mask max min num render first second last compiler single multi gpio
     existing image contract verify verifying verification restore",
);

/// Before `password`, these name a screen or a message.
pub static SCREEN_QUALIFIERS: Words = Words::new(
    "forgot forgotten reset change show hide toggle invalid wrong incorrect missing enter weak bad
     no has is use ask need needs empty err error label text msg hashed",
);

/// After a label, these change nothing: `PASSWORD_PROD`.
pub static NEUTRAL_SUFFIXES: Words = Words::new(
    "value val string str text plain plaintext raw hex b base encoded data bytes prod production dev
     staging test live local old new confirm confirmation v number num no code",
);

/// After a label, these make the name describe a secret and not hold one: `token_url`.
pub static DESCRIPTIVE_SUFFIXES: Words = Words::new(
    "id ids name names url uri endpoint path file dir type kind len length size count hash digest
     sha md checksum fingerprint thumbprint ref arn prefix suffix header field label env var version
     format pattern regex chars charset alphabet address addr algorithm alg method policy mask oid
     sock guid uuid identifier commit rev",
);

/// Any of these in a worded value makes it a placeholder.
pub static PLACEHOLDERS: Words = Words::new(
    "your yours here example placeholder changeme change changeit replace replaceme insert paste
     todo tbd fixme redacted masked hidden omitted removed dummy fake sample xxx xxxx yyy foo bar
     baz some enter put goes needed unused ollama",
);

/// A configured key of a few words is a dummy if it has one of these.
pub static DUMMIES: Words = Words::new("not none required empty any anything local studio llama");

/// A worded value that ends with one of these is the name of a secret.
pub static SECRET_NOUNS: Words = Words::new(
    "password passwd passphrase pass pwd pw secret secrets token key apikey credential credentials
     creds auth authorization hash passwort kennwort senha contrase",
);

/// Before a dot, these start the path to a value that is kept elsewhere.
pub static NAMESPACES: Words = Words::new(
    "process os env environ import config conf cfg settings secrets var vars local data module self
     this req request ctx context user account args options opts params props form credentials",
);

/// With one of these, such a name is the secret itself: `super-secret`.
pub static BOASTS: Words = Words::new("super very top ultra really");

/// Values that are a type, a keyword, a variable or a state.
pub static NOT_VALUES: Words = Words::new(
    "true false yes no on off none null nil undefined nan empty blank unset set default auto always
     never required optional string str text varchar char bytes byte int integer number bool boolean
     any object unknown void option some self this new await async function lambda yield return not
     value val input raw data arg args param params config env var name field result item other
     plain plaintext cleartext prompt stdin file write read inherit include omit ask allow deny
     basic bearer digest oauth token user username login email current old same different wrong
     incorrect invalid correct valid weak strong secure insecure unsafe safe secret private public
     short long simple complex random unique present absent hidden visible mandatory necessary
     sensitive enough known given shown written taken chosen stolen broken forgotten sent kept reset
     ready okay fine good bad right below above there here elsewhere somewhere temporary important
     expired error failed ok success test type todo the and for with from that what when your must
     should will can may use see too only also still just now then being been have has was are
     static dynamic identical sufficient constant binary numeric alphanumeric ascii unicode
     lowercase uppercase overkill useless trivial salt callable expire match requires needs takes publickey",
);

/// Names of algorithms, formats and units, which have digits but are no passwords.
pub static TECHNICAL_TERMS: Words = Words::new(
    "aws sha md aes des rsa dsa ec ed ecdsa eddsa hmac hs rs es ps pbkdf bcrypt scrypt argon id blake
     chacha poly gcm cbc ctr ecb sm base utf ascii pkcs pem der tls ssl oauth oidc saml ldap jwt jwe
     http https ipv rfc iso cve wpa fa mfa totp otp x v p k s h m d u i f t b uint int float bit bits
     byte bytes char chars character characters digit digits day days hour hours minute minutes min
     sec ms kb mb gb px st nd rd th uuid hex crypt secp curve le be vec redis cookie session
     localstorage header json vault keychain kms env encoded encrypted hashed signed based url long",
);

/// Words that sentences have and lists of words don't.
pub static SENTENCE_WORDS: Words =
    Words::new("the are was were been for and not with from this that has have its than");

/// Words that a message about a secret has.
pub static MESSAGE_WORDS: Words = Words::new(
    "password passwords passphrase token key you your must should cannot please enter use required
     invalid wrong least minimum maximum min max characters chars digits letters bytes bits error
     failed missing expired see",
);

/// A sentence that goes on to give a label's value has one of these after the label.
pub static CONTINUATIONS: Words = Words::new(
    "for of on in at to i we you they that which has have had should will must got here now
     currently used",
);

/// After a Chinese label, these turn the sentence to something else than its value.
pub static CHINESE_TOPICS: Marks = Marks::new(&[
    "字段",
    "长度",
    "框",
    "规则",
    "类型",
    "策略",
    "加密",
    "格式",
    "算法",
    "方式",
    "接口",
    "页面",
    "模块",
    "功能",
    "文件",
    "变量",
    "参数",
    "有效期",
    "桶",
    "管理器",
]);

/// What comes right before a value in a sentence.
pub static LINKS: Words =
    Words::new("is was are be to as equals reads becomes remains 's ist est es");

/// What may stand between such a word and the value.
pub static FILLERS: Words =
    Words::new("now still just simply currently actually probably set changed reset literally");

/// The words that open an `Authorization` value.
pub static SCHEMES: Words = Words::new(
    "bearer basic token bot apikey api-key key negotiate ntlm ssws oauth jwt splunk dpop sso-key
     deepl-auth-key geniekey klaviyo-api-key zoho-oauthtoken client-id",
);

/// A call with one of these names only wraps its argument: `String::from("…")`.
pub static WRAPPERS: Words = Words::new(
    "from new str string byte bytes some of encode decode secret sensitive text literal",
);

/// A call that ends with one of these takes a name and then its value.
pub static STORES: Words =
    Words::new("put set define property setdefault setenv getenv env putenv");

/// The prefixes of digests and of objects' ids, which look like the tokens of unknown issuers.
pub static ID_PREFIXES: Words = Words::new(
    "sha md blake hash id req request resp response msg chatcmpl cmpl call toolu run thread file
     batch trace span job task evt event txn order user org cs pi pk phc pub public img image chunk
     nonce etag build commit cache test tmp ghsa",
);

/// Parts of a prefix that mark a token, whatever its issuer.
pub static TOKEN_PREFIXES: Words =
    Words::new("sk pat key apikey api token tok secret live prod dev sandbox");

/// A number after one of these is not a person's.
pub static QUANTITIES: Words = Words::new(
    "id ids run job build order invoice tracking ticket issue size bytes length offset count total
     seed timestamp time ts version port pid inode value max min limit serial ref sequence hash",
);

/// Words that open a variable's declaration.
pub static DECLARATIONS: Words = Words::new("let const var val mut auto final local string");

/// Programs that a shell line runs after it has set a variable.
pub static PROGRAMS: Words = Words::new(
    "psql mysql npm npx pnpm yarn node bun deno python pytest docker make cargo java mvn gradle rails
     bundle php bash sshpass ssh curl git restic borg terraform kubectl helm flask",
);

/// Programs whose `user@host` is an account on a machine.
pub static REMOTE_SHELLS: Words = Words::new("ssh scp sftp rsync mosh ssh-copy-id autossh");

/// Top-level domains of more than two letters that mail is sent to.
pub static LONG_DOMAINS: Words = Words::new(
    "com org net edu gov mil int info biz name pro dev app xyz tech online site store shop cloud
     email mail live life work team blog club top vip wang ltd group company agency studio design
     digital media network systems solutions services software space world zone link page asia mobi
     museum travel health law bank finance capital ventures consulting academy school university
     church family social global one eus cat berlin london nyc tokyo ninja rocks codes tools
     engineering fun art icu win ink wiki news today center expert partners inc llc example test
     invalid corp",
);

/// Two letters that end file names more often than mail addresses.
pub static FILE_ENDINGS: Words = Words::new("js ts py rb md go cs kt gz xz db");

/// A value with one of these endings is a file's name.
pub static FILE_TYPES: Words = Words::new(
    "pem key crt cer der p12 pfx jks pub txt json yaml yml toml env conf cfg ini xml html js ts tsx
     py rs go java md sh png jpg svg csv log gpg asc",
);

/// Before a colon, these say where a secret is kept: `env:DB_PASSWORD`.
pub static POINTERS: Words = Words::new("arn env file vault secret ref ssm urn classpath keyring");

/// Shortly before a generated string, these say that it is no secret.
pub static ID_NOUNS: Words = Words::new(
    "id ids uid uuid guid ulid cuid cid identifier hash hashes digest checksum sha md blake commit
     revision rev etag nonce fingerprint thumbprint integrity signature sig public pub pubkey address
     request trace span job run build order invoice ticket transaction tx txid customer video document
     doc sheet folder file cursor ref reference version serial base encoded decode image container
     pod ssh rsa ecdsa",
);
