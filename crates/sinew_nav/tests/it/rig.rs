//! Real movers that are steered by navigators, with no simulation around them.

use sinew_collision::{BoxDef, Geometry, Shapes};
use sinew_core::collision::{Capsule, Collision, Contact, RayHit};
use sinew_core::level::Volume;
use sinew_core::{PawnId, Time, Vec3};
use sinew_movement::features::{Climbing, Swimming, Traversal};
use sinew_movement::{Crowd, CrowdMember, Features, Mover, MoverDef};
use sinew_nav::{
    Agent, Baker, Intent, NavMesh, Navigator, Neighbour, Path, PathSearch, Piece, Progress,
    Surroundings, Travel, Walker,
};

const TICK: Time = Time::from_frames(1);
/// The polygons that are searched in one tick.
const BUDGET: u32 = 2000;

pub(crate) fn at(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

/// A box between two corners.
pub(crate) fn block(least: [f32; 3], most: [f32; 3]) -> BoxDef {
    let [least, most] = [least, most].map(Vec3::from);
    BoxDef::new(least.midpoint(most), most - least)
}

/// A floor that reaches `half` metres each way from the origin, with these boxes on it.
pub(crate) fn yard(half: f32, boxes: impl IntoIterator<Item = BoxDef>) -> Shapes {
    [block([-half, -1.0, -half], [half, 0.0, half])].into_iter().chain(boxes).collect()
}

/// A pawn that can only walk.
pub(crate) fn walker() -> Agent {
    let mut agent = jumper();
    agent.can_jump = false;
    agent.can_crouch = false;
    agent
}

/// A pawn that walks, crouches and jumps 0.9 m.
pub(crate) fn jumper() -> Agent {
    Agent::new(MoverDef::default())
}

/// A pawn that also vaults, mantles, climbs and swims.
pub(crate) fn athlete() -> Agent {
    let features = Features::default().with(Traversal::default()).unwrap();
    let mut agent = jumper();
    agent.features = features.with(Climbing::default()).unwrap().with(Swimming::default()).unwrap();
    agent
}

/// Each way of travelling that a path uses, in order, with no repeats in a row.
pub(crate) fn travels(path: &Path) -> Vec<Travel> {
    let mut travels: Vec<_> = path.points().iter().skip(1).map(|point| point.travel).collect();
    travels.dedup();
    travels
}

pub(crate) struct Pawn {
    pub mover: Mover,
    /// A pawn with none stands still, as a player might.
    pub navigator: Option<Navigator>,
}

/// A level with its mesh, and pawns.
pub(crate) struct Rig {
    pub agent: Agent,
    pub level: Geometry,
    pub mesh: NavMesh,
    pub pawns: Vec<Pawn>,
    search: PathSearch,
}

impl Rig {
    pub(crate) fn new(agent: Agent, shapes: &Shapes) -> Self {
        let level = Geometry::new(shapes);
        let mesh = Baker::new(agent.clone()).bake(&[Piece::new(0, &level)], &[]).unwrap();
        Self { agent, level, mesh, pawns: Vec::new(), search: PathSearch::default() }
    }

    pub(crate) fn path(&mut self, from: Vec3, to: Vec3) -> Path {
        self.search.find(&self.mesh, from, to)
    }

    /// Adds a pawn that goes to within half a metre of `to`.
    pub(crate) fn send(&mut self, from: Vec3, to: Vec3) {
        let mut navigator = Navigator::default();
        navigator.go_to(to, 0.5);
        self.pawns
            .push(Pawn { mover: Mover::at(from + Vec3::Y * 0.1), navigator: Some(navigator) });
    }

    pub(crate) fn navigator(&mut self, pawn: usize) -> &mut Navigator {
        self.pawns[pawn].navigator.as_mut().unwrap()
    }

    /// Sends one pawn alone. Returns the seconds that it takes to arrive, if it does within `limit`.
    pub(crate) fn walk(&mut self, from: Vec3, to: Vec3, limit: f32) -> Option<f32> {
        self.pawns.clear();
        self.send(from, to);
        self.run(limit).filter(|_| self.pawns[0].mover.position.distance(to) < 1.0)
    }

    /// Runs until no pawn is on its way, and returns the seconds that that took, if it is within `limit`.
    pub(crate) fn run(&mut self, limit: f32) -> Option<f32> {
        (1..=(limit * 60.0) as u32).map(|tick| tick as f32 / 60.0).find(|_| {
            self.step();
            self.pawns
                .iter()
                .flat_map(|pawn| &pawn.navigator)
                .all(|navigator| navigator.progress() != Progress::Moving)
        })
    }

    pub(crate) fn step(&mut self) {
        let Agent { def, features, .. } = &self.agent;
        let member = |(pawn, id): (&Pawn, u32)| {
            CrowdMember::new(PawnId(id), pawn.mover.capsule(def), pawn.mover.velocity)
        };
        let members: Vec<_> = self.pawns.iter().zip(0..).map(member).collect();
        let intents: Vec<_> =
            self.pawns.iter().map(|pawn| pawn.navigator.as_ref().map(Navigator::intent)).collect();
        let mut crowd = Crowd::default();
        crowd.gather(members.iter().copied(), TICK.seconds());

        for (pawn, own) in self.pawns.iter_mut().zip(members) {
            let around = Around {
                level: &self.level,
                mesh: &self.mesh,
                crowd: &crowd,
                intents: &intents,
                own,
            };
            let walker = Walker::new(&pawn.mover, def, features, TICK);
            let controls = pawn
                .navigator
                .as_mut()
                .map(|navigator| navigator.steer(&walker, &around))
                .unwrap_or_default();
            features.step(&mut pawn.mover, def, &controls.move_input(), &around, TICK);
        }

        let mut budget = BUDGET;
        for navigator in self.pawns.iter_mut().flat_map(|pawn| &mut pawn.navigator) {
            if budget > 0 {
                budget -= navigator.serve(&mut self.search, &self.mesh, budget);
            }
        }
    }
}

/// What one pawn meets.
struct Around<'a> {
    level: &'a Geometry,
    mesh: &'a NavMesh,
    crowd: &'a Crowd,
    intents: &'a [Option<Intent>],
    own: CrowdMember,
}

impl Surroundings for Around<'_> {
    fn mesh(&self) -> Option<&NavMesh> {
        Some(self.mesh)
    }

    fn neighbours(&self, bounds: [Vec3; 2], mut found: impl FnMut(Neighbour)) {
        self.crowd.within(bounds, |other| {
            if other.id != self.own.id {
                found(Neighbour::new(
                    other.capsule,
                    other.velocity,
                    self.intents[other.id.0 as usize],
                ));
            }
        });
    }
}

impl Collision for Around<'_> {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        self.level.cast_ray(origin, direction, range)
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        self.level.contacts(capsule, reach, found);
        self.crowd.contacts(&self.own, capsule, reach, found);
    }

    fn volumes(&self, capsule: &Capsule, found: &mut dyn FnMut(&Volume)) {
        self.level.volumes(capsule, found);
    }
}
