//! Why a request to connect was refused. netcode drops one in silence, so its token is opened again here.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};

use super::{PROTOCOL_ID, SecretKey};
use crate::ClientId;

/// The first byte of a request to connect, and the version of netcode that follows it.
const REQUEST: &[u8; 14] = b"\0NETCODE 1.02\0";
/// The length of the encrypted part of a token.
const SEALED_BYTES: usize = 1024;

/// Why a server did not take a client's token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenRefusal {
    /// The request is of another program, or of another version of netcode.
    WrongProtocol,
    /// The token's time was up, by the server's clock.
    Expired,
    /// The token was not issued with the server's key.
    WrongKey,
    /// The token is for this address, which is none of the server's.
    WrongAddress(SocketAddr),
    /// The token's client is connected already, or the token has been used from another address.
    InUse(ClientId),
    /// The request is from a web page whose origin the server does not allow.
    WrongOrigin,
}

impl TokenRefusal {
    /// The cause in one word, as a label for metrics.
    pub fn name(self) -> &'static str {
        match self {
            Self::WrongProtocol => "wrong_protocol",
            Self::Expired => "expired_token",
            Self::WrongKey => "wrong_key",
            Self::WrongAddress(_) => "wrong_address",
            Self::InUse(_) => "token_in_use",
            Self::WrongOrigin => "wrong_origin",
        }
    }

    /// Whether a datagram is a request to connect.
    pub(super) fn is_request(datagram: &[u8]) -> bool {
        datagram.first() == REQUEST.first() && datagram.len() > SEALED_BYTES
    }

    /// Why netcode has refused a request at the Unix time `now`. With no `addresses`, a token may name any.
    pub(super) fn of(
        request: &[u8],
        key: &SecretKey,
        addresses: &[SocketAddr],
        now: Duration,
    ) -> Self {
        let Some(parts) = Request::read(request) else { return Self::WrongProtocol };
        if now.as_secs() >= parts.expiry {
            return Self::Expired;
        }

        let Some((client, named)) = parts.open(key) else { return Self::WrongKey };
        match named.first() {
            Some(&first)
                if !addresses.is_empty()
                    && !named.iter().any(|address| addresses.contains(address)) =>
            {
                Self::WrongAddress(first)
            }
            _ => Self::InUse(client),
        }
    }
}

impl fmt::Display for TokenRefusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongProtocol => {
                write!(f, "wrong protocol: the request is not from a Sinew client")
            }
            Self::Expired => write!(f, "expired token: its time was up, by this server's clock"),
            Self::WrongKey => write!(f, "wrong key: the token was not issued with this server's"),
            Self::WrongAddress(address) => write!(f, "wrong address: the token is for {address}"),
            Self::WrongOrigin => write!(
                f,
                "wrong origin: the request is from a page that this server does not allow"
            ),
            Self::InUse(client) => write!(
                f,
                "token in use: client {} is connected, or has used it from another address",
                client.0
            ),
        }
    }
}

/// The parts of a request, as netcode's standard lays them out.
struct Request<'a> {
    /// The version, the protocol and the expiry, which the encryption vouches for.
    header: &'a [u8],
    /// In seconds since 1970.
    expiry: u64,
    nonce: &'a [u8; 24],
    sealed: &'a [u8],
}

impl<'a> Request<'a> {
    fn read(datagram: &'a [u8]) -> Option<Self> {
        let rest = datagram.strip_prefix(REQUEST)?.strip_prefix(&PROTOCOL_ID.to_le_bytes())?;
        let (expiry, rest) = rest.split_first_chunk()?;
        let header = &datagram[1..datagram.len() - rest.len()];

        let (nonce, rest) = rest.split_first_chunk()?;
        Some(Self {
            header,
            expiry: u64::from_le_bytes(*expiry),
            nonce,
            sealed: rest.get(..SEALED_BYTES)?,
        })
    }

    /// The token's client and its servers' addresses, if the key opens it.
    fn open(&self, key: &SecretKey) -> Option<(ClientId, Vec<SocketAddr>)> {
        let cipher = XChaCha20Poly1305::new(&key.0.into());
        let plain = cipher
            .decrypt(self.nonce.into(), Payload { msg: self.sealed, aad: self.header })
            .ok()?;

        let (client, rest) = plain.split_first_chunk()?;
        let (_timeout, rest) = rest.split_first_chunk::<4>()?;
        let (count, mut rest) = rest.split_first_chunk()?;

        let addresses = (0..u32::from_le_bytes(*count)).map_while(|_| take_address(&mut rest));
        Some((ClientId(u64::from_le_bytes(*client)), addresses.collect()))
    }
}

/// Takes one address off the front of a token's list.
fn take_address(bytes: &mut &[u8]) -> Option<SocketAddr> {
    let (host, rest) = match bytes.split_first()? {
        (1, rest) => {
            rest.split_first_chunk::<4>().map(|(host, rest)| (IpAddr::from(*host), rest))?
        }
        (_, rest) => {
            rest.split_first_chunk::<16>().map(|(host, rest)| (IpAddr::from(*host), rest))?
        }
    };

    let (port, rest) = rest.split_first_chunk()?;
    *bytes = rest;
    Some(SocketAddr::new(host, u16::from_le_bytes(*port)))
}
