//! Weapons as a table gives them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::data::{Loader, Value};
use sinew_core::{CellId, Table, Tag, Time, Vec2, math};

sinew_core::define_id!(
    /// Names a [`WeaponDef`].
    WeaponId, "$id:weapon", "weapons"
);
sinew_core::define_id!(
    /// Names a [`RecoilPattern`].
    RecoilId, "$id:recoil pattern", "recoil_patterns"
);

/// What sort of weapon it is, for menus and tables. The last two are swung.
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

/// What a pull of the trigger does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FireMode {
    /// One shot.
    #[default]
    Semi,
    /// `burst` shots.
    Burst,
    /// Shots until it is let go.
    Auto,
}

/// The degrees [right, up] that each shot of a run kicks, as `[recoil_patterns]` lists them. It repeats.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct RecoilPattern(pub Vec<[f32; 2]>);

/// A weapon, as `[weapons.NAME]` or a row of a table defines it. Units are metres, seconds and degrees.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WeaponDef {
    /// The weapon that it is a variant of. What it leaves out comes from that one.
    pub family: Option<WeaponId>,
    /// Its sort.
    pub class: WeaponClass,
    /// The only cell that it can be held in.
    pub cell: Option<CellId>,
    /// Of each pellet, or at the middle of a blast; 20 by default.
    pub damage: f32,
    /// What its hits are, for `on_hit` under `[combat]`.
    pub damage_tag: Option<Tag>,
    /// How far it reaches; 50 by default.
    pub range: f32,
    /// Where its damage starts to fall; at `range` by default.
    pub falloff: Option<f32>,
    /// The share of its damage that is left at `range`; 0.5 by default.
    pub far_damage: f32,
    /// Taken off the resistance of each layer that it meets.
    pub penetration: f32,
    /// What a pull of the trigger does.
    pub fire: FireMode,
    /// Shots a minute; 300 by default.
    pub rpm: f32,
    /// The shots of a burst; 3 by default.
    pub burst: u8,
    /// Rays or projectiles in a shot; 1 by default.
    pub pellets: u8,
    /// From the aim to the edge of its cone.
    pub spread: f32,
    /// Shots between reloads; with 0 it needs none.
    pub magazine: u16,
    /// Spare rounds that it comes with; by default, without end.
    pub reserve: Option<u16>,
    /// How long a reload takes; 1.5 by default.
    pub reload: Time,
    /// Whether `reload` loads one round, so that firing can cut a reload short.
    pub reload_each: bool,
    /// The name of its reload animation.
    pub reload_animation: String,
    /// How long it takes to draw; 0.3 by default.
    pub draw: Time,
    /// Its recoil pattern; by default, straight up by 1.
    pub recoil: Option<RecoilId>,
    /// Multiplies its recoil; 0 by default.
    pub kick: f32,
    /// The field of view when it is aimed; 50 by default.
    pub fov: f32,
    /// The speed of its projectiles; with 0 it fires rays.
    pub speed: f32,
    /// The gravity on its projectiles; 9.8 by default.
    pub gravity: f32,
    /// Its projectiles bounce, and go off after this long.
    pub fuse: Option<Time>,
    /// The radius of its explosion.
    pub blast: f32,
    /// The width of a swing; 100 by default.
    pub arc: f32,
    /// Before a swing can hit; 0.15 by default.
    pub windup: Time,
    /// How long a swing can hit for; 0.1 by default.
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
            arc: 100.0,
            windup: Time::from_millis(150),
            active: Time::from_millis(100),
        }
    }
}

impl WeaponDef {
    /// Whether it is swung.
    pub fn is_melee(&self) -> bool {
        matches!(self.class, WeaponClass::Blade | WeaponClass::Blunt)
    }

    /// Whether a pawn that is mounted in `cell` may hold it.
    pub fn suits(&self, cell: Option<CellId>) -> bool {
        self.cell.is_none_or(|only| Some(only) == cell)
    }

    /// The time from one shot to the next, at `rate` times its own.
    pub fn interval(&self, rate: f32) -> Time {
        Time::from_seconds(60.0 / f64::from(math::between(self.rpm * rate, 0.1, 12_000.0)))
    }

    /// The damage of one pellet at a distance.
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

    /// The damage of its explosion at a distance from the middle. It falls evenly to nothing.
    pub fn blast_at(&self, distance: f32) -> f32 {
        self.damage * math::between(1.0 - distance / self.blast, 0.0, 1.0)
    }

    /// The degrees (right, up) that the `shot`th of a run kicks.
    pub fn kick_of(&self, patterns: &Table<RecoilId, RecoilPattern>, shot: u16) -> Vec2 {
        let keys = self
            .recoil
            .and_then(|pattern| patterns.get(pattern))
            .map_or(&[][..], |pattern| &pattern.0);
        keys.get(usize::from(shot) % keys.len().max(1)).map_or(Vec2::Y, |key| Vec2::from(*key))
            * self.kick
    }

    /// Reports each number that is out of range. `node` is where this was written.
    pub fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        let ranges = [
            ("damage", self.damage, 0.0..=1e6),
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
        ranges
            .into_iter()
            .for_each(|(key, value, range)| loader.require_within(node, key, value, range));
        loader.require(
            self.fuse.is_none() || self.speed > 0.0,
            node.at("fuse"),
            "a fuse needs a `speed` above 0",
        );
    }
}
