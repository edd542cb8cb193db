//! Which pages may reach the server. Without this check, any site that a developer visits could join the server on their machine.

use std::str::FromStr;

use url::{Host, Url};

/// The scheme, host and port of a web page, such as `https://game.example`. `*` stands for every page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin(Option<Url>);

impl FromStr for Origin {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim() == "*" {
            return Ok(Self(None));
        }

        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(|url| Self(Some(url)))
            .ok_or_else(|| format!("`{text}` is no origin, as https://game.example is"))
    }
}

/// The pages that a server allows.
pub(super) struct Origins {
    listed: Vec<Origin>,
    /// Whether the server has a certificate that browsers trust, which vouches for the name that they reach it by.
    is_https: bool,
}

impl Origins {
    pub(super) fn new(listed: Vec<Origin>, is_https: bool) -> Self {
        Self { listed, is_https }
    }

    /// Whether a request for `authority` is allowed. A request with no `origin` is not another site's.
    pub(super) fn allow(&self, origin: Option<&str>, authority: &str) -> bool {
        let scheme = if self.is_https { "https" } else { "http" };
        let Ok(own) = Url::parse(&format!("{scheme}://{authority}")) else { return false };

        let Some(origin) = origin else { return self.is_own_name(&own) };
        let Ok(page) = Url::parse(origin) else { return self.lists(|_| false) };

        let is_own_page = page.origin() == own.origin() && self.is_own_name(&own);
        let is_on_this_machine = is_loopback(&page) && is_loopback(&own);
        is_own_page || is_on_this_machine || self.lists(|listed| listed.origin() == page.origin())
    }

    /// Whether a host is known to be this server. Any site can point a name of its own at the server's address.
    fn is_own_name(&self, url: &Url) -> bool {
        self.is_https
            || url.domain().is_none()
            || is_loopback(url)
            || self.lists(|listed| listed.host() == url.host())
    }

    /// Whether `*` is listed, or an origin that passes a test.
    fn lists(&self, test: impl Fn(&Url) -> bool) -> bool {
        self.listed.iter().any(|origin| origin.0.as_ref().is_none_or(&test))
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_servers_own_page_and_listed_ones_are_allowed() {
        let origins = Origins::new(vec!["https://Game.example/play".parse().unwrap()], false);
        for (origin, authority, is_allowed) in [
            (Some("http://192.0.2.1:8080"), "192.0.2.1:8080", true),
            (Some("http://localhost:5173"), "127.0.0.1:8080", true),
            (Some("https://game.example"), "192.0.2.1:8080", true),
            (None, "192.0.2.1:8080", true),
            (None, "game.example", true),
            (Some("http://game.example"), "192.0.2.1:8080", false),
            (Some("https://game.example.evil.test"), "127.0.0.1:8080", false),
            (Some("http://localhost:5173"), "192.0.2.1:8080", false),
            (Some("http://192.0.2.1:9090"), "192.0.2.1:8080", false),
            (Some("null"), "127.0.0.1:8080", false),
            (Some("http://rebound.test:8080"), "rebound.test:8080", false),
            (None, "rebound.test:8080", false),
        ] {
            assert_eq!(origins.allow(origin, authority), is_allowed, "{origin:?} at {authority}");
        }
    }
}
