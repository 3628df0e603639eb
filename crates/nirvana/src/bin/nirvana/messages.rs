//! What the command says on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

pub fn error(text: impl Display) {
    labelled("error", 31, text);
}

pub fn warning(text: impl Display) {
    labelled("warning", 33, text);
}

/// Writes in one piece, so that threads do not mix their lines. A closed stream is no error.
pub fn say(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Whether standard error is a terminal that understands escape sequences.
pub fn is_terminal() -> bool {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Returns to the start of the line and clears it of any progress bar.
pub const CLEAR_LINE: &str = "\r\x1b[K";

fn labelled(label: &str, colour: u8, text: impl Display) {
    let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    say(&match (is_terminal(), wants_colour) {
        (true, true) => format!("{CLEAR_LINE}\x1b[1;{colour}m{label}:\x1b[0m {text:#}\n"),
        (true, false) => format!("{CLEAR_LINE}{label}: {text:#}\n"),
        (false, _) => format!("{label}: {text:#}\n"),
    });
}
