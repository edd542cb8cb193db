//! Other players' projectiles. A client is sent each once, and then flies it itself, only to draw it.

use sinew_core::{Time, Vec3};

use super::bytes::{append_bytes, read_checked};
use super::events::coarse;
use crate::systems::flight_step;
use crate::{Content, Flight, HolderId, Object, ObjectKind, WorldView};

/// A projectile that hits nothing, as a client that did not fire it holds it.
#[derive(Clone, Debug)]
pub struct RemoteProjectile(pub(super) Object);

impl RemoteProjectile {
    /// Adds what other players may know of a projectile to `bytes`.
    pub fn write(projectile: &Object, bytes: &mut Vec<u8>) {
        let flight = projectile.flight.map(|flight| Flight {
            velocity: coarse(flight.velocity, 8),
            gravity: coarse(flight.gravity, 8),
            travelled: flight.travelled.floor(),
            view_delay: Time::ZERO,
            ..flight
        });

        let Object { id, kind, owner, team, at, .. } = *projectile;
        append_bytes(&(id, kind, owner, team, coarse(at, 8), flight), bytes);
    }

    /// Reads what [`RemoteProjectile::write`] wrote.
    ///
    /// # Errors
    /// If it is not a projectile of this content.
    pub fn read(content: &Content, bytes: &[u8]) -> Result<Self, String> {
        type Sent = (HolderId, ObjectKind, Option<HolderId>, Option<u8>, Vec3, Option<Flight>);
        let (id, kind, owner, team, at, flight) = read_checked::<Sent>(content, bytes)?;

        let object = Object { id, kind, owner, team, at, flight, ..Object::blank() };
        if object.as_projectile().is_none() || !object.fits(content) {
            return Err("this is no projectile".into());
        }
        Ok(Self(object))
    }

    /// Flies for one tick. Returns false once the projectile is spent.
    pub(super) fn advance(&mut self, content: &Content, view: &WorldView) -> bool {
        let Some(step) = flight_step::advance(content, view, &self.0) else { return false };
        self.0.at = step.at;
        self.0.flight = Some(step.flight);
        !step.is_spent && self.0.fits(content)
    }
}
