//! The notation of the case files.
//!
//! A line is a case, and `#` opens a comment. `⟦…⟧` surrounds what must be masked, and nothing else
//! may be. `⏎` is a line break, `⇥` a tab and `␛` an escape. `«alnum 32»` stands for seeded characters, so that
//! no file holds anything that a scanner would take for a real key.

use fastrand::Rng;

const ALNUM: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

pub struct Case {
    pub text: String,
    pub masked: String,
    pub secrets: Vec<std::ops::Range<usize>>,
}

pub fn lines(file: &str) -> impl Iterator<Item = &str> {
    file.lines().filter(|line| !line.is_empty() && !line.starts_with("# "))
}

pub fn expand(line: &str, random: &mut Rng) -> Case {
    let mut marked = String::new();
    for (index, part) in line
        .replace('⏎', "\n")
        .replace('⇥', "\t")
        .replace('␛', "\u{1b}")
        .split(['«', '»'])
        .enumerate()
    {
        match part.split_once(' ').filter(|_| index % 2 == 1) {
            Some((alphabet, length)) => {
                marked += &generate(alphabet, length.parse().unwrap(), random)
            }
            None => marked += part,
        }
    }
    let mut case = Case { text: String::new(), masked: String::new(), secrets: Vec::new() };
    for (index, part) in marked.split(['⟦', '⟧']).enumerate() {
        let is_secret = index % 2 == 1;
        case.secrets.extend(is_secret.then(|| case.text.len()..case.text.len() + part.len()));
        case.masked += if is_secret { askback_redact::MASK } else { part };
        case.text += part;
    }
    case
}

pub fn generate(alphabet: &str, length: usize, random: &mut Rng) -> String {
    let characters = match alphabet {
        "digit" => ALNUM[52..].to_owned(),
        "hex" => format!("{}abcdef", &ALNUM[52..]),
        "upper" => ALNUM[26..].to_owned(),
        "lower" => ALNUM[26..].to_lowercase(),
        "alnum" => ALNUM.to_owned(),
        "word" | "any" => format!("{ALNUM}_-"),
        "base64" => format!("{ALNUM}+/"),
        "graphic" => format!("{ALNUM}!@#$%^&*"),
        "uuid" => return [8, 4, 4, 4, 12].map(|part| generate("hex", part, random)).join("-"),
        _ => panic!("unknown alphabet {alphabet}"),
    };
    (0..length).map(|_| char::from(random.choice(characters.bytes()).unwrap())).collect()
}
