//! Places to take cover, and the ways between them.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::data::{Loader, Value};
use crate::{Severity, Table, did_you_mean};

crate::define_id!(
    /// The id of a [`CoverGraph`].
    CoverGraphId, "$id:cover graph", "cover_graphs"
);

/// One place to take cover.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CoverAnchor {
    /// The anchor's name, which is unique in its graph.
    pub name: String,
    /// The foot of the cover, in the world.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The direction from the cover to the pawn behind it.
    #[schemars(with = "[f32; 3]")]
    pub normal: Vec3,
    /// How far the cover reaches along its face, in metres.
    pub width: f32,
    /// The cover's height, in metres; 1.2 by default.
    #[serde(default = "waist_high")]
    pub height: f32,
    /// Whether a pawn can lean out on the left.
    #[serde(default)]
    pub peek_left: bool,
    /// Whether a pawn can lean out on the right.
    #[serde(default)]
    pub peek_right: bool,
}

impl CoverAnchor {
    /// Cover of the usual height, with both ends closed.
    pub fn new(name: String, position: Vec3, normal: Vec3, width: f32) -> Self {
        Self {
            name,
            position,
            normal,
            width,
            height: waist_high(),
            peek_left: false,
            peek_right: false,
        }
    }
}

fn waist_high() -> f32 {
    1.2
}

/// The cover of one map.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CoverGraph {
    /// The places to take cover.
    pub anchors: Vec<CoverAnchor>,
    /// Pairs of anchor names that a pawn can move between.
    pub edges: Vec<[String; 2]>,
    /// For each anchor, the indices in `anchors` of its neighbours.
    #[serde(skip)]
    links: Vec<Vec<usize>>,
}

impl CoverGraph {
    /// Reads and checks `[cover_graphs]`.
    #[doc(hidden)]
    pub fn read_all(loader: &mut Loader<'_>) -> Table<CoverGraphId, Self> {
        let graphs = loader.read_all::<CoverGraphId, Self>();
        loader.check_all(&graphs, |loader, _, graph, node| graph.check(loader, node));
        graphs.map(|_, graph| graph.linked())
    }

    /// The indices in `anchors` of those that share an edge with the one at index `anchor`.
    pub fn neighbours(&self, anchor: usize) -> &[usize] {
        self.links.get(anchor).map_or(&[], Vec::as_slice)
    }

    /// Adds the anchors that a level's model places. Two of them are neighbours if they are near, and face the same way.
    #[doc(hidden)]
    pub fn add_placed(&mut self, anchors: Vec<CoverAnchor>) {
        /// The most metres between the ends of two neighbours.
        const MAX_GAP: f32 = 4.0;
        /// The cosine of the widest angle between their normals, and the most metres between their feet in height.
        const MIN_COSINE: f32 = 0.7;
        const MAX_RISE: f32 = 0.5;

        let first = self.anchors.len();
        self.anchors.extend(anchors);
        self.links.resize(self.anchors.len(), Vec::new());

        for (index, anchor) in self.anchors.iter().enumerate().skip(first) {
            for (earlier, other) in self.anchors[..index].iter().enumerate().skip(first) {
                let offset = other.position - anchor.position;
                let gap = offset.length() - (anchor.width + other.width) / 2.0;
                if gap <= MAX_GAP
                    && offset.y.abs() <= MAX_RISE
                    && anchor.normal.dot(other.normal) >= MIN_COSINE
                {
                    self.links[index].push(earlier);
                    self.links[earlier].push(index);
                }
            }
        }
    }

    fn linked(&self) -> Self {
        let places: BTreeMap<_, _> = self
            .anchors
            .iter()
            .zip(0..)
            .map(|(anchor, at)| (anchor.name.to_lowercase(), at))
            .collect();

        let mut links = vec![Vec::<usize>::new(); self.anchors.len()];
        for edge in &self.edges {
            if let [Some(&a), Some(&b)] = edge.each_ref().map(|end| places.get(&end.to_lowercase()))
            {
                links[a].push(b);
                links[b].push(a);
            }
        }

        Self { links, ..self.clone() }
    }

    fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        let mut names = BTreeSet::new();
        for (anchor, node) in self.anchors.iter().zip(node.at("anchors").items()) {
            loader.require(
                !anchor.name.trim().is_empty(),
                node.at("name"),
                "an anchor needs a name",
            );

            loader.require(
                names.insert(anchor.name.to_lowercase()),
                node.at("name"),
                "two anchors have this name",
            );

            loader.require(
                anchor.width > 0.0,
                node.at("width"),
                "an anchor's width must be above 0",
            );

            loader.require(
                anchor.normal.try_normalize().is_some(),
                node.at("normal"),
                "an anchor's normal must have a length",
            );
            if anchor.normal.y != 0.0 && anchor.normal.with_y(0.0).try_normalize().is_none() {
                let message = "this normal points straight up or down, so only a pawn with sideways gravity can take the cover";
                loader.problems.report(
                    Severity::Warning,
                    node.at("normal").span,
                    message.to_owned(),
                    None,
                );
            }

            loader.require_within(node, "height", anchor.height, 0.01..=1000.0);
            loader.require(
                crate::math::in_world(anchor.position),
                node.at("position"),
                "this is outside the world",
            );
        }

        for end in node.at("edges").items().iter().flat_map(Value::items) {
            let name = end.as_text().unwrap_or_default();
            if !names.contains(&name.to_lowercase()) && !loader.problems.is_full() {
                let help =
                    did_you_mean(name, self.anchors.iter().map(|anchor| anchor.name.as_str()));
                loader.problems.report(
                    Severity::Error,
                    end.span,
                    format!("unknown anchor `{name}`"),
                    help,
                );
            }
        }
    }
}
