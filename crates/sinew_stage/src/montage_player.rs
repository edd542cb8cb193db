//! Which action clips a pawn plays.

use std::sync::Arc;

use sinew_ability::{AbilityEvent, AbilityId, EndReason};
use sinew_anim::{ActionClipId, Actions, AnimationLibrary, Facts, Pace, wrap};
use sinew_combat::WeaponId;
use sinew_core::data::to_value;
use sinew_core::{Names, PawnId};
use sinew_sim::{Event, EventKind, Pawn, Simulation, WorldEvent};

use crate::crossing::CrossingProgress;
use crate::situation::{Situation, yaw_for};

/// A blow that waits for the frame, since a weapon's hit and its damage are two events.
#[derive(Clone, Default)]
struct PendingHit {
    damage: f32,
    source: Option<PawnId>,
    weapon: Option<WeaponId>,
    zone: String,
    reaction: String,
}

/// A chooser that is asked on every frame: its result, and the action for that.
#[derive(Clone, Default)]
struct Standing {
    result: String,
    action: Option<ActionClipId>,
}

/// Plays a pawn's action clips: those of its abilities, in step with them, and those that the choosers `movement`, `hold`,
/// `hit`, `fire`, `swing` and `reload` pick.
///
/// Let it [`MontagePlayer::hear`] each tick's events, and [`MontagePlayer::update`] it once a frame.
#[derive(Clone)]
pub struct MontagePlayer {
    repertoire: Arc<AnimationLibrary>,
    pawn: PawnId,
    abilities: Vec<(AbilityId, ActionClipId)>,
    pub(crate) actions: Actions,
    mode: Standing,
    hold: Standing,
    reload: Standing,
    blow: Option<PendingHit>,
    /// Choosers to ask once, each with its weapon.
    asked: Vec<(&'static str, WeaponId)>,
    chosen: Vec<String>,
    notifies: Vec<String>,
    scratch: String,
    airtime: f32,
    /// The metres gone in the present mode.
    gone: f32,
    /// How it last moved on foot.
    came: (Pace, Option<f32>),
    pub(crate) passage: Option<CrossingProgress>,
    pub(crate) teleported: bool,
    /// The yaw of its body, if that is known to differ from its aim.
    pub(crate) facing: Option<f32>,
}

fn word(value: &impl sinew_core::serde::Serialize, names: &Names) -> String {
    to_value(value, names).ok().and_then(|own| own.as_text().map(Into::into)).unwrap_or_default()
}

impl MontagePlayer {
    /// For one pawn.
    pub fn new(repertoire: Arc<AnimationLibrary>, pawn: PawnId) -> Self {
        let clips = repertoire.action_clips().iter();
        let abilities = clips
            .filter_map(|(id, def)| Some((repertoire.names().find(def.ability.as_ref()?)?, id)))
            .collect();
        let (actions, mode, hold, reload, blow, asked, chosen, notifies, scratch) =
            Default::default();
        let (airtime, gone, came, passage, teleported, facing) = Default::default();

        Self {
            repertoire,
            pawn,
            abilities,
            actions,
            mode,
            hold,
            reload,
            blow,
            asked,
            chosen,
            notifies,
            scratch,
            airtime,
            gone,
            came,
            passage,
            teleported,
            facing,
        }
    }

    /// Its definitions.
    pub fn repertoire(&self) -> &Arc<AnimationLibrary> {
        &self.repertoire
    }

    /// Its pawn.
    pub fn pawn(&self) -> PawnId {
        self.pawn
    }

    /// What is playing.
    pub fn actions(&self) -> &Actions {
        &self.actions
    }

    /// What is playing, to start one of the game's own.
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

    /// Whether it has a weapon up, and is not reloading it.
    pub(crate) fn holds_weapon(&self) -> bool {
        self.hold.action.is_some() && self.reload.action.is_none()
    }

    /// Whether it should face its aim: with a weapon up, or in an ability's clip.
    pub(crate) fn is_aiming(&self) -> bool {
        let by_ability = |action| self.abilities.iter().any(|own| own.1 == action);
        self.hold.action.is_some()
            || self.actions.playing().iter().any(|own| by_ability(own.action))
    }

    /// Takes an event of the latest tick. Those of other pawns are passed over.
    pub fn hear(&mut self, simulation: &Simulation, event: &Event) {
        let content = simulation.content();
        let clips = self.abilities.iter();
        match event.kind {
            _ if event.pawn != Some(self.pawn) => {}
            EventKind::Ability(AbilityEvent::Activated { ability, .. }) => {
                for own in clips.filter(|own| own.0 == ability) {
                    self.actions.start(own.1);
                }
            }
            EventKind::Ability(AbilityEvent::Ended { ability, reason, .. }) => {
                let end =
                    if reason == EndReason::Finished { Actions::finish } else { Actions::stop };
                for own in clips.filter(|own| own.0 == ability) {
                    end(&mut self.actions, own.1);
                }
            }
            EventKind::Ability(AbilityEvent::AttributeChanged {
                attribute,
                old,
                new,
                source,
                ..
            }) if new < old && content.abilities().attributes()[attribute].is_fatal() => {
                self.blow.get_or_insert_with(|| PendingHit {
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
                self.blow = Some(PendingHit {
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
        self.asked.retain(|own| own.0 != chooser);
        self.asked.push((chooser, weapon));
    }

    /// Ends a frame of so many seconds. `share` is how far the picture is from the tick before the latest to the latest.
    pub fn update(&mut self, simulation: &Simulation, seconds: f32, share: f32) {
        self.chosen.clear();
        self.notifies.clear();
        if let Some(pawn) = simulation.world().pawn(self.pawn) {
            let behind = simulation.content().tick_rate().tick_length().seconds() * (1.0 - share);
            let now = Situation::of(simulation.content(), pawn);
            self.passage =
                CrossingProgress::of(simulation.content(), pawn, self.passage, [seconds, behind]);
            self.stand(pawn, &now, seconds);
            self.react(simulation, pawn, &now);

            for (elapsed, action) in
                self.abilities.iter().filter_map(|own| Some((pawn.actor().elapsed(own.0)?, own.1)))
            {
                let is_copy = pawn.actor().clock() == sinew_core::Time::ZERO;
                self.actions.hold(action, (!is_copy).then(|| elapsed.seconds() - behind));
            }
        }

        self.actions.update(self.repertoire.action_clips(), seconds, |_, notify| {
            self.notifies.push(notify.name.clone())
        });
    }

    /// Asks the choosers whose clips last as long as their results do.
    fn stand(&mut self, pawn: &Pawn, now: &Situation<'_>, seconds: f32) {
        let mover = pawn.mover();
        let repertoire = &*self.repertoire;
        self.airtime = if mover.ground().is_some() { 0.0 } else { self.airtime + seconds };
        self.gone += now.speed * seconds;
        if now.mode == "walking" || now.mode == "falling" {
            self.came = (now.pace, (now.speed > 0.5).then(|| yaw_for(pawn, mover.velocity)));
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

        for (chooser, own, applies) in all {
            if !repertoire
                .names()
                .find(chooser)
                .is_some_and(|id| applies && repertoire.choose_into(id, &facts, &mut self.scratch))
            {
                self.scratch.clear();
            }

            let passage = self.passage.filter(|_| chooser == "movement");
            if self.scratch != own.result {
                own.result.clone_from(&self.scratch);
                self.chosen.extend(Some(own.result.clone()).filter(|own| !own.is_empty()));

                let plain = repertoire.answer(&own.result).filter(|id| {
                    !own.result.is_empty() && repertoire.action_clips()[*id].ledge.is_none()
                });
                let crossing = passage.and_then(|passage| {
                    repertoire.cross(&own.result, &passage.approach(self.came.0, self.came.1))
                });
                own.action = crossing.map(|own| own.0).or(plain);

                if let Some((action, suited)) = crossing {
                    self.actions.start(action);
                    self.actions.blend_in(action, suited.blend);
                }

                self.gone = if chooser == "movement" { 0.0 } else { self.gone };
            }

            if let Some((action, def)) =
                own.action.map(|action| (action, &repertoire.action_clips()[action]))
            {
                let along = passage
                    .filter(|_| def.ledge.is_some())
                    .map(|passage| passage.progress() * def.seconds());
                self.actions.hold(action, along.or(def.stride.map(|stride| self.gone / stride)));
            }
        }
    }

    /// Asks those whose clips play once.
    fn react(&mut self, simulation: &Simulation, pawn: &Pawn, now: &Situation<'_>) {
        let blow = self.blow.take();
        let hit = blow.as_ref().map(|blow| {
            let from = blow
                .source
                .and_then(|source| simulation.world().pawn(source))
                .map(|source| source.position() - pawn.position());

            let facing = self.facing.unwrap_or(pawn.aim().yaw());
            let angle = from
                .filter(|from| from.length_squared() > 1e-6)
                .map_or(0.0, |from| wrap(facing - yaw_for(pawn, from)));

            (
                "hit",
                blow.weapon,
                [("zone", &*blow.zone), ("reaction", &*blow.reaction)],
                [blow.damage, angle],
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
            if let Some(result) = self.repertoire.choose(chooser, &facts) {
                for action in self.repertoire.answer(&result) {
                    self.actions.start(action);
                }
                self.chosen.push(result);
            }
        }
    }
}
