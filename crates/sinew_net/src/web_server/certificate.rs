//! Certificates: one that the operator has, or one that the server makes.

use std::io;
use std::path::Path;
use std::sync::Arc;

use sinew_core::{Diagnostic, file};
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{self, ServerConfig};
use wtransport::Identity;

/// A chain of certificates with its private key.
pub struct Certificate(ServerConfig);

impl Certificate {
    /// Reads two PEM files, as a certificate authority issues them.
    ///
    /// # Errors
    /// If a file cannot be read or holds no such thing, or the key is not the certificate's.
    pub fn read(chain_file: &Path, key_file: &Path) -> Result<Self, Diagnostic> {
        let chain_text = file::read_text(chain_file)?;
        let chain: Result<Vec<_>, _> =
            CertificateDer::pem_slice_iter(chain_text.as_bytes()).collect();
        let chain = chain.ok().filter(|chain| !chain.is_empty()).ok_or_else(|| {
            Diagnostic::error(chain_file.display(), "this file holds no certificate in PEM form")
        })?;

        let key_text = file::read_text(key_file)?;
        let key = PrivateKeyDer::from_pem_slice(key_text.as_bytes()).map_err(|_| {
            Diagnostic::error(
                key_file.display(),
                "this file holds no unencrypted private key in PEM form",
            )
        })?;

        Self::new(chain, key).map_err(|error| {
            let message =
                format!("this key cannot be used with `{}`: {error}", chain_file.display());
            Diagnostic::error(key_file.display(), message)
        })
    }

    fn new(
        chain: Vec<CertificateDer<'static>>,
        key: PrivateKeyDer<'static>,
    ) -> Result<Self, rustls::Error> {
        #[allow(
            deprecated,
            reason = "QUIC is built with ring, and the other provider takes minutes to build"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let builder = ServerConfig::builder_with_provider(provider)
            .with_protocol_versions(&[&rustls::version::TLS13])?;
        builder.with_no_client_auth().with_single_cert(chain, key).map(Self)
    }

    /// A new certificate that lasts 14 days, with its SHA-256 in hexadecimal. A browser takes such a one for
    /// WebTransport if it is given the hash.
    pub(super) fn self_signed() -> io::Result<(Self, String)> {
        let identity = Identity::self_signed(["localhost"]).map_err(io::Error::other)?;
        let leaf = &identity.certificate_chain().as_slice()[0];
        let key = PrivateKeyDer::Pkcs8(identity.private_key().secret_der().to_vec().into());

        let certificate =
            Self::new(vec![leaf.der().to_vec().into()], key).map_err(io::Error::other)?;
        Ok((certificate, hex::encode(leaf.hash().as_ref())))
    }

    /// The settings of TLS for one application protocol.
    pub(super) fn tls_for(&self, protocol: &[u8]) -> ServerConfig {
        let mut config = self.0.clone();
        config.alpn_protocols = vec![protocol.to_vec()];
        config
    }
}
