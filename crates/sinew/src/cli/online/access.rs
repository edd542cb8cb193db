//! `sinew key` and `sinew token`.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::json;
use sinew_core::{Diagnostic, file};
use sinew_net::ClientId;
use sinew_net::udp::{SecretKey, Token, parse_address};

use crate::cli::{Answer, Reply, existing};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// Where the client reaches the server
    #[arg(value_parser = parse_address)]
    address: SocketAddr,
    /// A file with the server's key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The player's id. One who comes back with the same id has their pawn again
    #[arg(long, value_name = "NUMBER")]
    client: u64,
    /// The token must be used within this many seconds
    #[arg(long, default_value = "60", value_parser = super::seconds, value_name = "SECONDS")]
    life: Duration,
}

pub(super) fn read_key(path: &Path) -> Result<SecretKey, Diagnostic> {
    file::read_text(existing(path)?)?
        .parse()
        .map_err(|why: String| Diagnostic::error(path.display(), why))
}

pub(in crate::cli) fn key() -> Reply {
    let key = SecretKey::random().to_string();
    Reply::new(format!("{key}\n"), json!({ "key": key }))
}

pub(in crate::cli) fn token(arguments: &Arguments) -> Answer {
    let key = read_key(&arguments.key)?;
    let token = Token::issue(&key, arguments.address, ClientId(arguments.client), arguments.life)
        .to_string();
    Ok(Reply::new(format!("{token}\n"), json!({ "token": token })))
}
