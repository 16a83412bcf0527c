//! A guest's side of an invite.

use std::{
    sync::{Arc, Mutex, mpsc},
    time::Duration,
};

use iroh::{Endpoint, EndpointAddr, EndpointId, RelayMode, endpoint::Connection};
use tokio::time::timeout;

use super::{
    Failure, Invite,
    endpoint::{self, ADMITTED, ALPN, PATIENCE},
};
use crate::runtime::lock;

/// More datagrams than this, waiting to be read, are dropped.
const MAX_WAITING: usize = 4096;
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// A way to the host of an invite. If its connection is lost, it makes another.
pub struct Guest {
    endpoint: Endpoint,
    connection: Arc<Mutex<Connection>>,
    incoming: Mutex<mpsc::Receiver<Vec<u8>>>,
}

impl Guest {
    /// Waits until the host has let it in, for some seconds at most.
    pub fn dial(invite: &Invite) -> Result<Self, Failure> {
        let relay = endpoint::parse_relay(&invite.relay)?;
        let host = EndpointId::from_bytes(&invite.host).map_err(|_| Failure::Mistyped)?;
        let host = EndpointAddr::new(host).with_relay_url(relay.clone());
        let runtime = endpoint::runtime()?;
        let endpoint = runtime.block_on(endpoint::bind(RelayMode::custom([relay])))?;
        let knocked = runtime.block_on(knock(&endpoint, &host, invite));
        let connection = Arc::new(Mutex::new(
            knocked.inspect_err(|_| endpoint::close(&endpoint))?,
        ));
        let (sender, incoming) = mpsc::sync_channel(MAX_WAITING);
        let guest = Self {
            endpoint: endpoint.clone(),
            connection: connection.clone(),
            incoming: Mutex::new(incoming),
        };
        let invite = invite.clone();
        runtime.spawn(async move {
            while !endpoint.is_closed() {
                let current = lock(&connection).clone();
                while let Ok(datagram) = current.read_datagram().await {
                    _ = sender.try_send(datagram.to_vec());
                }
                tokio::time::sleep(RETRY_INTERVAL).await;
                if let Ok(new) = knock(&endpoint, &host, &invite).await {
                    *lock(&connection) = new;
                }
            }
        });
        Ok(guest)
    }

    /// A datagram that cannot be sent is one more that is lost.
    pub fn send(&self, bytes: Vec<u8>) {
        _ = lock(&self.connection).send_datagram(bytes.into());
    }

    pub fn receive(&self) -> Option<Vec<u8>> {
        lock(&self.incoming).try_recv().ok()
    }

    /// As against through the relay.
    pub fn is_direct(&self) -> bool {
        endpoint::direct_address(&lock(&self.connection)).is_some()
    }
}

impl Drop for Guest {
    fn drop(&mut self) {
        endpoint::close(&self.endpoint);
    }
}

/// Connects, and gives the secret.
async fn knock(
    endpoint: &Endpoint,
    host: &EndpointAddr,
    invite: &Invite,
) -> Result<Connection, Failure> {
    let exchange = async {
        let connection = endpoint.connect(host.clone(), ALPN).await.ok()?;
        let (mut request, mut answer) = connection.open_bi().await.ok()?;
        request.write_all(&invite.secret).await.ok()?;
        let mut verdict = [0];
        answer.read_exact(&mut verdict).await.ok()?;
        Some((connection, verdict))
    };
    match timeout(PATIENCE, exchange).await.ok().flatten() {
        Some((connection, [ADMITTED])) => Ok(connection),
        Some(_) => Err(Failure::Revoked),
        None if endpoint::home_relay(endpoint).is_some() => Err(Failure::HostGone),
        None => Err(Failure::RelaySilent(invite.relay.clone())),
    }
}
