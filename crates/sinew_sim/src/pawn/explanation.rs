//! Why a bot is doing what it does, in words.

use sinew_core::{PawnId, Time};
use sinew_nav::{Progress, Travel};

use super::Pawn;
use crate::{Activity, Content, Order};

impl Pawn {
    /// Says what a living bot is doing and why, for a debugger. `name_of` names other pawns.
    pub fn explain(&self, content: &Content, name_of: impl Fn(PawnId) -> String) -> Option<String> {
        if !self.is_bot(content) || self.actor.is_dead() {
            return None;
        }

        let parts = [
            Some(self.explain_purpose(content)),
            self.explain_journey(),
            self.explain_contact(name_of),
        ];
        Some(parts.into_iter().flatten().collect::<Vec<_>>().join("; "))
    }

    fn explain_purpose(&self, content: &Content) -> String {
        let state = &self.bot_state;

        match (state.orders.first(), state.activity) {
            (Some(Order::Go(_) | Order::GoTo(_)), _) => "ordered to go".into(),
            (Some(Order::Attack(_)), _) => "ordered to attack".into(),
            (Some(Order::Hold), _) => "ordered to hold".into(),
            (Some(Order::Watch(..)), _) => "ordered to watch".into(),
            (None, Some(activity)) => explain_activity(content, activity),
            (None, None) if state.journey.is_none() => "nothing to do".into(),
            (None, None) if state.contact.is_some() && state.roaming.is_none() => "chasing".into(),
            (None, None) => "roaming".into(),
        }
    }

    fn explain_journey(&self) -> Option<String> {
        let navigator = &self.bot_state.navigator;
        let travel = navigator.path().first().map(|next| next.travel);

        match (self.bot_state.journey?.1, travel) {
            (Progress::Unreachable, _) => Some("no way leads to its goal".into()),
            (Progress::Riding, _) => Some("waits for a lift, or rides one".into()),
            (Progress::Moving, None) if navigator.request().is_some() => {
                Some("waits for a path".into())
            }
            (Progress::Moving, None | Some(Travel::Walk)) => Some("on its way".into()),
            (Progress::Moving, Some(travel)) => Some(format!("on its way ({})", travel.name())),
            _ => None,
        }
    }

    fn explain_contact(&self, name_of: impl Fn(PawnId) -> String) -> Option<String> {
        let state = &self.bot_state;
        let Some(enemy) = state.enemy else {
            let tenths = (state.contact?.suspicion * 10.0).ceil();
            return Some(format!("{}% suspicious", tenths * 10.0));
        };

        let hindrance = match state.reacts_in {
            Time::ZERO if state.holds_fire => ", but a friend is in the way",
            Time::ZERO => "",
            _ => ", but has not reacted yet",
        };
        Some(format!("sees {}{hindrance}", name_of(enemy)))
    }
}

fn explain_activity(content: &Content, activity: Activity) -> String {
    let name = content.names().of(activity.behavior);
    let def = &content.behaviors()[activity.behavior];
    let task = def.task_names.get(usize::from(activity.task)).map_or("done", String::as_str);

    if def.reason.is_empty() {
        format!("{name} ({task}), since nothing more urgent applies")
    } else {
        format!("{name} ({task}), since {}", def.reason)
    }
}
