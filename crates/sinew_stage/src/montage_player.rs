//! Which action clips a pawn plays.

use std::sync::Arc;

use sinew_ability::{AbilityEvent, AbilityId, EndReason};
use sinew_anim::{ActionClipId, Actions, AnimationLibrary, Facts, Pace, wrap};
use sinew_combat::WeaponId;
use sinew_core::data::to_value;
use sinew_core::{Names, PawnId};
use sinew_sim::{Event, EventKind, Pawn, Simulation, WorldEvent};

use crate::crossing::CrossingProgress;
use crate::pawn_facts::{PawnFacts, yaw_for};

/// A hit that waits for the frame, since a weapon's hit and its damage are two events.
#[derive(Clone, Default)]
struct PendingHit {
    damage: f32,
    source: Option<PawnId>,
    weapon: Option<WeaponId>,
    zone: String,
    reaction: String,
}

/// The latest answer of a chooser that is asked on every frame.
#[derive(Clone, Default)]
struct HeldChoice {
    result: String,
    action: Option<ActionClipId>,
}

/// Plays a pawn's action clips: those of its abilities, in step with them, and those that the choosers `movement`, `hold`,
/// `hit`, `fire`, `swing` and `reload` pick.
///
/// Give it each tick's events with [`MontagePlayer::handle_event`], and call [`MontagePlayer::update`] once a frame.
#[derive(Clone)]
pub struct MontagePlayer {
    library: Arc<AnimationLibrary>,
    pawn: PawnId,
    /// Each ability that has an action clip.
    abilities: Vec<(AbilityId, ActionClipId)>,
    pub(crate) actions: Actions,
    mode: HeldChoice,
    hold: HeldChoice,
    reload: HeldChoice,
    pending_hit: Option<PendingHit>,
    /// Choosers to ask once on this frame, each with its weapon.
    asked: Vec<(&'static str, WeaponId)>,
    chosen: Vec<String>,
    notifies: Vec<String>,
    scratch: String,
    /// The seconds since the pawn was last on the ground.
    airtime: f32,
    /// The metres that the pawn has gone in its present mode.
    mode_distance: f32,
    /// The pawn's pace and heading when it last moved on foot.
    last_on_foot: (Pace, Option<f32>),
    pub(crate) crossing_progress: Option<CrossingProgress>,
    pub(crate) teleported: bool,
    /// The yaw of the pawn's body, if that is known to differ from its aim.
    pub(crate) facing: Option<f32>,
}

/// The name that a pack gives a value, such as a hit zone.
fn word(value: &impl sinew_core::serde::Serialize, names: &Names) -> String {
    to_value(value, names)
        .ok()
        .and_then(|value| value.as_text().map(Into::into))
        .unwrap_or_default()
}

impl MontagePlayer {
    /// A montage player for `pawn`, with the clips and choosers of the given library.
    pub fn new(library: Arc<AnimationLibrary>, pawn: PawnId) -> Self {
        let clips = library.action_clips().iter();
        let abilities = clips
            .filter_map(|(id, def)| Some((library.names().find(def.ability.as_ref()?)?, id)))
            .collect();

        Self {
            library,
            pawn,
            abilities,
            actions: Actions::default(),
            mode: HeldChoice::default(),
            hold: HeldChoice::default(),
            reload: HeldChoice::default(),
            pending_hit: None,
            asked: Vec::new(),
            chosen: Vec::new(),
            notifies: Vec::new(),
            scratch: String::new(),
            airtime: 0.0,
            mode_distance: 0.0,
            last_on_foot: (Pace::default(), None),
            crossing_progress: None,
            teleported: false,
            facing: None,
        }
    }

    /// The action clips and choosers that are played from.
    pub fn library(&self) -> &Arc<AnimationLibrary> {
        &self.library
    }

    /// The pawn whose clips are played.
    pub fn pawn(&self) -> PawnId {
        self.pawn
    }

    /// The action clips that are playing.
    pub fn actions(&self) -> &Actions {
        &self.actions
    }

    /// The action clips that are playing, to start one of the game's own.
    pub fn actions_mut(&mut self) -> &mut Actions {
        &mut self.actions
    }

    /// The choosers' results that were new on the latest frame, whether any clip answered them or not.
    pub fn chosen(&self) -> &[String] {
        &self.chosen
    }

    /// The notifies that were passed on the latest frame.
    pub fn notifies(&self) -> &[String] {
        &self.notifies
    }

    /// Whether the pawn has a weapon up, and is not reloading it.
    pub(crate) fn holds_weapon(&self) -> bool {
        self.hold.action.is_some() && self.reload.action.is_none()
    }

    /// Whether the pawn should face its aim: with a weapon up, or in an ability's clip.
    pub(crate) fn is_aiming(&self) -> bool {
        let by_ability = |action| self.abilities.iter().any(|&(_, clip)| clip == action);
        self.hold.action.is_some()
            || self.actions.playing().iter().any(|playing| by_ability(playing.action))
    }

    /// Takes an event of the latest tick. Those of other pawns are passed over.
    pub fn handle_event(&mut self, simulation: &Simulation, event: &Event) {
        let content = simulation.content();
        if event.pawn != Some(self.pawn) {
            return;
        }

        let clips = self.abilities.iter();
        match event.kind {
            EventKind::Ability(AbilityEvent::Activated { ability, .. }) => {
                for &(_, clip) in clips.filter(|(played_by, _)| *played_by == ability) {
                    self.actions.start(clip);
                }
            }
            EventKind::Ability(AbilityEvent::Ended { ability, reason, .. }) => {
                let end =
                    if reason == EndReason::Finished { Actions::finish } else { Actions::stop };
                for &(_, clip) in clips.filter(|(played_by, _)| *played_by == ability) {
                    end(&mut self.actions, clip);
                }
            }
            EventKind::Ability(AbilityEvent::AttributeChanged {
                attribute,
                old,
                new,
                source,
                ..
            }) if new < old && content.abilities().attributes()[attribute].is_fatal() => {
                self.pending_hit.get_or_insert_with(|| PendingHit {
                    damage: old - new,
                    source,
                    ..PendingHit::default()
                });
            }
            EventKind::World(WorldEvent::Hit {
                source, weapon, damage, zone, reaction, ..
            }) => {
                let zone = word(&zone, content.names());
                let reaction = word(&reaction, content.names());
                self.pending_hit = Some(PendingHit {
                    damage,
                    source: Some(source),
                    weapon: Some(weapon),
                    zone,
                    reaction,
                });
            }
            EventKind::World(WorldEvent::Fired { weapon, .. }) => self.ask("fire", weapon),
            EventKind::World(WorldEvent::Swung { weapon, .. }) => self.ask("swing", weapon),
            EventKind::World(WorldEvent::Teleported | WorldEvent::Respawned) => {
                self.teleported = true
            }
            _ => {}
        }
    }

    fn ask(&mut self, chooser: &'static str, weapon: WeaponId) {
        self.asked.retain(|&(asked, _)| asked != chooser);
        self.asked.push((chooser, weapon));
    }

    /// Advances by a frame of `seconds`. `share` is how far the picture is from the tick before the latest to the latest.
    pub fn update(&mut self, simulation: &Simulation, seconds: f32, share: f32) {
        self.chosen.clear();
        self.notifies.clear();

        if let Some(pawn) = simulation.world().pawn(self.pawn) {
            let behind = simulation.content().tick_rate().tick_length().seconds() * (1.0 - share);
            let now = PawnFacts::of(simulation.content(), pawn);
            self.crossing_progress = CrossingProgress::of(
                simulation.content(),
                pawn,
                self.crossing_progress,
                seconds,
                behind,
            );
            self.ask_held_choosers(pawn, &now, seconds);
            self.ask_one_shot_choosers(simulation, pawn, &now);

            for &(ability, action) in &self.abilities {
                let Some(elapsed) = pawn.actor().elapsed(ability) else { continue };

                // Another player's copy has no clock, so its clip runs on frame time.
                let is_copy = pawn.actor().clock() == sinew_core::Time::ZERO;
                self.actions.hold(action, (!is_copy).then(|| elapsed.seconds() - behind));
            }
        }

        self.actions.update(self.library.action_clips(), seconds, |_, notify| {
            self.notifies.push(notify.name.clone())
        });
    }

    /// Asks the choosers whose clips last as long as their results do.
    fn ask_held_choosers(&mut self, pawn: &Pawn, now: &PawnFacts<'_>, seconds: f32) {
        let mover = pawn.mover();
        let library = &*self.library;

        self.airtime = if mover.ground().is_some() { 0.0 } else { self.airtime + seconds };
        self.mode_distance += now.speed * seconds;
        if now.mode == "walking" || now.mode == "falling" {
            self.last_on_foot =
                (now.pace, (now.speed > 0.5).then(|| yaw_for(pawn, mover.velocity)));
        }

        let words = now.words(None, Default::default());
        let numbers = [("speed", now.speed), ("airtime", self.airtime)];
        let mut facts = Facts::new(&words, &numbers);
        facts.tags = Some(pawn.actor().tags());

        let alive = !pawn.actor().is_dead();
        let all = [
            ("movement", &mut self.mode, true),
            ("hold", &mut self.hold, alive),
            ("reload", &mut self.reload, pawn.loadout().is_reloading()),
        ];

        for (chooser, held, applies) in all {
            let has_result = applies
                && library
                    .names()
                    .find(chooser)
                    .is_some_and(|id| library.choose_into(id, &facts, &mut self.scratch));
            if !has_result {
                self.scratch.clear();
            }

            let crossing_progress = self.crossing_progress.filter(|_| chooser == "movement");
            if self.scratch != held.result {
                held.result.clone_from(&self.scratch);
                if !held.result.is_empty() {
                    self.chosen.push(held.result.clone());
                }

                let plain = library.answer(&held.result).filter(|id| {
                    !held.result.is_empty() && library.action_clips()[*id].ledge.is_none()
                });
                let (pace, heading) = self.last_on_foot;
                let crossing = crossing_progress.and_then(|crossing_progress| {
                    library.cross(&held.result, &crossing_progress.approach(pace, heading))
                });
                held.action = crossing.map(|(action, _)| action).or(plain);

                if let Some((action, suited)) = crossing {
                    self.actions.start(action);
                    self.actions.blend_in(action, suited.blend);
                }

                if chooser == "movement" {
                    self.mode_distance = 0.0;
                }
            }

            if let Some(action) = held.action {
                let def = &library.action_clips()[action];
                let along = crossing_progress
                    .filter(|_| def.ledge.is_some())
                    .map(|crossing_progress| crossing_progress.progress() * def.seconds());
                self.actions
                    .hold(action, along.or(def.stride.map(|stride| self.mode_distance / stride)));
            }
        }
    }

    /// Asks the choosers whose clips play once.
    fn ask_one_shot_choosers(&mut self, simulation: &Simulation, pawn: &Pawn, now: &PawnFacts<'_>) {
        let pending_hit = self.pending_hit.take();
        let hit = pending_hit.as_ref().map(|pending_hit| {
            let from = pending_hit
                .source
                .and_then(|source| simulation.world().pawn(source))
                .map(|source| source.position() - pawn.position());

            let facing = self.facing.unwrap_or(pawn.aim().yaw());
            let angle = from
                .filter(|from| from.length_squared() > 1e-6)
                .map_or(0.0, |from| wrap(facing - yaw_for(pawn, from)));

            (
                "hit",
                pending_hit.weapon,
                [("zone", &*pending_hit.zone), ("reaction", &*pending_hit.reaction)],
                [pending_hit.damage, angle],
            )
        });

        let used = self
            .asked
            .drain(..)
            .map(|(chooser, weapon)| (chooser, Some(weapon), Default::default(), [0.0; 2]));

        for (chooser, weapon, more, [damage, angle]) in used.chain(hit) {
            let words = now.words(weapon, more);
            let numbers = [("speed", now.speed), ("damage", damage), ("angle", angle)];
            let mut facts = Facts::new(&words, &numbers);
            facts.tags = Some(pawn.actor().tags());
            if let Some(result) = self.library.choose(chooser, &facts) {
                if let Some(action) = self.library.answer(&result) {
                    self.actions.start(action);
                }
                self.chosen.push(result);
            }
        }
    }
}
