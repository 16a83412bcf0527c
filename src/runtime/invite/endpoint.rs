//! What a host and a guest share: iroh's thread, and how an endpoint is set up.

use std::{net::IpAddr, sync::OnceLock, time::Duration};

use iroh::{
    Endpoint, RelayMode, RelayUrl, TransportAddr, Watcher,
    dns::DnsResolver,
    endpoint::{Connection, QuicTransportConfig, presets},
    tls::CaTlsConfig,
};
use rustls_pki_types::{CertificateDer, pem::PemObject};
use tokio::runtime::Handle;

use super::Failure;

pub(super) const ALPN: &[u8] = b"bicho-hunt/invite/1";
/// How long a relay and a host have to answer.
pub(super) const PATIENCE: Duration = Duration::from_secs(8);

/// A host's answer to a guest's secret.
pub(super) const ADMITTED: u8 = 1;
pub(super) const REFUSED: u8 = 0;

/// In bytes, so that an invite has one byte for its length.
const MAX_RELAY: usize = 200;
/// Names a file of certificates to trust for relays, beside the usual authorities.
const CERTIFICATES_VARIABLE: &str = "BICHO_RELAY_CA";
/// A relay is reached over TCP, where a longer queue would only be lag.
const SEND_BUFFER_BYTES: usize = 128 << 10;

pub(super) fn other(cause: impl std::fmt::Display) -> Failure {
    Failure::Other(format!("{cause:#}"))
}

/// iroh's thread, which starts at the first call.
pub(super) fn runtime() -> Result<&'static Handle, Failure> {
    static RUNTIME: OnceLock<Result<Handle, Failure>> = OnceLock::new();
    let start = || {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(other)?;
        let handle = runtime.handle().clone();
        let thread = std::thread::Builder::new().name("invites".into());
        thread
            .spawn(move || runtime.block_on(std::future::pending::<()>()))
            .map_err(other)?;
        Ok(handle)
    };
    RUNTIME.get_or_init(start).as_ref().map_err(Clone::clone)
}

pub(super) fn parse_relay(text: &str) -> Result<RelayUrl, Failure> {
    let is_fit = |url: &RelayUrl| {
        ["http", "https"].contains(&url.scheme()) && url.as_str().len() <= MAX_RELAY
    };
    let url = text.parse().ok().filter(is_fit);
    url.ok_or_else(|| {
        other(format!(
            "{text:?} is no relay's URL, such as https://relay.example.org"
        ))
    })
}

/// It talks to its relays and its peers alone: it is published nowhere, and asks no public name server.
pub(super) async fn bind(relays: RelayMode) -> Result<Endpoint, Failure> {
    let mut trusted = CaTlsConfig::embedded();
    if let Some(path) = std::env::var_os(CERTIFICATES_VARIABLE) {
        let read =
            CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        trusted = trusted.with_extra_roots(
            read.map_err(|error| other(format!("{CERTIFICATES_VARIABLE}: {error}")))?,
        );
    }
    let transport = QuicTransportConfig::builder().datagram_send_buffer_size(SEND_BUFFER_BYTES);
    Endpoint::builder(presets::Minimal)
        .relay_mode(relays)
        .dns_resolver(
            DnsResolver::builder()
                .with_system_defaults()
                .disable_fallback()
                .build(),
        )
        .ca_tls_config(trusted)
        .transport_config(transport.build())
        .bind()
        .await
        .map_err(other)
}

/// The relay that an endpoint is connected to.
pub(super) fn home_relay(endpoint: &Endpoint) -> Option<RelayUrl> {
    let relays = endpoint.home_relay_status().get();
    Some(
        relays
            .iter()
            .find(|relay| relay.is_connected())?
            .url()
            .clone(),
    )
}

/// The peer's address, while datagrams go straight to it.
pub(super) fn direct_address(connection: &Connection) -> Option<IpAddr> {
    match connection
        .paths()
        .iter()
        .find(|path| path.is_selected())?
        .remote_addr()
    {
        TransportAddr::Ip(address) => Some(address.ip().to_canonical()),
        _ => None,
    }
}

/// Gives the last datagrams a moment to leave, and tells the peers.
pub(super) fn close(endpoint: &Endpoint) {
    const LAST_DATAGRAMS: Duration = Duration::from_millis(30);
    const GOODBYE: Duration = Duration::from_millis(200);
    if let Ok(runtime) = runtime() {
        runtime.block_on(async {
            tokio::time::sleep(LAST_DATAGRAMS).await;
            _ = tokio::time::timeout(GOODBYE, endpoint.close()).await;
        });
    }
}
