//! The weapons that one pawn carries, and the state of its trigger.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_core::{List, Table, Time, Vec2, Vec3, math};

use crate::{
    CombatRules, FireMode, Projectile, RecoilId, RecoilPattern, Swing, WeaponDef, WeaponId,
};

/// How long a press of the trigger waits for a weapon that is not quite ready.
const LATCH: Time = Time::from_millis(120);
/// Recoil below this many degrees is over, and the pattern starts again.
const SETTLED: f32 = 0.01;

/// The most degrees that recoil can take the aim.
const MAX_RECOIL: f32 = 60.0;

/// One carried weapon and its ammunition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Carried {
    /// The weapon's definition.
    pub weapon: WeaponId,
    /// The rounds in the magazine.
    pub loaded: u16,
    /// The spare rounds, or `None` if they are unlimited.
    pub reserve: Option<u16>,
    /// The time until the weapon can fire or swing again. It runs down in hand and out of it, and nothing else shortens it.
    #[serde(default)]
    cooldown: Time,
}

impl Carried {
    fn full(weapon: WeaponId, def: &WeaponDef) -> Self {
        Self { weapon, loaded: def.magazine, reserve: def.reserve, cooldown: Time::ZERO }
    }

    fn is_empty(&self, def: &WeaponDef) -> bool {
        def.magazine > 0 && self.loaded == 0
    }

    fn can_reload(&self, def: &WeaponDef) -> bool {
        self.loaded < def.magazine && self.reserve != Some(0)
    }
}

/// How the trigger is held on one tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TriggerInput {
    /// A factor on the weapon's rate of fire.
    pub rate: f32,
    /// Extra spread, in degrees.
    pub spread: f32,
    /// Whether the weapon keeps firing while the trigger is held, whatever its fire mode.
    pub auto: bool,
}

impl Default for TriggerInput {
    fn default() -> Self {
        Self { rate: 1.0, spread: 0.0, auto: false }
    }
}

/// Why a weapon did not fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FireRefusal {
    /// The pawn holds no weapon.
    Unarmed,
    /// The weapon has no ammunition left.
    Empty,
    /// The pawn is tucked in behind cover.
    InCover,
    /// The pawn has as many projectiles in flight as it can.
    Capacity,
}

/// Something that a pawn's weapons did in [`Loadout::tick`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum WeaponEvent {
    /// The weapon in hand fired. It holds the recoil of earlier shots in degrees (right, up), and the extra spread.
    Shot(WeaponId, Vec2, f32),
    /// A weapon that is not carried was used once, toward a point or else along the aim.
    Use(WeaponId, Option<Vec3>),
    /// A swing began.
    Swung(WeaponId),
    /// A reload ended.
    Reloaded(WeaponId),
    /// A weapon is now in hand.
    Drawn(WeaponId),
    /// The trigger was pulled, and the weapon did not fire.
    Jammed(FireRefusal),
}

/// What keeps the weapon in hand from firing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Busy {
    #[default]
    No,
    Drawing,
    Reloading,
}

/// One pawn's weapons: what it carries, its trigger and recoil, and its swing and projectiles.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Loadout {
    carried: List<Carried>,
    in_hand: Option<WeaponId>,
    busy: Busy,
    /// The time until the draw or reload is over.
    wait: Time,
    /// Whether the trigger is held on this tick.
    pulled: bool,
    /// How the trigger was last held.
    pull: TriggerInput,
    /// How much longer a new press waits for the weapon to be ready.
    latched: Time,
    burst_left: u8,
    /// Weapons to use once on the next tick, each with the point to use it toward.
    uses: ArrayVec<(WeaponId, Option<Vec3>), 8>,
    /// The number of shots since the recoil last settled.
    run: u16,
    recoil: Vec2,
    /// The field of view minus the unaimed one, in degrees.
    zoom: f32,
    /// Whether the pawn is aiming down its sights.
    pub aiming: bool,
    /// The swing that is under way.
    pub swing: Option<Swing>,
    /// The pawn's projectiles in flight, oldest first.
    pub projectiles: List<Projectile>,
    /// The weapons that have been taken away, as they were then.
    #[serde(default)]
    taken: List<Carried>,
}

sinew_core::clone_in_place!(Loadout {
    carried,
    in_hand,
    busy,
    wait,
    pulled,
    pull,
    latched,
    burst_left,
    uses,
    run,
    recoil,
    zoom,
    aiming,
    swing,
    projectiles,
    taken
});

type Weapons = Table<WeaponId, WeaponDef>;

impl Loadout {
    /// The most weapons that a pawn carries, over all cells.
    pub const MAX_CARRIED: usize = 32;
    /// The most projectiles that one pawn has in flight.
    pub const MAX_PROJECTILES: usize = 32;

    /// Copies into `shown`, which began empty, what other players may see: the weapon in hand, with no ammunition, and
    /// whether it is being aimed, drawn or reloaded.
    #[doc(hidden)]
    pub fn show(&self, shown: &mut Self) {
        let held = self.in_hand.map(|weapon| Carried {
            weapon,
            loaded: 0,
            reserve: None,
            cooldown: Time::ZERO,
        });
        shown.carried.clear();
        shown.carried.extend(held);
        shown.in_hand = self.in_hand;
        shown.busy = self.busy;
        shown.aiming = self.aiming;
    }

    /// Every weapon that the pawn carries.
    pub fn carried(&self) -> &[Carried] {
        &self.carried
    }

    /// The weapon in hand.
    pub fn in_hand(&self) -> Option<&Carried> {
        self.carried.iter().find(|carried| Some(carried.weapon) == self.in_hand)
    }

    /// Whether the weapon in hand is being reloaded.
    pub fn is_reloading(&self) -> bool {
        self.busy == Busy::Reloading
    }

    /// How far recoil has taken the aim, in degrees (right, up).
    pub fn recoil(&self) -> Vec2 {
        self.recoil
    }

    /// The field of view for a camera, in degrees. It narrows while the pawn aims.
    pub fn fov(&self, rules: &CombatRules) -> f32 {
        rules.fov + self.zoom
    }

    /// Whether a tick would do nothing.
    pub fn is_idle(&self) -> bool {
        let resting = self.busy == Busy::No
            && self.wait == Time::ZERO
            && self.latched == Time::ZERO
            && self.burst_left == 0;

        resting
            && !self.pulled
            && !self.aiming
            && self.zoom == 0.0
            && self.run == 0
            && self.uses.is_empty()
            && self.swing.is_none()
            && self.projectiles.is_empty()
            && self.carried.iter().chain(&self.taken).all(|carried| carried.cooldown == Time::ZERO)
    }

    /// Whether ticks can reach this state. State from a file or a socket must pass this.
    #[doc(hidden)]
    pub fn is_sound(&self) -> bool {
        let flies = |projectile: &Projectile| {
            math::in_world(projectile.position)
                && projectile.velocity.length() <= 20_000.0
                && projectile.travelled.is_finite()
        };

        let numbers = [self.recoil.x, self.recoil.y, self.zoom, self.pull.rate, self.pull.spread];
        self.carried.len() <= Self::MAX_CARRIED
            && self.projectiles.len() <= Self::MAX_PROJECTILES
            && self.projectiles.iter().all(flies)
            && numbers.iter().all(|number| number.is_finite())
            && self.uses.iter().filter_map(|each| each.1).all(Vec3::is_finite)
    }

    /// Adds a weapon: fully loaded, or as [`Loadout::take`] left it. Returns false if it is unknown or carried already,
    /// or there is no room.
    pub fn give(&mut self, weapon: WeaponId, weapons: &Weapons) -> bool {
        let Some(def) = weapons.get(weapon) else { return false };
        let is_carried = self.carried.iter().any(|carried| carried.weapon == weapon);
        if is_carried || self.carried.len() >= Self::MAX_CARRIED {
            return false;
        }

        let as_taken = self.taken.extract_if(.., |taken| taken.weapon == weapon).last();
        self.carried.push(as_taken.unwrap_or(Carried::full(weapon, def)));
        true
    }

    /// Takes a weapon away. Its rounds and its wait are kept, so that giving it back neither fills it nor hurries it.
    pub fn take(&mut self, weapon: WeaponId, weapons: &Weapons) {
        if self.in_hand == Some(weapon) {
            self.draw(None, weapons);
        }
        self.taken.extend(self.carried.extract_if(.., |carried| carried.weapon == weapon));
    }

    /// Sets the rounds of a carried weapon. With no `reserve`, its spare rounds are unlimited.
    pub fn set_rounds(&mut self, weapon: WeaponId, loaded: u16, reserve: Option<u16>) {
        for carried in self.carried.iter_mut().filter(|carried| carried.weapon == weapon) {
            carried.loaded = loaded;
            carried.reserve = reserve;
        }
    }

    /// Fills every weapon and its reserve.
    pub fn restock(&mut self, weapons: &Weapons) {
        for carried in self.carried.iter_mut() {
            let full = Carried::full(carried.weapon, &weapons[carried.weapon]);
            *carried = Carried { cooldown: carried.cooldown, ..full };
        }
    }

    /// Draws a carried weapon, or with `None` empties the pawn's hands. A reload or a swing is cut short.
    pub fn draw(&mut self, weapon: Option<WeaponId>, weapons: &Weapons) {
        let weapon =
            weapon.filter(|weapon| self.carried.iter().any(|carried| carried.weapon == *weapon));
        if weapon != self.in_hand {
            self.interrupt();
            self.in_hand = weapon;
            self.busy = weapon.map_or(Busy::No, |_| Busy::Drawing);
            self.wait = weapon.map_or(Time::ZERO, |weapon| weapons[weapon].draw);
        }
    }

    /// Starts a reload. Returns whether one is under way, which it is not if the weapon is full or there are no spare
    /// rounds.
    pub fn reload(&mut self, weapons: &Weapons) -> bool {
        if let Some(&carried) = self.in_hand()
            && self.busy == Busy::No
            && carried.can_reload(&weapons[carried.weapon])
        {
            self.busy = Busy::Reloading;
            self.wait = weapons[carried.weapon].reload;
            self.burst_left = 0;
        }

        self.is_reloading()
    }

    /// Cuts a reload short. Rounds that have been loaded stay loaded.
    pub fn stop_reloading(&mut self) {
        if self.is_reloading() {
            self.busy = Busy::No;
            self.wait = Time::ZERO;
        }
    }

    /// Cuts short a reload, a burst and a swing.
    pub fn interrupt(&mut self) {
        self.stop_reloading();
        self.burst_left = 0;
        self.latched = Time::ZERO;
        self.pulled = false;
        self.swing = None;
    }

    /// Holds the trigger for the next tick. `fresh` is true on the first tick of a press.
    pub fn pull(&mut self, pull: TriggerInput, fresh: bool) {
        self.pulled = true;
        self.pull = pull;
        if fresh {
            self.latched = LATCH;
        }
    }

    /// Uses a weapon once on the next tick, with no magazine: a grenade, a spell, a punch. Returns false if eight uses
    /// are waiting already.
    pub fn use_once(&mut self, weapon: WeaponId, toward: Option<Vec3>) -> bool {
        self.uses.try_push((weapon, toward)).is_ok()
    }

    /// Whether a use is waiting, or a swing is under way.
    pub fn is_striking(&self) -> bool {
        !self.uses.is_empty() || self.swing.is_some()
    }

    /// Advances the weapons by `dt`, and calls `act` with each thing that they do. `kick` is a factor on recoil.
    ///
    /// What is left of a tick after a shot counts toward the next, so any rate of fire is kept.
    pub fn tick(
        &mut self,
        weapons: &Weapons,
        patterns: &Table<RecoilId, RecoilPattern>,
        rules: &CombatRules,
        kick: f32,
        dt: Time,
        act: &mut dyn FnMut(WeaponEvent),
    ) {
        self.recoil *= rules.recoil_left(dt.seconds());
        if self.recoil.length() < SETTLED {
            self.recoil = Vec2::ZERO;
            self.run = 0;
        }

        let aimed = self
            .in_hand
            .filter(|_| self.aiming && self.busy == Busy::No)
            .map_or(0.0, |weapon| weapons[weapon].fov - rules.fov);

        self.zoom = rules.zoom(self.zoom, aimed, dt.seconds());
        for (weapon, toward) in std::mem::take(&mut self.uses) {
            act(self.discharge(weapon, weapons).unwrap_or(WeaponEvent::Use(weapon, toward)));
        }

        for stowed in self
            .carried
            .iter_mut()
            .chain(self.taken.iter_mut())
            .filter(|each| Some(each.weapon) != self.in_hand)
        {
            stowed.cooldown = stowed.cooldown - dt;
        }
        match self.carried.iter().position(|carried| Some(carried.weapon) == self.in_hand) {
            Some(slot) => {
                self.work(slot, weapons, &|def, run| def.kick_of(patterns, run) * kick, dt, act)
            }
            None if std::mem::take(&mut self.latched) > Time::ZERO => {
                act(WeaponEvent::Jammed(FireRefusal::Unarmed))
            }
            None => {
                self.busy = Busy::No;
                self.wait = Time::ZERO;
                self.burst_left = 0;
            }
        }

        // A press that is still held goes on waiting for the weapon.
        if !std::mem::take(&mut self.pulled) {
            self.latched = self.latched - dt;
        }
    }

    /// Starts a swing, if the weapon is a melee weapon.
    fn discharge(&mut self, weapon: WeaponId, weapons: &Weapons) -> Option<WeaponEvent> {
        if !weapons[weapon].is_melee() {
            return None;
        }

        self.swing = Some(Swing::new(weapon));
        Some(WeaponEvent::Swung(weapon))
    }

    /// Runs the weapon in hand for `left`: finishes its draw or reload, and fires as often as the time allows.
    fn work(
        &mut self,
        slot: usize,
        weapons: &Weapons,
        kick: &dyn Fn(&WeaponDef, u16) -> Vec2,
        mut left: Time,
        act: &mut dyn FnMut(WeaponEvent),
    ) {
        let weapon = self.carried[slot].weapon;
        let def = &weapons[weapon];
        let can_fire = self.carried[slot].loaded > 0 && self.carried[slot].cooldown < left;
        if def.reload_each && self.latched > Time::ZERO && can_fire {
            self.stop_reloading();
        }

        while let wait = self.next_wait(slot)
            && wait < left
        {
            left = left - wait;
            self.pass_time(slot, wait);
            let wants = self.latched > Time::ZERO
                || self.burst_left > 0
                || self.pulled && (self.pull.auto || def.fire == FireMode::Auto);

            match std::mem::take(&mut self.busy) {
                Busy::Drawing => act(WeaponEvent::Drawn(weapon)),
                Busy::Reloading => self.load(slot, weapons, act),
                Busy::No if !wants || self.swing.is_some() && def.is_melee() => return,
                Busy::No if self.carried[slot].is_empty(def) => {
                    self.burst_left = 0;
                    if std::mem::take(&mut self.latched) > Time::ZERO
                        && !self.carried[slot].can_reload(def)
                    {
                        act(WeaponEvent::Jammed(FireRefusal::Empty));
                    }

                    if !self.reload(weapons) {
                        return;
                    }
                }
                Busy::No => {
                    if self.burst_left == 0 {
                        self.burst_left = if def.fire == FireMode::Burst { def.burst } else { 1 };
                        self.latched = Time::ZERO;
                    }

                    self.carried[slot].loaded = self.carried[slot].loaded.saturating_sub(1);
                    act(self.discharge(weapon, weapons).unwrap_or(WeaponEvent::Shot(
                        weapon,
                        self.recoil,
                        self.pull.spread,
                    )));

                    self.recoil = (self.recoil + kick(def, self.run)).clamp_length_max(MAX_RECOIL);
                    self.run = self.run.wrapping_add(1).max(1);
                    self.burst_left = self.burst_left.saturating_sub(1);
                    self.carried[slot].cooldown = def.interval(self.pull.rate);
                }
            }
        }

        self.pass_time(slot, left);
    }

    /// The time until the weapon in hand can do its next thing.
    fn next_wait(&self, slot: usize) -> Time {
        match self.busy {
            Busy::No => self.wait.max(self.carried[slot].cooldown),
            Busy::Drawing | Busy::Reloading => self.wait,
        }
    }

    /// Runs down the draw or reload of the weapon in hand, and its cooldown.
    fn pass_time(&mut self, slot: usize, time: Time) {
        self.wait = self.wait - time;
        self.carried[slot].cooldown = self.carried[slot].cooldown - time;
    }

    /// Finishes one reload. A weapon that loads round by round starts the next.
    fn load(&mut self, slot: usize, weapons: &Weapons, act: &mut dyn FnMut(WeaponEvent)) {
        let def = &weapons[self.carried[slot].weapon];
        let carried = &mut self.carried[slot];
        let room = def.magazine.saturating_sub(carried.loaded);
        let rounds =
            room.min(if def.reload_each { 1 } else { room }).min(carried.reserve.unwrap_or(room));
        carried.loaded += rounds;
        carried.reserve = carried.reserve.map(|reserve| reserve - rounds);

        let weapon = carried.weapon;
        if !self.reload(weapons) {
            act(WeaponEvent::Reloaded(weapon));
        }
    }
}
