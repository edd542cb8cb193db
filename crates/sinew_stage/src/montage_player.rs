//! Which action clips a pawn plays.

use std::sync::Arc;

use sinew_ability::{AbilityEvent, AbilityId, EndReason};
use sinew_anim::{
    ActionClipId, Actions, AnimationLibrary, ChooserId, Facts, Pace, WeaponMotion, wrap,
};
use sinew_combat::WeaponId;
use sinew_core::data::to_value;
use sinew_core::{Names, PawnId, Vec3};
use sinew_sim::{Content, Event, EventKind, Pawn, Simulation, WorldEvent};

use crate::crossing::CrossingProgress;
use crate::pawn_facts::{PawnFacts, yaw_for};
use crate::weapon_timing::{WeaponAction, WeaponTiming, reload_time};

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
    chooser: Option<ChooserId>,
    result: String,
    action: Option<ActionClipId>,
    /// The action before this one, which may still be fading.
    previous: Option<ActionClipId>,
    /// The seconds since the result was new.
    age: f32,
}

impl HeldChoice {
    fn new(library: &AnimationLibrary, chooser: &str) -> Self {
        Self { chooser: library.names().find(chooser), ..Self::default() }
    }

    fn has_played(&self, action: ActionClipId) -> bool {
        [self.action, self.previous].contains(&Some(action))
    }
}

/// Plays a pawn's action clips: those of its abilities, in step with them, those that its tags ask for, and those that
/// the choosers pick.
///
/// Give it each tick's events with [`MontagePlayer::handle_event`], and call [`MontagePlayer::update`] once a frame.
#[derive(Clone)]
pub struct MontagePlayer {
    library: Arc<AnimationLibrary>,
    pawn: PawnId,
    /// Each ability that has an action clip.
    abilities: Vec<(AbilityId, ActionClipId)>,
    /// Each action that has a `when`.
    tagged: Vec<ActionClipId>,
    pub(crate) actions: Actions,
    pub(crate) weapon_timing: WeaponTiming,
    /// The degrees to the right of the body's facing from which the latest hit came.
    pub(crate) hit_angle: f32,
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

        let tagged = library.action_clips().iter().filter(|(_, def)| def.when.is_some());

        Self {
            pawn,
            abilities,
            tagged: tagged.map(|(id, _)| id).collect(),
            weapon_timing: WeaponTiming::default(),
            hit_angle: 0.0,
            actions: Actions::default(),
            mode: HeldChoice::new(&library, "movement"),
            hold: HeldChoice::new(&library, "hold"),
            reload: HeldChoice::new(&library, "reload"),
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
            library,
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

    /// Whether the weapon is in the pawn's hand, and not stowed so that it can climb or swim.
    pub(crate) fn has_weapon_out(&self) -> bool {
        !self.hold.result.is_empty()
    }

    /// The weapon of a swing whose action is still playing.
    pub(crate) fn swung_weapon(&self) -> Option<WeaponId> {
        let swing = self.weapon_timing.swing?;
        self.actions
            .playing()
            .iter()
            .any(|playing| playing.action == swing.action)
            .then_some(swing.weapon)
    }

    /// The action that the chooser `movement` plays.
    pub(crate) fn mode_clip(&self) -> Option<ActionClipId> {
        self.mode.action
    }

    /// Whether an action plays or fades for the chooser `movement`.
    pub(crate) fn is_mode_clip(&self, action: ActionClipId) -> bool {
        self.mode.has_played(action)
    }

    /// Whether an action plays or fades for the chooser `hold`.
    pub(crate) fn is_hold_clip(&self, action: ActionClipId) -> bool {
        self.hold.has_played(action)
    }

    /// Whether the pawn should face its aim: with a weapon up, in a swing, or in an ability's clip.
    pub(crate) fn is_aiming(&self) -> bool {
        let by_ability = |action| self.abilities.iter().any(|&(_, clip)| clip == action);
        let is_raised =
            |action| self.library.action_clips()[action].weapon_motion != Some(WeaponMotion::Carry);

        self.hold.action.is_some_and(is_raised)
            || self.swung_weapon().is_some()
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
            EventKind::World(WorldEvent::Fired { weapon, .. }) => {
                let held =
                    simulation.world().pawn(self.pawn).and_then(|pawn| pawn.loadout().in_hand());
                self.weapon_timing.is_shot_from_hand =
                    held.is_some_and(|held| held.weapon == weapon);

                self.ask("fire", weapon);
                if !self.weapon_timing.is_shot_from_hand {
                    self.ask("cast", weapon);
                }
            }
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
            self.ask_held_choosers(simulation.content(), pawn, &now, seconds);
            self.interrupt(pawn);
            self.ask_for_weapons(pawn, &now);
            self.ask_for_hit(simulation, pawn, &now);

            let definitions = (&*self.library, &**simulation.content());
            self.weapon_timing.update(definitions, pawn, &mut self.actions, seconds, behind);

            for &action in &self.tagged {
                let query = self.library.action_clips()[action].when.as_ref();
                if query.is_some_and(|query| query.matches(pawn.actor().tags().iter())) {
                    self.actions.hold(action, None);
                }
            }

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
    fn ask_held_choosers(
        &mut self,
        content: &Content,
        pawn: &Pawn,
        now: &PawnFacts<'_>,
        seconds: f32,
    ) {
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
                && held
                    .chooser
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
                held.previous = held.action.or(held.previous);
                held.age = 0.0;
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
                    .map(|crossing| crossing.progress() * def.seconds());
                let strided = def.stride.map(|stride| self.mode_distance / stride);

                held.age += seconds;
                let weapon =
                    pawn.loadout().in_hand().and_then(|held| content.weapons().get(held.weapon));
                let fitted = weapon
                    .filter(|_| def.fit && chooser == "reload")
                    .map(|weapon| reload_time(def, weapon, held.age));

                self.actions.hold(action, along.or(strided).or(fitted));
            }
        }
    }

    /// Fades the interruptible actions of a pawn that steers, attacks or has died.
    fn interrupt(&mut self, pawn: &Pawn) {
        let attacks = !self.asked.is_empty();
        if pawn.mover().wish == Vec3::ZERO && !attacks && !pawn.actor().is_dead() {
            return;
        }

        let clips = self.library.action_clips();
        while let Some(playing) = (self.actions.playing().iter())
            .find(|playing| clips[playing.action].interruptible && !playing.is_fading())
        {
            self.actions.stop(playing.action);
        }
    }

    /// Asks a chooser whose clip plays once, and starts the action that answers.
    fn play_once(&mut self, chooser: &str, facts: &Facts<'_>) -> Option<ActionClipId> {
        let result = self.library.choose(chooser, facts)?;
        let action = self.library.answer(&result);
        self.chosen.push(result);

        self.actions.start(action?);
        action
    }

    /// Asks the choosers of this frame's shots, swings and draws.
    fn ask_for_weapons(&mut self, pawn: &Pawn, now: &PawnFacts<'_>) {
        // A draw's event comes at its end, so its start is seen by the weapon in hand.
        let in_hand = pawn.loadout().in_hand().map(|held| held.weapon);
        let is_other =
            self.weapon_timing.in_hand.replace(in_hand).is_some_and(|before| before != in_hand);
        if let Some(weapon) = in_hand.filter(|_| is_other) {
            self.ask("draw", weapon);
        }

        for at in 0..self.asked.len() {
            let (chooser, weapon) = self.asked[at];
            let words = now.words(Some(weapon), Default::default());
            let numbers = [("speed", now.speed), ("damage", 0.0), ("angle", 0.0)];
            let mut facts = Facts::new(&words, &numbers);
            facts.tags = Some(pawn.actor().tags());

            let started =
                self.play_once(chooser, &facts).map(|action| WeaponAction::new(action, weapon));
            match chooser {
                "swing" => self.weapon_timing.swing = started,
                "draw" => self.weapon_timing.draw = started,
                _ => {}
            }
        }
        self.asked.clear();
    }

    /// Asks the choosers of a hit that the pawn has taken.
    fn ask_for_hit(&mut self, simulation: &Simulation, pawn: &Pawn, now: &PawnFacts<'_>) {
        let Some(hit) = self.pending_hit.take() else { return };
        let source = hit.source.and_then(|source| simulation.world().pawn(source));
        let from = source.map(|source| source.position() - pawn.position());

        let facing = self.facing.unwrap_or(pawn.aim().yaw());
        self.hit_angle = from
            .filter(|from| from.length_squared() > 1e-6)
            .map_or(0.0, |from| wrap(facing - yaw_for(pawn, from)));

        let words = now.words(hit.weapon, [("zone", &hit.zone), ("reaction", &hit.reaction)]);
        let numbers = [
            ("speed", now.speed),
            ("steering", pawn.mover().wish.length()),
            ("damage", hit.damage),
            ("angle", self.hit_angle),
        ];
        let mut facts = Facts::new(&words, &numbers);
        facts.tags = Some(pawn.actor().tags());

        // A pack's own clip for a hit is the whole of its reaction.
        let flinch = self.play_once("hit", &facts);
        let is_own =
            flinch.is_some_and(|action| !self.library.action_clips()[action].is_built_in());
        if hit.weapon.is_some() && !is_own {
            self.play_once("react", &facts);
        }
    }
}
