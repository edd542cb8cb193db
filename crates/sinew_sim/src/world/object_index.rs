//! The objects as a tick sees them, in trees that find those near a place.

use arrayvec::ArrayVec;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sinew_collision::BoundsTree;
use sinew_core::collision::BodyMotion;
use sinew_core::{Time, Vec3};

use crate::navigation::obstacle::ObstacleHash;
use crate::world::slots::Slots;
use crate::{Content, HolderId, Object, ObjectKind, PropPose};

/// The most objects that one pass of a query sorts.
const BATCH: usize = 32;

/// What an object can be asked about. Each has a tree of its own, so that triggers cost a move nothing.
#[derive(Clone, Copy)]
pub(crate) enum Layer {
    /// Objects with solids.
    Solid,
    /// Objects with volumes that change a pawn's movement or tags.
    Volume,
    /// Objects with a trigger.
    Trigger,
    /// Objects with an actor or tags.
    Findable,
    /// Objects with solids that move by themselves on this tick.
    Moving,
}

const LAYERS: usize = 5;

/// An object, and where it is at the start and at the end of a tick.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ObjectView {
    pub object: Object,
    pub from: PropPose,
    pub to: PropPose,
    /// The reading of the object's route clock when the tick ends.
    pub end_clock: Time,
    /// The lowest and highest corners of a box around the object, at both ends of the tick.
    pub bounds: [Vec3; 2],
    /// For each [`Layer`], whether the object is in its tree.
    layers: [bool; LAYERS],
    /// The object's share of [`ObjectIndex::obstacles`].
    obstacle: ObstacleHash,
}

sinew_core::clone_in_place!(ObjectView { object, from, to, end_clock, bounds, layers, obstacle });

impl ObjectView {
    fn blank() -> Self {
        let pose = PropPose::default();
        let bounds = [Vec3::ZERO; 2];
        Self {
            object: Object::blank(),
            from: pose,
            to: pose,
            end_clock: Time::ZERO,
            bounds,
            layers: [false; LAYERS],
            obstacle: ObstacleHash::default(),
        }
    }

    /// How the object moves in a tick of this length. Returns `None` if it stays still.
    pub(crate) fn motion(&self, seconds: f32) -> Option<BodyMotion> {
        let Self { from, to, .. } = self;
        (from != to).then(|| {
            BodyMotion::new(
                from.pivot + from.shift,
                to.shift - from.shift,
                from.turn_to(to),
                seconds,
            )
        })
    }

    /// Whether the object moves on this tick, and no pawn carries it.
    pub(crate) fn moves_by_itself(&self) -> bool {
        self.from != self.to && self.object.attachment.is_none()
    }

    pub(crate) fn touches(&self, [least, most]: [Vec3; 2]) -> bool {
        self.bounds[0].cmple(most).all() && least.cmple(self.bounds[1]).all()
    }
}

/// Every object but the projectiles, which nothing can meet.
#[derive(Clone, Debug, Default)]
pub(crate) struct ObjectIndex {
    views: Slots<ObjectView>,
    /// A tree for each [`Layer`], whose numbers are slots of `views`.
    trees: [BoundsTree; LAYERS],
    /// The objects that pawns carry, in order of id. They are in no tree of solids, since lag compensation moves them.
    carried: Vec<HolderId>,
    /// The hash of the objects that change a navigation mesh.
    pub obstacles: ObstacleHash,
}

impl ObjectIndex {
    pub(crate) fn get(&self, id: HolderId) -> Option<&ObjectView> {
        self.views.get(id)
    }

    /// Every object, in order of id.
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &ObjectView> + Clone {
        self.views.iter()
    }

    /// The ids of the objects that pawns carry, in order.
    pub(crate) fn carried(&self) -> &[HolderId] {
        &self.carried
    }

    #[inline]
    pub(crate) fn has_any(&self, layer: Layer) -> bool {
        !self.trees[layer as usize].is_empty()
    }

    /// Takes an object as a tick begins, in which its route's clock will reach `end_clock`.
    pub(crate) fn begin_tick(&mut self, content: &Content, object: &Object, end_clock: Time) {
        if !matches!(object.kind, ObjectKind::Projectile(_)) {
            self.set(content, object, object.pose(content), end_clock);
        }
    }

    /// Takes an object that has changed in the middle of a tick. Where it began the tick is kept.
    pub(crate) fn refresh(&mut self, content: &Content, object: &Object) {
        match self.get(object.id) {
            Some(view) => self.set(content, object, view.from, view.end_clock),
            None => self.begin_tick(content, object, object.clock),
        }
    }

    /// Has an object stand at `at` for this tick, turned by `yaw` degrees.
    pub(crate) fn place(&mut self, content: &Content, id: HolderId, at: Vec3, yaw: f32) {
        let Some(slot) = self.views.slot_of(id) else { return };
        let view = self.views.in_slot_mut(slot);
        view.object.at = at;
        view.object.yaw = yaw;
        view.from = view.object.pose(content);
        self.measure(content, slot);
    }

    fn set(&mut self, content: &Content, object: &Object, from: PropPose, end_clock: Time) {
        let slot = self.views.claim(object.id, ObjectView::blank);
        let view = self.views.in_slot_mut(slot);
        view.object.clone_from(object);
        view.from = from;
        view.end_clock = end_clock;
        self.measure(content, slot);
    }

    /// Works out where the object in a slot ends the tick, its bounds and its layers.
    fn measure(&mut self, content: &Content, slot: u32) {
        let view = self.views.in_slot_mut(slot);
        let object = &view.object;
        let filed = (view.bounds, view.layers);
        view.to = object.pose_after_tick(content, view.end_clock);
        view.layers = [false; LAYERS];

        if let Some(object_type) = content.object_type(object.kind) {
            let [from, to] = [view.from, view.to].map(|pose| object_type.bounds(pose));
            view.bounds = [from[0].min(to[0]), from[1].max(to[1])];

            let is_free = object.attachment.is_none();
            let layers = [
                object_type.has_solids && is_free,
                object_type.has_felt_volume && is_free,
                object_type.has_trigger,
                object_type.is_findable,
                object_type.has_solids && view.moves_by_itself(),
            ];
            view.layers = layers.map(|is_in| is_in && object.on);
        }
        let obstacle = ObstacleHash::of(content, object);
        self.obstacles.replace(std::mem::replace(&mut view.obstacle, obstacle), obstacle);

        if (view.bounds, view.layers) != filed {
            self.file(slot);
        }
        self.list_if_carried(slot);
    }

    /// Puts the object in a slot into the trees of its layers, and takes it out of the others.
    fn file(&mut self, slot: u32) {
        let view = self.views.in_slot(slot);
        for (tree, is_in) in self.trees.iter_mut().zip(view.layers) {
            if is_in {
                tree.set(slot, view.bounds);
            } else {
                tree.remove(slot);
            }
        }
    }

    /// Has `carried` list the object in a slot if a pawn carries it, and not otherwise.
    fn list_if_carried(&mut self, slot: u32) {
        let view = self.views.in_slot(slot);
        match (self.carried.binary_search(&view.object.id), view.object.attachment) {
            (Err(index), Some(_)) => self.carried.insert(index, view.object.id),
            (Ok(index), None) => {
                self.carried.remove(index);
            }
            _ => {}
        }
    }

    pub(crate) fn remove(&mut self, id: HolderId) {
        if let Some(slot) = self.views.remove(id) {
            // The slot's next object starts with what is left here.
            let view = self.views.in_slot_mut(slot);
            view.layers = [false; LAYERS];
            self.obstacles.replace(std::mem::take(&mut view.obstacle), ObstacleHash::default());

            self.file(slot);
            self.carried.retain(|&carried| carried != id);
        }
    }

    /// Takes out the objects that are not to be kept.
    pub(crate) fn retain(&mut self, keep: impl Fn(HolderId) -> bool) {
        for rank in (0..self.views.len()).rev() {
            if let Some(id) = self.views.id_at(rank).filter(|&id| !keep(id)) {
                self.remove(id);
            }
        }
    }

    /// Calls `found` with each object of a layer whose bounds touch a box, in order of id.
    pub(crate) fn within<'a>(
        &'a self,
        layer: Layer,
        bounds: [Vec3; 2],
        mut found: impl FnMut(&'a ObjectView),
    ) {
        // The tree's order depends on its past. So each pass takes the lowest ids that the last one left.
        let mut last = None;
        loop {
            let mut lowest = ArrayVec::<&ObjectView, { BATCH + 1 }>::new();
            self.trees[layer as usize].within(bounds, |slot| {
                let view = self.views.in_slot(slot);
                if view.touches(bounds) && Some(view.object.id) > last {
                    let index = lowest.partition_point(|other| other.object.id < view.object.id);
                    lowest.insert(index, view);
                    lowest.truncate(BATCH);
                }
            });

            for &view in &lowest {
                found(view);
            }
            if lowest.len() < BATCH {
                return;
            }
            last = lowest.last().map(|view| view.object.id);
        }
    }

    /// Calls `found` with each solid object that a ray may meet, in no fixed order.
    pub(crate) fn along<'a>(
        &'a self,
        origin: Vec3,
        direction: Vec3,
        range: f32,
        mut found: impl FnMut(&'a ObjectView),
    ) {
        let tree = &self.trees[Layer::Solid as usize];
        tree.along(origin, direction, range, |slot| found(self.views.in_slot(slot)));
    }
}

impl PartialEq for ObjectIndex {
    fn eq(&self, other: &Self) -> bool {
        self.views == other.views
    }
}

impl Serialize for ObjectIndex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for ObjectIndex {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut index = Self::default();
        for view in Vec::<ObjectView>::deserialize(deserializer)? {
            let slot = index.views.claim(view.object.id, ObjectView::blank);
            index.obstacles.replace(ObstacleHash::default(), view.obstacle);
            *index.views.in_slot_mut(slot) = view;
            index.file(slot);
            index.list_if_carried(slot);
        }
        Ok(index)
    }
}
