//! What one pawn carries, and the state of its trigger.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_core::{List, Table, Time, Vec2, Vec3, math};

use crate::{
    CombatRules, FireMode, Projectile, RecoilId, RecoilPattern, Swing, WeaponDef, WeaponId,
};

/// How long a pull waits for a weapon that is not quite ready.
const LATCH: Time = Time::from_millis(120);
/// Recoil below this many degrees is over, and the pattern starts again.
const SETTLED: f32 = 0.01;

/// One weapon and its ammunition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Carried {
    /// The weapon.
    pub weapon: WeaponId,
    /// The rounds in it.
    pub loaded: u16,
    /// The rounds to spare; `None` is without end.
    pub reserve: Option<u16>,
}

impl Carried {
    fn full(weapon: WeaponId, def: &WeaponDef) -> Self {
        Self { weapon, loaded: def.magazine, reserve: def.reserve }
    }

    fn is_empty(&self, def: &WeaponDef) -> bool {
        def.magazine > 0 && self.loaded == 0
    }

    fn can_reload(&self, def: &WeaponDef) -> bool {
        self.loaded < def.magazine && self.reserve != Some(0)
    }
}

/// A finger on the trigger for one tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pull {
    /// Multiplies the rate of fire.
    pub rate: f32,
    /// Degrees of spread that are added.
    pub spread: f32,
    /// Whether it fires on while held, whatever the weapon's mode.
    pub auto: bool,
}

impl Default for Pull {
    fn default() -> Self {
        Self { rate: 1.0, spread: 0.0, auto: false }
    }
}

/// Why a weapon did not fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Jam {
    /// The pawn holds no weapon.
    Unarmed,
    /// It has no ammunition left.
    Empty,
    /// The pawn is tucked in behind cover.
    InCover,
    /// The pawn has as many projectiles in flight as it can.
    Capacity,
}

/// What a tick of [`Arms`] does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Act {
    /// A shot of the weapon in hand, with the degrees (right, up) of recoil from earlier ones, and the pull's spread.
    Shot(WeaponId, Vec2, f32),
    /// One use of a weapon that is not carried, toward a point or along the aim.
    Use(WeaponId, Option<Vec3>),
    /// A swing began.
    Swung(WeaponId),
    /// A reload ended.
    Reloaded(WeaponId),
    /// A weapon is now in hand.
    Drawn(WeaponId),
    /// The trigger did nothing.
    Jammed(Jam),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Busy {
    #[default]
    No,
    Drawing,
    Reloading,
}

/// One pawn's weapons.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Arms {
    carried: List<Carried>,
    in_hand: Option<WeaponId>,
    busy: Busy,
    /// Until it is no longer busy; or, if it is not, until the next shot.
    wait: Time,
    /// This tick's, and the latest.
    pulled: bool,
    pull: Pull,
    /// How much longer a fresh pull waits.
    latched: Time,
    burst_left: u8,
    uses: ArrayVec<(WeaponId, Option<Vec3>), 8>,
    /// Shots since the recoil last settled.
    run: u16,
    recoil: Vec2,
    /// How far the field of view is from the unaimed one.
    zoom: f32,
    /// Whether the pawn aims.
    pub aiming: bool,
    /// The swing that is under way.
    pub swing: Option<Swing>,
    /// Its projectiles, oldest first.
    pub projectiles: List<Projectile>,
}

sinew_core::clone_in_place!(Arms {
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
    projectiles
});

type Weapons = Table<WeaponId, WeaponDef>;

impl Arms {
    /// The most weapons that a pawn carries, over all cells.
    pub const MAX_CARRIED: usize = 32;
    /// The most projectiles that one pawn has in flight.
    pub const MAX_PROJECTILES: usize = 32;

    /// Gives `shown`, which began empty, what others may see: the weapon in hand, with no ammunition, and
    /// whether it is being aimed, drawn or reloaded.
    #[doc(hidden)]
    pub fn show(&self, shown: &mut Self) {
        let held = self.in_hand.map(|weapon| Carried { weapon, loaded: 0, reserve: None });
        shown.carried.clear();
        shown.carried.extend(held);
        (shown.in_hand, shown.busy, shown.aiming) = (self.in_hand, self.busy, self.aiming);
    }

    /// All that it carries.
    pub fn carried(&self) -> &[Carried] {
        &self.carried
    }

    /// The weapon in hand.
    pub fn in_hand(&self) -> Option<&Carried> {
        self.carried.iter().find(|carried| Some(carried.weapon) == self.in_hand)
    }

    /// Whether it is reloading.
    pub fn is_reloading(&self) -> bool {
        self.busy == Busy::Reloading
    }

    /// The degrees (right, up) that recoil has taken its aim.
    pub fn recoil(&self) -> Vec2 {
        self.recoil
    }

    /// The field of view, for a camera.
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
    }

    /// Whether ticks can reach this state. Check one that comes from a file or a socket.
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

    /// Adds a weapon, full. False if it is carried already, or there is no room.
    pub fn give(&mut self, weapon: WeaponId, weapons: &Weapons) -> bool {
        let new = self.carried.len() < Self::MAX_CARRIED
            && self.carried.iter().all(|carried| carried.weapon != weapon);
        weapons
            .get(weapon)
            .filter(|_| new)
            .map(|def| self.carried.push(Carried::full(weapon, def)))
            .is_some()
    }

    /// Fills every weapon and its reserve.
    pub fn restock(&mut self, weapons: &Weapons) {
        self.carried
            .iter_mut()
            .for_each(|carried| *carried = Carried::full(carried.weapon, &weapons[carried.weapon]));
    }

    /// Draws a weapon that it carries, or with `None` empties its hands. A reload or a swing is cut short.
    pub fn draw(&mut self, weapon: Option<WeaponId>, weapons: &Weapons) {
        let weapon =
            weapon.filter(|weapon| self.carried.iter().any(|carried| carried.weapon == *weapon));
        if weapon != self.in_hand {
            self.interrupt();
            (self.in_hand, self.busy, self.wait) = (
                weapon,
                weapon.map_or(Busy::No, |_| Busy::Drawing),
                weapon.map_or(Time::ZERO, |weapon| weapons[weapon].draw),
            );
        }
    }

    /// Starts a reload. False if the weapon is full, or there is nothing to load.
    pub fn reload(&mut self, weapons: &Weapons) -> bool {
        if let Some(def) = self
            .in_hand()
            .filter(|carried| self.busy == Busy::No && carried.can_reload(&weapons[carried.weapon]))
            .map(|carried| &weapons[carried.weapon])
        {
            (self.busy, self.wait, self.burst_left) = (Busy::Reloading, def.reload, 0);
        }
        self.is_reloading()
    }

    /// Cuts a reload short. Rounds that are in stay in.
    pub fn stop_reloading(&mut self) {
        if self.is_reloading() {
            (self.busy, self.wait) = (Busy::No, Time::ZERO);
        }
    }

    /// Cuts short a reload, a burst and a swing.
    pub fn interrupt(&mut self) {
        self.stop_reloading();
        (self.burst_left, self.latched, self.pulled, self.swing) = (0, Time::ZERO, false, None);
    }

    /// Holds the trigger for the next tick. `fresh` is true on the first tick of a pull.
    pub fn pull(&mut self, pull: Pull, fresh: bool) {
        (self.pulled, self.pull) = (true, pull);
        if fresh {
            self.latched = LATCH;
        }
    }

    /// Uses a weapon once on the next tick, with no magazine: a grenade, a spell, a punch. False if eight are waiting.
    pub fn use_once(&mut self, weapon: WeaponId, toward: Option<Vec3>) -> bool {
        self.uses.try_push((weapon, toward)).is_ok()
    }

    /// Whether a use is waiting, or a swing is under way.
    pub fn is_striking(&self) -> bool {
        !self.uses.is_empty() || self.swing.is_some()
    }

    /// Advances by `dt`. What is left of a tick after a shot counts toward the next, so any rate of fire is kept.
    /// `kick` multiplies recoil.
    pub fn tick(
        &mut self,
        weapons: &Weapons,
        patterns: &Table<RecoilId, RecoilPattern>,
        rules: &CombatRules,
        kick: f32,
        dt: Time,
        act: &mut dyn FnMut(Act),
    ) {
        self.recoil *= rules.recoil_left(dt.seconds());
        if self.recoil.length() < SETTLED {
            (self.recoil, self.run) = (Vec2::ZERO, 0);
        }
        let aimed = self
            .in_hand
            .filter(|_| self.aiming && self.busy == Busy::No)
            .map_or(0.0, |weapon| weapons[weapon].fov - rules.fov);
        self.zoom = rules.zoom(self.zoom, aimed, dt.seconds());
        for (weapon, toward) in std::mem::take(&mut self.uses) {
            act(self.discharge(weapon, weapons).unwrap_or(Act::Use(weapon, toward)));
        }
        match self.carried.iter().position(|carried| Some(carried.weapon) == self.in_hand) {
            Some(slot) => {
                self.work(slot, weapons, &|def, run| def.kick_of(patterns, run) * kick, dt, act)
            }
            None if std::mem::take(&mut self.latched) > Time::ZERO => {
                act(Act::Jammed(Jam::Unarmed))
            }
            None => (self.busy, self.wait, self.burst_left) = (Busy::No, Time::ZERO, 0),
        }
        // A pull that is still held goes on waiting.
        if !std::mem::take(&mut self.pulled) {
            self.latched = self.latched - dt;
        }
    }

    /// Starts a swing, if that is what the weapon does.
    fn discharge(&mut self, weapon: WeaponId, weapons: &Weapons) -> Option<Act> {
        weapons[weapon]
            .is_melee()
            .then(|| (self.swing = Some(Swing::new(weapon)), Act::Swung(weapon)).1)
    }

    fn work(
        &mut self,
        slot: usize,
        weapons: &Weapons,
        kick: &dyn Fn(&WeaponDef, u16) -> Vec2,
        mut left: Time,
        act: &mut dyn FnMut(Act),
    ) {
        let (weapon, def) = (self.carried[slot].weapon, &weapons[self.carried[slot].weapon]);
        if def.reload_each && self.latched > Time::ZERO && self.carried[slot].loaded > 0 {
            self.stop_reloading();
        }
        while self.wait < left {
            left = left - std::mem::take(&mut self.wait);
            let wants = self.latched > Time::ZERO
                || self.burst_left > 0
                || self.pulled && (self.pull.auto || def.fire == FireMode::Auto);
            match std::mem::take(&mut self.busy) {
                Busy::Drawing => act(Act::Drawn(weapon)),
                Busy::Reloading => self.load(slot, weapons, act),
                Busy::No if !wants || self.swing.is_some() && def.is_melee() => return,
                Busy::No if self.carried[slot].is_empty(def) => {
                    self.burst_left = 0;
                    if std::mem::take(&mut self.latched) > Time::ZERO
                        && !self.carried[slot].can_reload(def)
                    {
                        act(Act::Jammed(Jam::Empty));
                    }
                    if !self.reload(weapons) {
                        return;
                    }
                }
                Busy::No => {
                    if self.burst_left == 0 {
                        (self.burst_left, self.latched) =
                            (if def.fire == FireMode::Burst { def.burst } else { 1 }, Time::ZERO);
                    }
                    self.carried[slot].loaded = self.carried[slot].loaded.saturating_sub(1);
                    act(self.discharge(weapon, weapons).unwrap_or(Act::Shot(
                        weapon,
                        self.recoil,
                        self.pull.spread,
                    )));
                    self.recoil = (self.recoil + kick(def, self.run)).clamp_length_max(60.0);
                    (self.run, self.burst_left, self.wait) = (
                        self.run.wrapping_add(1).max(1),
                        self.burst_left.saturating_sub(1),
                        def.interval(self.pull.rate),
                    );
                }
            }
        }
        self.wait = self.wait - left;
    }

    fn load(&mut self, slot: usize, weapons: &Weapons, act: &mut dyn FnMut(Act)) {
        let (def, carried) = (&weapons[self.carried[slot].weapon], &mut self.carried[slot]);
        let room = def.magazine.saturating_sub(carried.loaded);
        let rounds =
            room.min(if def.reload_each { 1 } else { room }).min(carried.reserve.unwrap_or(room));
        (carried.loaded, carried.reserve) =
            (carried.loaded + rounds, carried.reserve.map(|reserve| reserve - rounds));
        let weapon = carried.weapon;
        if !self.reload(weapons) {
            act(Act::Reloaded(weapon));
        }
    }
}
