//! What one client gets bit for bit: the props, the flags and its own pawn.

use sinew_core::{Tick, Time};

use crate::{Content, Flags, Pawn, World};

/// Writes a client's share of a world. The server and the client both use it, and compare the bytes.
#[derive(Default)]
pub struct Share {
    /// The pawn without its secrets.
    pawn: Option<Pawn>,
    props: Vec<crate::level::PropState>,
    flags: Flags,
}

/// Turns a running prop's clock into how far it is behind the world's, which does not change; and back.
fn flip(props: &mut [crate::level::PropState], content: &Content, tick: Tick) {
    let now = content.tick_rate().tick_length().units() * u64::from(tick.0);
    for prop in props.iter_mut().filter(|prop| prop.running) {
        prop.clock = Time::from_units(now.wrapping_sub(prop.clock.units()));
    }
}

impl Share {
    /// Adds the share of `pawn`'s owner to `bytes`. Returns where in them the pawn starts.
    pub fn write(
        &mut self,
        content: &Content,
        world: &World,
        pawn: Option<&Pawn>,
        bytes: &mut Vec<u8>,
    ) -> usize {
        let net = content.net();
        self.props.clone_from(&world.props);
        flip(&mut self.props, content, world.tick);
        self.flags.clone_from(&world.flags);
        self.flags.retain(|flag| !net.is_server_tag(flag.tag));

        // The fields of a `World`, in order.
        let level = (world.tick, world.seed, world.level, world.unix_time, u32::MAX);
        super::append(&(level, &self.props, &self.flags), bytes);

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

        super::append(&pawn.as_slice(), bytes);
        start
    }

    /// Reads a share as a world of one pawn or none.
    ///
    /// # Errors
    /// If it is not a state that `content` can run.
    pub fn read(content: &Content, bytes: &[u8]) -> Result<World, String> {
        let mut world: World = super::read(content, bytes)?;
        flip(&mut world.props, content, world.tick);
        world.check(content)?;
        let in_order = world.props.is_sorted_by(|a, b| a.prop < b.prop);
        (world.pawns.len() <= 1 && in_order).then_some(world).ok_or("this is no share".into())
    }
}
