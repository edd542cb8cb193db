//! The options of `sinew serve` for browsers.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use sinew_content::Bundle;
use sinew_core::{Diagnostic, Diagnostics};
use sinew_net::transport::Listener;
use sinew_net::udp::parse_address;
use sinew_net::web_server::{Certificate, Origin, WebOptions, WebServer};
use sinew_sim::Extensions;
use tracing::info;

use crate::cli::existing;

#[derive(clap::Args)]
#[group(id = "browsers")]
pub(super) struct Arguments {
    /// Take browsers too, on a port of this machine's loopback, or on an address such as 0.0.0.0:8080
    #[arg(long, num_args = 0..=1, default_missing_value = "8080", value_parser = parse_address, value_name = "ADDRESS")]
    web: Option<SocketAddr>,
    /// Serve the page in this folder to browsers, as `cargo web` builds one
    #[arg(long, requires = "web", value_name = "FOLDER")]
    page: Option<PathBuf>,
    /// Let the pages of another site join, as in https://game.example. It can be given several times
    #[arg(long, requires = "web", value_name = "ORIGIN")]
    origin: Vec<Origin>,
    /// A chain of certificates that browsers trust, in PEM form. With none, the server makes one for local use
    #[arg(long, requires_all = ["web", "private_key"], value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// The private key of that certificate, in PEM form
    #[arg(long, requires = "certificate", value_name = "FILE")]
    private_key: Option<PathBuf>,
}

impl Arguments {
    /// Whether browsers on other machines are let in.
    pub(super) fn is_public(&self) -> bool {
        self.web.is_some_and(|address| !address.ip().is_loopback())
    }

    /// The bundle that browsers are given, if they are taken.
    pub(super) fn bundle(
        &self,
        pack: &Path,
        extensions: &Extensions,
    ) -> Result<Option<Vec<u8>>, Diagnostics> {
        self.web.map(|_| Ok(Bundle::of(pack, extensions)?.to_bytes()?)).transpose()
    }

    /// Gives `listener` the transports for browsers, if they are taken. Returns their URL.
    pub(super) fn listen(
        &self,
        bundle: Option<Vec<u8>>,
        listener: &mut Listener,
    ) -> Result<Option<String>, Diagnostic> {
        let Some(address) = self.web else { return Ok(None) };
        if let Some(folder) =
            self.page.as_ref().filter(|folder| !folder.join("index.html").is_file())
        {
            let problem = Diagnostic::error(folder.display(), "this folder has no index.html");
            return Err(problem.with_help("`cargo web` builds the sandbox's page in target/web"));
        }

        let mut options = WebOptions::default();
        options.origins.clone_from(&self.origin);
        options.page.clone_from(&self.page);
        options.bundle = bundle;
        if let Some((chain, key)) = self.certificate.as_ref().zip(self.private_key.as_ref()) {
            options.certificate = Some(Certificate::read(existing(chain)?, existing(key)?)?);
        }

        let server = WebServer::bind(address, options).map_err(|error| {
            let problem = Diagnostic::error(address, format!("cannot listen here: {error}"));
            problem.with_help(
                "--web needs a port that is free for both TCP and UDP, and is not that of --listen",
            )
        })?;
        let url = server.url().to_owned();
        server.attach(listener);

        match self.page {
            Some(_) => info!("browsers play alone at {url}/ and join at {url}/?join"),
            None => info!("browsers connect to {url}"),
        }
        Ok(Some(url))
    }
}
