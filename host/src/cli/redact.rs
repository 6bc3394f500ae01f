//! `askback redact`: a text with its secrets masked, as it comes.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use anyhow::Context;
use askback_redact::Stream;
use encoding_rs_io::DecodeReaderBytes;

use crate::input;
use crate::settings::Settings;

/// How long a line waits for the lines after it, which may show it to be a secret.
const PATIENCE: Duration = Duration::from_millis(100);
const PIECE_BYTES: usize = 256 << 10;

#[derive(clap::Args)]
pub struct Args {
    /// The text; standard input if there is none
    file: Option<PathBuf>,
}

pub fn run(args: Args, settings: &Settings) -> anyhow::Result<ExitCode> {
    let (name, input) = input::open(args.file.as_deref())?;
    let (pieces, known) = (read_aside(input), settings.model.known_secrets());
    let (mut stream, mut stdout) = (Stream::new(&known), io::stdout().lock());
    let mut due = None::<Instant>;
    loop {
        let piece = match due {
            Some(due) => pieces.recv_timeout(due - Instant::now()),
            None => pieces.recv().map_err(RecvTimeoutError::from),
        };
        let is_over = matches!(piece, Err(RecvTimeoutError::Disconnected));
        let masked = match piece {
            Ok(piece) => {
                let masked = stream.push(&piece.with_context(|| format!("cannot read {name}"))?);
                if due.is_none() || !masked.is_empty() {
                    due = Some(Instant::now() + PATIENCE);
                }
                masked
            }
            Err(RecvTimeoutError::Timeout) => {
                due = None;
                stream.pause()
            }
            Err(RecvTimeoutError::Disconnected) => stream.finish(),
        };
        match stdout.write_all(&masked).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error.into()),
            Ok(()) if !is_over => {}
            _ => return Ok(ExitCode::SUCCESS),
        }
    }
}

/// Reads on a thread of its own, so that a pause in the input can be noticed.
fn read_aside(input: Box<dyn Read + Send>) -> Receiver<io::Result<Vec<u8>>> {
    let (sender, pieces) = sync_channel(4);
    let read = move |send: &dyn Fn(Vec<u8>)| {
        let mut input = BufReader::new(input);
        let is_marked = matches!(input.fill_buf()?, [0xfe, 0xff, ..] | [0xff, 0xfe, ..]);
        let mut input: Box<dyn Read> =
            if is_marked { Box::new(DecodeReaderBytes::new(input)) } else { Box::new(input) };
        let mut piece = vec![0; PIECE_BYTES];
        loop {
            match input.read(&mut piece)? {
                0 => return Ok(()),
                length => send(piece[..length].to_vec()),
            }
        }
    };
    std::thread::spawn(move || {
        if let Err(error) = read(&|piece| _ = sender.send(Ok(piece))) {
            _ = sender.send(Err(error));
        }
    });
    pieces
}
