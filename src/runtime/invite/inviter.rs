//! A host's side of an invite.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use iroh::{
    Endpoint, EndpointId, RelayMode,
    endpoint::{Connection, Incoming},
};
use tokio::{sync::Semaphore, time::timeout};

use super::{
    Failure, Invite, InviteStatus,
    endpoint::{self, ADMITTED, ALPN, PATIENCE, REFUSED},
    text::Secret,
};
use crate::{
    net::{self, Route},
    runtime::lock,
};

/// Those who are connected, with those who have yet to give the secret.
const MAX_CONNECTIONS: usize = 300;

#[derive(Default)]
struct Door {
    /// With none, the invite has been revoked.
    secret: Option<Secret>,
    /// Once it has answered, or has failed to.
    relay: Option<Result<String, Failure>>,
    /// Each guest's number. One who has been let in may come back after a lost connection, whatever the secret.
    numbers: BTreeMap<EndpointId, u32>,
    connections: BTreeMap<u32, Connection>,
}

type Deliver = dyn Fn(Route, Vec<u8>) + Send + Sync;

/// Dropping it ends the invite. Its key is new each time, so no invite outlasts its game.
pub struct Inviter {
    endpoint: Endpoint,
    door: Arc<Mutex<Door>>,
}

impl Inviter {
    /// `deliver` is given each datagram of a guest's, on another thread.
    pub fn start(
        relay: Option<&str>,
        deliver: impl Fn(Route, Vec<u8>) + Send + Sync + 'static,
    ) -> Result<Self, Failure> {
        let relays = match relay {
            Some(url) => RelayMode::custom([endpoint::parse_relay(url)?]),
            None => RelayMode::Default,
        };
        let runtime = endpoint::runtime()?;
        let endpoint = runtime.block_on(endpoint::bind(relays))?;
        endpoint.set_alpns(vec![ALPN.to_vec()]);
        let inviter = Self {
            endpoint: endpoint.clone(),
            door: Arc::default(),
        };
        inviter.renew();
        let door = inviter.door.clone();
        let relay = relay.unwrap_or("relay.n0.iroh.link").to_owned();
        runtime.spawn(async move {
            _ = timeout(PATIENCE, endpoint.online()).await;
            let home = endpoint::home_relay(&endpoint).map(|url| url.to_string());
            lock(&door).relay = Some(home.ok_or(Failure::RelaySilent(relay)));
            accept_guests(endpoint, door, Arc::new(deliver)).await;
        });
        Ok(inviter)
    }

    pub fn status(&self) -> InviteStatus {
        let door = lock(&self.door);
        match (&door.relay, door.secret) {
            (_, None) => InviteStatus::None,
            (None, _) => InviteStatus::Opening,
            (Some(Err(failure)), _) => InviteStatus::Failed(failure.clone()),
            (Some(Ok(relay)), Some(secret)) => InviteStatus::Open(Invite {
                host: *self.endpoint.id().as_bytes(),
                secret,
                relay: relay.clone(),
            }),
        }
    }

    /// Makes a new invite, in place of any before.
    pub fn renew(&self) {
        lock(&self.door).secret = Some(rand::random());
    }

    /// Those who have joined stay.
    pub fn revoke(&self) {
        let door = &mut *lock(&self.door);
        door.secret = None;
        door.numbers
            .retain(|_, number| door.connections.contains_key(number));
    }

    /// A datagram that cannot be sent is one more that is lost.
    pub fn send(&self, guest: u32, bytes: Vec<u8>) {
        if let Some(connection) = lock(&self.door).connections.get(&guest) {
            _ = connection.send_datagram(bytes.into());
        }
    }
}

impl Drop for Inviter {
    fn drop(&mut self) {
        endpoint::close(&self.endpoint);
    }
}

async fn accept_guests(endpoint: Endpoint, door: Arc<Mutex<Door>>, deliver: Arc<Deliver>) {
    let room = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Some(incoming) = endpoint.accept().await {
        let Ok(place) = room.clone().try_acquire_owned() else {
            incoming.refuse();
            continue;
        };
        let (door, deliver) = (door.clone(), deliver.clone());
        tokio::spawn(async move {
            if let Ok(Some((guest, connection))) = timeout(PATIENCE, admit(incoming, &door)).await {
                carry(guest, &connection, &*deliver).await;
                lock(&door)
                    .connections
                    .retain(|_, other| other.stable_id() != connection.stable_id());
            }
            drop(place);
        });
    }
}

/// Checks a guest's secret, and answers.
async fn admit(incoming: Incoming, door: &Mutex<Door>) -> Option<(u32, Connection)> {
    let connection = incoming.accept().ok()?.await.ok()?;
    let (mut answer, mut request) = connection.accept_bi().await.ok()?;
    let mut secret = Secret::default();
    request.read_exact(&mut secret).await.ok()?;
    let guest = lock(door).let_in(&connection, secret);
    answer
        .write_all(&[if guest.is_some() { ADMITTED } else { REFUSED }])
        .await
        .ok()?;
    if guest.is_none() {
        // The guest closes it once they have read why.
        connection.closed().await;
    }
    Some((guest?, connection))
}

impl Door {
    fn let_in(&mut self, connection: &Connection, secret: Secret) -> Option<u32> {
        let peer = connection.remote_id();
        // blake3 compares in constant time.
        let has_secret = self
            .secret
            .is_some_and(|own| blake3::hash(&own) == blake3::hash(&secret));
        if !has_secret && !self.numbers.contains_key(&peer) {
            return None;
        }
        let guest = *self.numbers.entry(peer).or_insert_with(rand::random);
        self.connections.insert(guest, connection.clone());
        Some(guest)
    }
}

async fn carry(guest: u32, connection: &Connection, deliver: &Deliver) {
    let mut remote = None;
    while let Ok(datagram) = connection.read_datagram().await {
        remote = endpoint::direct_address(connection).or(remote);
        // A handshake must come by one route throughout. A connection follows its guest to another.
        let remote = remote.filter(|_| net::connection_id(&datagram).is_some());
        deliver(Route::Invite { guest, remote }, datagram.to_vec());
    }
}
