//! Telling the match and the teams who has joined and left.

use crate::{EventKind, Holder, System, SystemContext, WorldEvent};

/// Sends the gameplay events `joined` and `left` of `[match]`.
pub(super) struct Roster;

impl System for Roster {
    fn run(&self, tick: &mut SystemContext<'_>) {
        let Some(rules) = tick.content.match_rules() else { return };

        for event in tick.events {
            let (tag, player, team) = match (event.pawn, event.kind) {
                (Some(player), EventKind::World(WorldEvent::PlayerJoined { team, .. })) => {
                    (rules.events.joined, player, Some(team))
                }
                (_, EventKind::World(WorldEvent::PlayerLeft { player, team, .. })) => {
                    (rules.events.left, player, team)
                }
                _ => continue,
            };
            let Some(tag) = tag else { continue };

            let listeners =
                [Some(player), team.map(|team| Holder::Team(team).id()), Some(Holder::Match.id())];
            for listener in listeners.into_iter().flatten() {
                tick.commands.send_event(listener, tag, Some(player), 0.0);
            }
        }
    }
}
