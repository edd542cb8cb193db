//! Weapon definitions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::data::{Loader, Value};
use sinew_core::{CellId, Table, Tag, Time, Vec2, math};

sinew_core::define_id!(
    /// The id of a [`WeaponDef`].
    WeaponId, "$id:weapon", "weapons"
);
sinew_core::define_id!(
    /// The id of a [`RecoilPattern`].
    RecoilId, "$id:recoil pattern", "recoil_patterns"
);

/// A weapon's class, for menus and tables. `blade` and `blunt` weapons are swung, and the rest are fired.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "they are what their names say")]
pub enum WeaponClass {
    #[default]
    Pistol,
    Revolver,
    Smg,
    Carbine,
    Rifle,
    Shotgun,
    Sniper,
    MachineGun,
    Launcher,
    Bow,
    Thrown,
    Energy,
    Blade,
    Blunt,
}

impl WeaponClass {
    /// The class's name, as a pack writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pistol => "pistol",
            Self::Revolver => "revolver",
            Self::Smg => "smg",
            Self::Carbine => "carbine",
            Self::Rifle => "rifle",
            Self::Shotgun => "shotgun",
            Self::Sniper => "sniper",
            Self::MachineGun => "machine_gun",
            Self::Launcher => "launcher",
            Self::Bow => "bow",
            Self::Thrown => "thrown",
            Self::Energy => "energy",
            Self::Blade => "blade",
            Self::Blunt => "blunt",
        }
    }
}

/// What a pull of the trigger does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FireMode {
    /// A pull fires one shot.
    #[default]
    Semi,
    /// A pull fires `burst` shots.
    Burst,
    /// The weapon fires until the trigger is let go.
    Auto,
}

/// The kick of each shot in a row, in degrees `[right, up]`, as `[recoil_patterns]` lists them. The list repeats.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct RecoilPattern(pub Vec<[f32; 2]>);

/// A weapon, as `[weapons.NAME]` or a row of a table defines it. Units are metres, seconds and degrees.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WeaponDef {
    /// The weapon that this one is a variant of. Keys that are left out come from that weapon.
    pub family: Option<WeaponId>,
    /// The weapon's class.
    pub class: WeaponClass,
    /// The only cell in which the weapon can be held.
    pub cell: Option<CellId>,
    /// The damage of each pellet, or at the middle of a blast; 20 by default.
    pub damage: f32,
    /// The kind of damage, which `on_hit` under `[combat]` matches.
    pub damage_tag: Option<Tag>,
    /// The weapon's reach, in metres; 50 by default.
    pub range: f32,
    /// The distance at which damage starts to fall, in metres; `range` by default.
    pub falloff: Option<f32>,
    /// The share of the damage that is left at `range`; 0.5 by default.
    pub far_damage: f32,
    /// Armour penetration, which is taken off the resistance of each layer that a shot meets.
    pub penetration: f32,
    /// Whether shots pass through walls at all. By default rays do, and so do projectiles with some `penetration` and
    /// with no `blast` or `fuse`.
    pub penetrates: Option<bool>,
    /// What a pull of the trigger does.
    pub fire: FireMode,
    /// The rate of fire, in shots a minute; 300 by default.
    pub rpm: f32,
    /// The number of shots in a burst; 3 by default.
    pub burst: u8,
    /// The number of rays or projectiles in one shot; 1 by default.
    pub pellets: u8,
    /// The angle from the aim to the edge of the cone of fire, in degrees.
    pub spread: f32,
    /// The number of shots between reloads. With 0, the weapon never reloads.
    pub magazine: u16,
    /// The spare rounds that the weapon comes with; unlimited by default.
    pub reserve: Option<u16>,
    /// The seconds that a reload takes; 1.5 by default.
    pub reload: Time,
    /// Whether `reload` loads one round, so that firing can cut a reload short.
    pub reload_each: bool,
    /// The name of the weapon's reload animation.
    pub reload_animation: String,
    /// The seconds that drawing the weapon takes; 0.3 by default.
    pub draw: Time,
    /// The weapon's recoil pattern. By default each shot kicks 1° straight up.
    pub recoil: Option<RecoilId>,
    /// The factor on the recoil pattern; 0 by default, which is no recoil.
    pub kick: f32,
    /// The field of view while the weapon is aimed, in degrees; 50 by default.
    pub fov: f32,
    /// The speed of the weapon's projectiles, in m/s. With 0, it fires rays.
    pub speed: f32,
    /// The gravity on the weapon's projectiles, in m/s²; 9.8 by default.
    pub gravity: f32,
    /// With a fuse, projectiles bounce, and go off after this many seconds.
    pub fuse: Option<Time>,
    /// The radius of the explosion, in metres. With 0 there is none.
    pub blast: f32,
    /// The metres within which bots hear a shot, or its explosion; 40 by default.
    pub noise: f32,
    /// The width of a swing, in degrees; 100 by default.
    pub arc: f32,
    /// The seconds before a swing can hit; 0.15 by default.
    pub windup: Time,
    /// The seconds for which a swing can hit; 0.1 by default.
    pub active: Time,
}

impl Default for WeaponDef {
    fn default() -> Self {
        Self {
            family: None,
            class: WeaponClass::Pistol,
            cell: None,
            damage: 20.0,
            damage_tag: None,
            range: 50.0,
            falloff: None,
            far_damage: 0.5,
            penetration: 0.0,
            penetrates: None,
            fire: FireMode::Semi,
            rpm: 300.0,
            burst: 3,
            pellets: 1,
            spread: 0.0,
            magazine: 0,
            reserve: None,
            reload: Time::from_millis(1500),
            reload_each: false,
            reload_animation: String::new(),
            draw: Time::from_millis(300),
            recoil: None,
            kick: 0.0,
            fov: 50.0,
            speed: 0.0,
            gravity: 9.8,
            fuse: None,
            blast: 0.0,
            noise: 40.0,
            arc: 100.0,
            windup: Time::from_millis(150),
            active: Time::from_millis(100),
        }
    }
}

impl WeaponDef {
    /// The time after which a projectile with no fuse is dropped.
    pub const LONGEST_FLIGHT: Time = Time::from_millis(30_000);

    /// Whether the weapon's shots pass through walls that are weak enough.
    pub fn can_penetrate(&self) -> bool {
        let is_solid_shot = self.penetration > 0.0 && self.blast == 0.0 && self.fuse.is_none();
        self.penetrates.unwrap_or(self.speed == 0.0 || is_solid_shot)
    }

    /// Whether the weapon is swung.
    pub fn is_melee(&self) -> bool {
        matches!(self.class, WeaponClass::Blade | WeaponClass::Blunt)
    }

    /// Whether a pawn that is mounted in `cell` may hold the weapon.
    pub fn suits(&self, cell: Option<CellId>) -> bool {
        self.cell.is_none_or(|only| Some(only) == cell)
    }

    /// The time from one shot to the next, at `rate` times the weapon's own rate of fire.
    pub fn interval(&self, rate: f32) -> Time {
        Time::from_seconds(60.0 / f64::from(math::between(self.rpm * rate, 0.1, 12_000.0)))
    }

    /// The damage of one pellet at a distance in metres. It is 0 beyond the weapon's range.
    pub fn damage_at(&self, distance: f32) -> f32 {
        let start = self.falloff.unwrap_or(self.range);
        match distance {
            _ if distance > self.range => 0.0,
            _ if distance <= start => self.damage,
            _ => {
                self.damage
                    * (1.0 - (1.0 - self.far_damage) * (distance - start) / (self.range - start))
            }
        }
    }

    /// The damage of the explosion at a distance in metres from its middle. It falls evenly to 0 at the blast's edge.
    pub fn blast_at(&self, distance: f32) -> f32 {
        self.damage * math::between(1.0 - distance / self.blast, 0.0, 1.0)
    }

    /// The kick of the `shot`th shot in a row, in degrees (right, up).
    pub fn kick_of(&self, patterns: &Table<RecoilId, RecoilPattern>, shot: u16) -> Vec2 {
        let keys = self
            .recoil
            .and_then(|pattern| patterns.get(pattern))
            .map_or(&[][..], |pattern| &pattern.0);

        keys.get(usize::from(shot) % keys.len().max(1)).map_or(Vec2::Y, |key| Vec2::from(*key))
            * self.kick
    }

    /// Reports each number that is out of range. `node` is where the weapon was written.
    pub fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        let ranges = [
            ("damage", self.damage, 0.0..=1e6),
            ("noise", self.noise, 0.0..=1000.0),
            ("range", self.range, 0.01..=if self.is_melee() { 50.0 } else { 2000.0 }),
            ("falloff", self.falloff.unwrap_or(0.0), 0.0..=self.range),
            ("far_damage", self.far_damage, 0.0..=1.0),
            ("penetration", self.penetration, 0.0..=100.0),
            ("rpm", self.rpm, 1.0..=6000.0),
            ("burst", self.burst.into(), 1.0..=32.0),
            ("pellets", self.pellets.into(), 1.0..=32.0),
            ("spread", self.spread, 0.0..=90.0),
            ("reload", self.reload.seconds(), 0.01..=600.0),
            ("draw", self.draw.seconds(), 0.0..=60.0),
            ("kick", self.kick, 0.0..=45.0),
            ("fov", self.fov, 1.0..=170.0),
            ("speed", self.speed, 0.0..=2000.0),
            ("gravity", self.gravity, -100.0..=100.0),
            ("fuse", self.fuse.map_or(0.0, Time::seconds), 0.0..=60.0),
            ("blast", self.blast, 0.0..=100.0),
            ("arc", self.arc, 1.0..=360.0),
            ("windup", self.windup.seconds(), 0.0..=60.0),
            ("active", self.active.seconds(), 0.001..=60.0),
        ];

        for (key, value, range) in ranges {
            loader.require_within(node, key, value, range);
        }

        loader.require(
            self.fuse.is_none() || self.speed > 0.0,
            node.at("fuse"),
            "a fuse needs a `speed` above 0",
        );
    }
}
