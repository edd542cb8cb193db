//! From cues and events to requests for feedback, and where each is played.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sinew::combat::WeaponId;
use sinew::content::presentation::{FeedbackDef, Occasion};
use sinew::core::{Key, Tag};
use sinew::prelude::{AbilityEvent, EventKind, WorldEvent};

use crate::{CueEvent, CuePhase, Look, PawnEvent, Sinew, ToBevy};

/// The seconds after which a looping cue's feedback is played again.
const LOOP_INTERVAL: f32 = 0.25;
/// A landing that is slower than this has no feedback, in metres a second.
const SOFT_LANDING: f32 = 3.0;
/// The share of the way from a pawn's feet to its eyes at which its chest is.
const CHEST: f32 = 0.8;

#[derive(Clone, Copy)]
enum Cause {
    Cue(Tag),
    On(Occasion, Option<WeaponId>),
}

/// Where on or from its holder a request is played.
#[derive(Clone, Copy)]
enum Anchor {
    Chest,
    Feet,
    /// The muzzle, with where a ray from it ends.
    Muzzle(Option<Vec3>),
    Point(Vec3),
}

/// Feedback that is to be played on this frame.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub holder: Entity,
    cause: Cause,
    anchor: Anchor,
}

impl Request {
    pub(super) fn feedback<'a>(&self, sinew: &'a Sinew) -> Option<&'a FeedbackDef> {
        match self.cause {
            Cause::Cue(tag) => sinew.presentation().feedback_for(tag),
            Cause::On(occasion, weapon) => {
                let weapon = weapon.and_then(|id| Some((id, sinew.content().weapons().get(id)?)));
                sinew.presentation().feedback_on(occasion, weapon)
            }
        }
    }
}

#[derive(Resource, Default)]
pub(super) struct Pending {
    pub requests: Vec<Request>,
    /// Each looping cue, with the seconds until it is played again.
    loops: Vec<(Key, Request, f32)>,
}

pub(super) fn note_cue(cue: On<CueEvent>, sinew: Res<Sinew>, mut pending: ResMut<Pending>) {
    if cue.phase == CuePhase::Stop {
        let is_gone = cue.entity == Entity::PLACEHOLDER;
        return pending.loops.retain(|(id, request, _)| {
            *id != cue.id || !(is_gone || request.holder == cue.entity)
        });
    }

    let Some(tag) = sinew.names().tags().find(&cue.name) else { return };
    let anchor = cue.at.map_or(Anchor::Chest, Anchor::Point);
    let request = Request { holder: cue.entity, cause: Cause::Cue(tag), anchor };

    match cue.phase {
        CuePhase::Play => pending.requests.push(request),
        CuePhase::Start => pending.loops.push((cue.id, request, 0.0)),
        _ => {}
    }
}

pub(super) fn repeat_loops(
    mut pending: ResMut<Pending>,
    sinew: Res<Sinew>,
    time: Res<Time<Virtual>>,
) {
    let Pending { requests, loops } = &mut *pending;

    for (_, request, wait) in loops.iter_mut().filter(|_| sinew.is_running()) {
        *wait -= time.delta_secs();
        if *wait <= 0.0 {
            *wait = LOOP_INTERVAL;
            requests.push(*request);
        }
    }
}

pub(super) fn note_event(event: On<PawnEvent>, sinew: Res<Sinew>, mut pending: ResMut<Pending>) {
    let mut request = |holder, occasion, weapon, anchor| {
        pending.requests.push(Request { holder, cause: Cause::On(occasion, weapon), anchor });
    };
    let pawn = event.entity;
    let def = |weapon| sinew.content().weapons().get(weapon);

    let event = match event.kind {
        EventKind::World(event) => event,
        EventKind::Ability(AbilityEvent::Died { .. }) => {
            return request(pawn, Occasion::Died, None, Anchor::Chest);
        }
        _ => return,
    };

    match event {
        WorldEvent::Fired { weapon, from, to, .. } => {
            let ray = def(weapon).filter(|def| def.speed == 0.0);
            request(pawn, Occasion::Fired, Some(weapon), Anchor::Muzzle(ray.map(|_| to.to_bevy())));
            if ray.is_some_and(|def| from.distance(to) < def.range - 0.5) {
                request(pawn, Occasion::Impact, Some(weapon), Anchor::Point(to.to_bevy()));
            }
        }
        WorldEvent::Impact { weapon, at, .. } => {
            let is_blast = def(weapon).is_some_and(|def| def.blast > 0.0);
            let occasion = if is_blast { Occasion::Blast } else { Occasion::Impact };
            request(pawn, occasion, Some(weapon), Anchor::Point(at.to_bevy()));
        }
        WorldEvent::Hit { source, weapon, .. } => {
            request(pawn, Occasion::Hit, Some(weapon), Anchor::Chest);
            if let Some(source) = sinew.entity(source).filter(|source| *source != pawn) {
                request(source, Occasion::HitDealt, Some(weapon), Anchor::Chest);
            }
        }
        WorldEvent::HitDenied { weapon, .. } => {
            request(pawn, Occasion::HitDenied, Some(weapon), Anchor::Chest)
        }
        WorldEvent::Swung { weapon, .. } => {
            request(pawn, Occasion::Swung, Some(weapon), Anchor::Chest)
        }
        WorldEvent::Reloaded { weapon, .. } => {
            request(pawn, Occasion::Reloaded, Some(weapon), Anchor::Chest)
        }
        WorldEvent::Drawn { weapon, .. } => {
            request(pawn, Occasion::Drawn, Some(weapon), Anchor::Chest)
        }
        WorldEvent::Jumped => request(pawn, Occasion::Jumped, None, Anchor::Feet),
        WorldEvent::Landed { speed, .. } if speed > SOFT_LANDING => {
            request(pawn, Occasion::Landed, None, Anchor::Feet)
        }
        WorldEvent::ItemGained { .. } => request(pawn, Occasion::ItemGained, None, Anchor::Chest),
        WorldEvent::Interacted { .. } => request(pawn, Occasion::Interacted, None, Anchor::Chest),
        _ => {}
    }
}

/// Where a request is played.
pub(super) struct Site {
    pub at: Vec3,
    /// The way that its particles go.
    pub toward: Vec3,
    /// The ends of its tracer.
    pub line: Option<[Vec3; 2]>,
}

#[derive(SystemParam)]
pub(super) struct Sites<'w, 's> {
    holders: Query<'w, 's, (&'static Transform, Option<&'static Look>)>,
    #[cfg(feature = "animation")]
    animated: Query<'w, 's, &'static crate::Animated>,
}

impl Sites<'_, '_> {
    /// The muzzle of a pawn's weapon, or a place just before its chest if it has no body that is posed.
    fn muzzle(&self, pawn: Entity) -> Option<Vec3> {
        #[cfg(feature = "animation")]
        if let Some(animator) = self.animated.get(pawn).ok().and_then(crate::Animated::animator)
            && let Some(muzzle) = animator.muzzle()
        {
            return Some(muzzle.translation.to_bevy());
        }

        let (_, look) = self.holders.get(pawn).ok()?;
        Some(look?.camera(Vec3::new(0.15, -0.15, -0.5)).translation)
    }

    /// Where a request is played. There is no place for one whose holder has none, unless it has a point.
    pub(super) fn of(&self, request: &Request) -> Option<Site> {
        let holder = self.holders.get(request.holder).ok();
        let upward = |at: Vec3| Site { at, toward: Vec3::Y, line: None };

        Some(match request.anchor {
            Anchor::Point(at) => {
                Site { line: self.muzzle(request.holder).map(|from| [from, at]), ..upward(at) }
            }
            Anchor::Feet => upward(holder?.0.translation),
            Anchor::Chest => {
                let (place, look) = holder?;
                upward(
                    look.map_or(place.translation, |look| place.translation.lerp(look.eyes, CHEST)),
                )
            }
            Anchor::Muzzle(end) => {
                let at = self.muzzle(request.holder)?;
                Site {
                    at,
                    toward: holder?.1?.rotation * Vec3::NEG_Z,
                    line: end.map(|end| [at, end]),
                }
            }
        })
    }
}
