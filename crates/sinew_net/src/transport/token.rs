//! Keys, and the tokens that let one client in.

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;
use std::time::Duration;

use renetcode::{ConnectToken, NETCODE_KEY_BYTES, generate_random_bytes};

use super::{PROTOCOL_ID, unix_time};
use crate::ClientId;

/// netcode never ends a connection for silence; `[net]` has the time-out.
const NO_TIMEOUT: i32 = -1;

/// Reads hexadecimal digits. Line breaks and spaces are passed over.
fn unhex(text: &str) -> Option<Vec<u8>> {
    hex::decode(text.split_whitespace().collect::<String>()).ok()
}

/// The key that a server shares with whatever issues its tokens, and with no client. It prints as 64 hexadecimal digits.
#[derive(Clone, PartialEq, Eq)]
pub struct SecretKey(pub(super) [u8; NETCODE_KEY_BYTES]);

impl SecretKey {
    /// The key of an open server, which everyone knows.
    pub(super) const OPEN: Self = Self([0; NETCODE_KEY_BYTES]);

    /// A new key, from the operating system's random numbers.
    pub fn random() -> Self {
        Self(generate_random_bytes())
    }
}

impl FromStr for SecretKey {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bytes = unhex(text).and_then(|bytes| bytes.try_into().ok());
        bytes
            .map(Self)
            .ok_or_else(|| "a key is 64 hexadecimal digits, as `sinew key` prints".into())
    }
}

impl fmt::Display for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SecretKey(..)")
    }
}

/// A netcode connect token: it lets one client into one server, once. It prints as hexadecimal digits.
///
/// It holds the keys of the connection, so hand it to its client over HTTPS.
#[derive(Clone)]
pub struct Token(pub(super) ConnectToken);

impl Token {
    /// A token for the server at `address` that has `key`. It must be used within `life`.
    pub fn issue(key: &SecretKey, address: SocketAddr, client: ClientId, life: Duration) -> Self {
        let life = life.as_secs().clamp(1, u32::MAX.into());
        let addresses = vec![address];
        let token = ConnectToken::generate(
            unix_time(),
            PROTOCOL_ID,
            life,
            client.0,
            NO_TIMEOUT,
            addresses,
            None,
            &key.0,
        );

        Self(token.expect("it has one address"))
    }

    /// A token for an [open](super::Access::Open) server, where anyone can claim any id.
    pub fn open(address: SocketAddr, client: ClientId) -> Self {
        // It lasts a day, since the two clocks may differ.
        Self::issue(&SecretKey::OPEN, address, client, Duration::from_secs(86_400))
    }

    /// A token for an open server, with a random id.
    pub fn anonymous(address: SocketAddr) -> Self {
        Self::open(address, ClientId(u32::from_le_bytes(generate_random_bytes()).into()))
    }

    /// The client that the token is for.
    pub fn client(&self) -> ClientId {
        ClientId(self.0.client_id)
    }

    /// The address of the token's server.
    pub fn address(&self) -> SocketAddr {
        self.0.server_addresses[0].expect("a token has an address")
    }
}

impl FromStr for Token {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let token = unhex(text).and_then(|bytes| ConnectToken::read(&mut &bytes[..]).ok());
        let whole = |token: &ConnectToken| {
            token.server_addresses[0].is_some() && token.create_timestamp <= token.expire_timestamp
        };

        token
            .filter(whole)
            .map(Self)
            .ok_or_else(|| "this is not a token, as `sinew token` prints".into())
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = Vec::new();
        self.0.write(&mut bytes).map_err(|_| fmt::Error)?;
        f.write_str(&hex::encode(bytes))
    }
}
