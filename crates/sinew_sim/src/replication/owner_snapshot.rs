//! What one client gets bit for bit: the props, the flags and its own pawn.

use sinew_core::{Tick, Time};

use crate::content::Content;
use crate::pawn::Pawn;
use crate::replication::bytes::{append_bytes, read_checked};
use crate::world::World;
use crate::world::prop::PropState;

/// Writes the part of a world that one client owns. The server and the client both use it, and compare the bytes.
///
/// The bytes are those of a [`World`] with that client's pawn alone, and no secrets.
#[derive(Default)]
pub struct OwnerSnapshot {
    /// A world with no pawns, to copy the shared state into.
    world: Option<World>,
    /// A pawn to copy the owner's into, when it has secrets to take out.
    pawn: Option<Pawn>,
}

/// Turns a running prop's clock into how far it is behind the world's, which does not change; and back.
fn flip_prop_clocks(props: &mut [PropState], content: &Content, tick: Tick) {
    let now = content.tick_rate().tick_length().units() * u64::from(tick.0);
    for prop in props.iter_mut().filter(|prop| prop.running) {
        prop.clock = Time::from_units(now.wrapping_sub(prop.clock.units()));
    }
}

impl OwnerSnapshot {
    /// Adds the snapshot for `pawn`'s owner to `bytes`. Returns where in them the list of pawns starts.
    pub fn write(
        &mut self,
        content: &Content,
        world: &World,
        pawn: Option<&Pawn>,
        bytes: &mut Vec<u8>,
    ) -> usize {
        let net = content.net();
        let shared = self.world.get_or_insert_with(|| World::new(content, None, 0));
        shared.copy_shared_state(world);
        // The next id would tell of pawns that are hidden, and would differ on the client.
        shared.next_pawn = u32::MAX;
        shared.flags.retain(|flag| !net.is_server_tag(flag.tag));
        flip_prop_clocks(&mut shared.props, content, world.tick);

        // The last byte is the length of the empty list of pawns. The owner's list takes its place, uncopied.
        append_bytes(shared, bytes);
        bytes.pop();

        let start = bytes.len();
        let pawn = match pawn {
            Some(pawn) if net.keeps_from_owner() => {
                let copy = self.pawn.get_or_insert_with(|| pawn.clone());
                copy.clone_from(pawn);
                copy.actor.conceal(
                    &content.abilities,
                    |attribute| net.server_attributes.contains(&attribute),
                    |tag| net.is_server_tag(tag),
                    |effect| net.server_effects.contains(&effect),
                );
                Some(&*copy)
            }
            pawn => pawn,
        };

        append_bytes(&pawn.as_slice(), bytes);
        start
    }

    /// Reads a snapshot as a world of one pawn or none.
    ///
    /// # Errors
    /// If it is not a state that `content` can run.
    pub fn read(content: &Content, bytes: &[u8]) -> Result<World, String> {
        let mut world: World = read_checked(content, bytes)?;
        flip_prop_clocks(&mut world.props, content, world.tick);
        world.check(content)?;
        let in_order = world.props.is_sorted_by(|a, b| a.prop < b.prop);
        if world.pawns.len() > 1 || !in_order {
            return Err("this is no owner's snapshot".into());
        }
        Ok(world)
    }
}
