//! The settings of the step `find`, whose numbers are magnitudes.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::{TagQuery, math};

use crate::{Findable, Magnitude, Shape, TargetQuery, Teams};

/// The region that a `find` searches. Lengths are in metres.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[schemars(rename = "Shape")]
enum ShapeDef {
    /// The pawn itself.
    #[serde(rename = "self")]
    #[schemars(with = "bool")]
    Own,
    /// A ray of this length along the aim, from the eyes. Walls and the first pawn stop it.
    Ray(Magnitude),
    /// A sphere of this radius around the pawn's middle.
    Sphere(Magnitude),
    /// A cone around the aim, from the eyes.
    Cone {
        /// The cone's length, in metres.
        range: Magnitude,
        /// The angle from the aim to the cone's edge, in degrees.
        half_angle: Magnitude,
    },
    /// A box of this width, height and length that starts at the pawn and runs the way that it faces.
    Box([Magnitude; 3]),
    /// The whole world, with no regard to walls. The match, a team and a player can use it.
    #[schemars(with = "bool")]
    All,
    /// The pawns that are inside the object's trigger, in order of id.
    #[schemars(with = "bool")]
    Inside,
}

/// A search for targets.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "TargetQuery")]
pub(crate) struct Find {
    /// The region to search.
    #[serde(alias = "$rest")]
    #[schemars(flatten)]
    shape: ShapeDef,
    /// Which teams to take; any by default.
    #[serde(default)]
    team: Teams,
    /// Only holders whose tags pass this query are taken.
    tags: Option<TagQuery>,
    /// The most holders to take, nearest first.
    limit: Option<Magnitude>,
    /// Whether a sphere, cone or box takes pawns that the level hides.
    #[serde(default)]
    through_walls: bool,
    /// The kinds of holder to take; pawns by default.
    #[serde(default)]
    among: Findable,
    /// Only members of the team with this number are taken.
    of_team: Option<Magnitude>,
    /// Whether dead pawns are taken. By default a ray passes through them, as a shot does, unless `tags` asks for the
    /// `empty_tag` of a fatal attribute. The other shapes take them.
    dead: Option<bool>,
    /// The query, if all its numbers are constants.
    #[serde(skip)]
    fixed: Option<TargetQuery>,
}

/// Gives the value of each magnitude of a search.
type Evaluate<'e> = &'e mut dyn FnMut(&Magnitude) -> f32;

impl Find {
    /// Builds the query once, if no number of it can change.
    pub(crate) fn prepare(&mut self) {
        let mut is_fixed = true;
        let query = self.build(&mut |magnitude| {
            is_fixed &= magnitude.constant().is_some();
            magnitude.constant().unwrap_or(1.0)
        });

        self.fixed = query.ok().filter(|_| is_fixed);
    }

    /// What is wrong with the numbers that are constants.
    pub(crate) fn flaw(&self) -> Option<&'static str> {
        self.build(&mut |magnitude| magnitude.constant().unwrap_or(1.0)).err()
    }

    /// The query to run now. Returns `None` if a number is out of range.
    pub(crate) fn query(&self, evaluate: Evaluate<'_>) -> Option<Cow<'_, TargetQuery>> {
        match &self.fixed {
            Some(query) => Some(Cow::Borrowed(query)),
            None => self.build(evaluate).ok().map(Cow::Owned),
        }
    }

    fn build(&self, evaluate: Evaluate<'_>) -> Result<TargetQuery, &'static str> {
        let mut query = TargetQuery::from(self.shape.build(evaluate)?);
        query.team = self.team;
        query.tags.clone_from(&self.tags);
        query.through_walls = self.through_walls;
        query.among = self.among;
        query.dead = self.dead;

        if let Some(limit) = &self.limit {
            query.limit =
                Some(
                    within(evaluate(limit), u16::MAX.into(), "`limit` is from 0 to 65,535")? as u16
                );
        }
        if let Some(team) = &self.of_team {
            query.of_team =
                Some(within(evaluate(team), u8::MAX.into(), "`of_team` is from 0 to 255")? as u8);
        }

        let has_no_body = matches!(self.among, Findable::Teams | Findable::Players);
        if has_no_body && query.shape != Shape::All {
            return Err("teams and players have no place, so they are found with `all = true`");
        }
        Ok(query)
    }
}

impl ShapeDef {
    fn build(&self, evaluate: Evaluate<'_>) -> Result<Shape, &'static str> {
        let length = |metres| within(metres, math::WORLD_LIMIT, "a range is from 0 to 16,000 m");

        Ok(match self {
            Self::Own => Shape::Own,
            Self::All => Shape::All,
            Self::Inside => Shape::Inside,
            Self::Ray(range) => Shape::Ray(length(evaluate(range))?),
            Self::Sphere(radius) => Shape::Sphere(length(evaluate(radius))?),
            Self::Cone { range, half_angle } => Shape::Cone {
                range: length(evaluate(range))?,
                half_angle: within(evaluate(half_angle), 180.0, "a half-angle is from 0 to 180")?,
            },
            Self::Box(sides) => {
                let size = sides.each_ref().map(evaluate);
                let has_volume = size.iter().all(|side| side.is_finite() && *side > 0.0);
                has_volume.then_some(Shape::Box(size)).ok_or("a box's sides must be above 0")?
            }
        })
    }
}

/// `number`, if it is from 0 to `most`.
fn within(number: f32, most: f32, flaw: &'static str) -> Result<f32, &'static str> {
    if (0.0..=most).contains(&number) { Ok(number) } else { Err(flaw) }
}
