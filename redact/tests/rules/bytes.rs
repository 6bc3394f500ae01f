//! Bytes in any encoding, whole or as a stream.

use askback_redact::{Stream, find, find_in_bytes, is_mostly_text, mask_bytes, redact};
use fastrand::Rng;

use crate::{HARMLESS, SECRETS, case};

fn masked(bytes: &[u8]) -> Vec<u8> {
    mask_bytes(bytes, &find_in_bytes(bytes, find))
}

fn little(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn masking_changes_no_other_byte_in_any_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 9] = [
        |text| format!("\u{feff}{text}").into(),
        |text| [b"caf\xe9 \0\0\n", text.as_bytes(), b"\xe5\xaf"].concat(),
        little,
        |text| little(&format!("\u{feff}{text}")),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| little(text)[1..].into(),
        |text| [text.as_bytes(), &little(text)].concat(),
        |text| [&little(text), &b"odd\n\n"[..], text.as_bytes()].concat(),
        |text| text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
    ];
    let mut random = Rng::with_seed(3);
    for line in [
        "one😀\r⏎TOKEN=⟦ghp_«alnum 36»⟧\r⏎two⏎",
        "Привет, 上的⟦ghp_«alnum 36»⟧的⏎",
        "a⏎密码是⟦tulip«digit 4»⟧，password: ⟦«alnum 12»1⟧⏎",
    ] {
        for (index, encode) in encodings.iter().enumerate() {
            let case = case::expand(line, &mut random);
            let bytes = encode(&case.text);
            assert!(
                is_mostly_text(&bytes) && masked(&bytes) == encode(&case.masked),
                "{index} {line}"
            );
        }
    }
}

#[test]
fn compressed_data_is_no_text() {
    let mut bytes = vec![0; 1 << 20];
    Rng::with_seed(1).fill(&mut bytes);
    assert!(!is_mostly_text(&bytes));
}

fn streamed(text: &str, random: &mut Rng) -> String {
    let (mut stream, mut output, mut rest) = (Stream::new(&[]), Vec::new(), text.as_bytes());
    while !rest.is_empty() {
        let piece;
        (piece, rest) = rest.split_at(random.usize(1..200_000).min(rest.len()));
        output.extend(stream.push(piece));
    }
    output.extend(stream.finish());
    String::from_utf8(output).unwrap()
}

#[test]
fn a_stream_is_masked_as_its_whole_text_is() {
    let lines = Vec::from_iter(case::lines(SECRETS).chain(case::lines(HARMLESS)));
    // This one speaks for its whole document, however long.
    let lines = Vec::from_iter(lines.into_iter().filter(|line| !line.contains("kind: Secret")));
    let mut random = Rng::with_seed(4);
    let mut repeated = |lines: &[&str], gap: &str| {
        let mut text = String::new();
        while text.len() < 3 << 20 {
            text += &case::expand(lines[random.usize(..lines.len())], &mut random).text;
            text += gap;
        }
        text
    };
    for text in [
        repeated(&lines, "\n.\n"),
        format!("intro\nuser,password\n{}", repeated(&["ann,tulips", "bob,"], "\n")),
        repeated(&["密码是tulip«digit 4» and password=«alnum 12»1"], " "),
        format!("a token=ghp_{} b", repeated(&["«alnum 4000»"], "")),
    ] {
        assert!(streamed(&text, &mut Rng::with_seed(5)) == redact(&text, &[]), "{}", &text[..20]);
    }
}

#[test]
fn a_pause_gives_whole_lines_and_keeps_their_labels_in_mind() {
    let mut stream = Stream::new(&[]);
    let mut after = |text: &str| {
        String::from_utf8([stream.push(text.as_bytes()), stream.pause()].concat()).unwrap()
    };
    assert_eq!(after("user,password\nann,tul"), "user,password\n");
    assert_eq!(after("ips\n"), "ann,[REDACTED]\n");
    let key = case::expand("«base64 64»⏎", &mut Rng::with_seed(1)).text;
    let header = ["-----BEGIN ", "PRIVATE KEY-----\n"].concat();
    assert_eq!(after(&header), header);
    assert_eq!([after(&key), after(&key)], ["[REDACTED]\n"; 2]);
}
