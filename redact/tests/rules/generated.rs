//! Values as real generators draw them, in each of the ways that people write them down.

use askback_redact::find;
use fastrand::Rng;

const ALNUM: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const DJANGO: &str = "abcdefghijklmnopqrstuvwxyz0123456789!@#$%^&*(-_=+)";
const WORDS: &str = "abacus acorn almanac badger balcony cactus canyon dolphin drizzle eclipse \
    fabric falcon gadget glacier harbor icicle jigsaw kayak lantern magnet nectar oyster pebble \
    quartz raisin saddle thimble umpire velvet walnut yonder zipper unwired crabbing gently tidal \
    rewrite skipper thrive upwind frosted lyrics clumsy mumble joyous owl elk pry";

type Generator = (&'static str, fn(&mut Rng) -> String);

fn draw(alphabet: &str, length: usize, random: &mut Rng) -> String {
    (0..length).map(|_| char::from(random.choice(alphabet.bytes()).unwrap())).collect()
}

fn with_signs(signs: &str, length: usize, random: &mut Rng) -> String {
    draw(&format!("{ALNUM}{signs}"), length, random)
}

fn phrase(count: usize, random: &mut Rng) -> Vec<String> {
    let words = Vec::from_iter(WORDS.split_whitespace());
    (0..count).map(|_| words[random.usize(..words.len())].to_owned()).collect()
}

fn capitalised(word: String) -> String {
    word[..1].to_uppercase() + &word[1..]
}

/// Three groups of two syllables, with one digit and one capital.
fn apple(random: &mut Rng) -> String {
    let mut syllable = || {
        const CONSONANTS: &str = "bcdfghjkmnpqrstvwxz";
        draw(CONSONANTS, 1, random) + &draw("aeiouy", 1, random) + &draw(CONSONANTS, 1, random)
    };
    let mut groups = [(); 3].map(|()| syllable() + &syllable());
    let at = random.usize(..3);
    groups[at].replace_range(5.., &draw("123456789", 1, random));
    groups[(at + 1) % 3] = capitalised(groups[(at + 1) % 3].clone());
    groups.join("-")
}

/// These show by themselves that they were generated.
const SCRAMBLED: &[Generator] = &[
    ("Django", |random| draw(DJANGO, 50, random)),
    ("1Password", |random| with_signs("!@.-_*", 20, random)),
    ("Bitwarden", |random| with_signs("!@#$%^&*", 16, random)),
    ("Chrome", |random| draw(ALNUM, 15, random)),
    ("Apple", apple),
    ("Terraform", |random| with_signs("!@#$%&*()-_=+[]{}<>:?", 20, random)),
    ("RDS", |random| with_signs("!#$%()*+,-.:;<=>?[]^_{|}~", 28, random)),
    ("AWS", |random| with_signs("+/", 40, random)),
    ("openssl -base64", |random| with_signs("+/", 43, random) + "="),
    ("token_urlsafe", |random| with_signs("-_", 43, random)),
    ("letters and digits", |random| draw(ALNUM, 40, random)),
];

/// These need a label.
const PLAIN: &[Generator] = &[
    ("startproject", |random| format!("django-insecure-{}", draw(DJANGO, 50, random))),
    ("openssl -hex", |random| draw("0123456789abcdef", 64, random)),
    ("Rails", |random| draw("0123456789abcdef", 128, random)),
    ("uuidgen", |random| crate::case::generate("uuid", 36, random)),
    ("twelve characters", |random| with_signs("!@#$%^&*", 12, random)),
    ("words and dashes", |random| phrase(4, random).join("-")),
    ("words and dots", |random| phrase(4, random).join(".")),
    ("words and a digit", |random| {
        Vec::from_iter(phrase(3, random).into_iter().map(capitalised)).join("-") + "7"
    }),
];

/// These need quotes too.
const SPACED: &[Generator] = &[
    ("WordPress", |random| with_signs("!@#$%^&*()-_ []{}<>~`+=,.;:/?|", 64, random)),
    ("KeePass", |random| with_signs("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", 20, random)),
    ("Diceware", |random| phrase(5, random).join(" ")),
    ("capitalised words", |random| {
        Vec::from_iter(phrase(4, random).into_iter().map(capitalised)).join(" ")
    }),
    ("app password", |random| [(); 4].map(|()| draw(&ALNUM[..26], 4, random)).join(" ")),
];

const QUOTED: &[&str] = &[
    "DB_PASSWORD=\"¤\"",
    "export JWT_SECRET='¤'",
    "{\"user\": \"ann\", \"password\": \"¤\", \"port\": 5432}",
    "{\"client_secret\":\"¤\",\"scope\":\"read\"}",
    "db:\n  password: \"¤\"\n  port: 5432",
    "  master_password = \"¤\"",
    "SECRET_KEY = '¤'",
    "define('AUTH_KEY',         '¤');",
    "const apiSecret = \"¤\";",
    "connect(host=\"db\", password=\"¤\", port=5432)",
    "\tPassword: \"¤\",",
    "deploy --password '¤' --yes",
    "$p = ConvertTo-SecureString \"¤\" -AsPlainText -Force",
    "name,url,username,password\nshop,,ann,\"¤\"\n",
    "the password is \"¤\", I think",
];

const BARE: &[&str] = &[
    "DB_PASSWORD=¤",
    "HOST=db\r\nSECRET_KEY=¤\r\nPORT=1",
    "    environment:\n      - POSTGRES_PASSWORD=¤\n",
    "db:\n  password: ¤\n  port: 5432",
    "spring.datasource.password=¤",
    "[client]\npassword = ¤\n",
    "PGPASSWORD=¤ psql -h db",
    "user,password,role\nann,¤,admin\n",
    "the password is ¤",
    "The staging password is ¤ and the user is ann.",
    "密码是¤，谢谢",
];

const ALONE: &[&str] = &["¤", "¤\n", "here you go: ¤", "Try `¤` instead", "ok\n\n¤\n\nthanks"];

/// How `value` is written between the characters around the form's `¤`.
fn written(form: &str, value: &str) -> String {
    let is_csv = form.contains(",password");
    match form.split('¤').next().unwrap().chars().last() {
        Some('"') if is_csv => value.replace('"', "\"\""),
        Some(',') if is_csv => value.replace(',', "x"),
        Some(quote @ ('"' | '\'')) => {
            value.replace('\\', r"\\").replace(quote, &format!("\\{quote}"))
        }
        _ => value.to_owned(),
    }
}

/// With `--nocapture` it prints the worst pairing.
fn check(generators: &[&[Generator]], forms: &[&str], percent: usize) {
    const DRAWS: usize = 400;
    let seed = std::env::var("ASKBACK_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = Rng::with_seed(seed);
    let (mut failures, mut worst) = (Vec::new(), 0);
    for (name, generate) in generators.concat() {
        for form in forms {
            let mut missed = Vec::new();
            for _ in 0..DRAWS {
                let value = written(form, &generate(&mut random));
                let (text, start) = (form.replace('¤', &value), form.find('¤').unwrap());
                let found = find(&text);
                let is_masked = |at| found.iter().any(|finding| finding.range.contains(&at));
                // Nobody can tell a last sign from the sentence's or the shell's own.
                let is_prose = !form.contains(['=', '"', '`']) && !form.contains("password: ");
                let signs: &[char] = if is_prose {
                    &['.', ',', ';']
                } else if form.contains("psql") {
                    &[';']
                } else {
                    &[]
                };
                let own = value.trim_end_matches(signs);
                if !(start..start + own.len()).all(is_masked) {
                    missed.push(askback_redact::mask(&text, &found));
                }
            }
            worst = worst.max(missed.len());
            if missed.len() * 100 > DRAWS * (100 - percent) {
                failures.push(format!("{name}, {} missed: {:?}", missed.len(), &missed[..3]));
            }
        }
    }
    eprintln!("the worst pairing missed {worst} of {DRAWS}");
    assert!(failures.is_empty(), "{} pairings:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn any_value_in_quotes_under_a_strong_label_is_masked_whole() {
    check(&[SCRAMBLED, PLAIN, SPACED], QUOTED, 99);
}

#[test]
fn any_bare_value_under_a_strong_label_is_masked_whole() {
    check(&[SCRAMBLED, PLAIN], BARE, 99);
}

/// A short one now and then spells a word or a call, and no label speaks for it.
#[test]
fn a_scrambled_value_needs_no_label() {
    check(&[SCRAMBLED], ALONE, 95);
}
