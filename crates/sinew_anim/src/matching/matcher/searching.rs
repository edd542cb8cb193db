//! Making a query, and choosing among what it finds.

use super::{Choice, Matcher};
use crate::matching::schema::POSE;
use crate::matching::tags::{BRIEF, CALM, CHANGING, CLOSED, DOWN, LIVELY};
use crate::transform::{level, turn};
use crate::{Database, Filter, Index, Nearest, Query, Root, Side};

/// No transition goes this many seconds back, or on, in the clip that is playing.
const NEARBY: [f32; 2] = [0.6, 0.3];
/// No transition goes within this many rows of where the last few went.
const AGAIN: usize = 8;
/// When a clip must be left, a pose with a while to run may cost the best times the first number, plus the second.
const LASTING_POSE_ALLOWANCE: [f32; 2] = [1.5, 0.3];

/// A pawn that has been at rest for this many seconds is given a calm pose, and not the rest of some other motion.
const SETTLED: f32 = 0.8;

impl Matcher {
    pub(super) fn row(&self) -> usize {
        self.database.rows(self.clip).start + self.playing().0.nearest_frame(self.time)
    }

    /// The filter that some pose of a database passes, whether that is the pawn's own, and such poses' top speed.
    fn usable_filter(&self, database: &Database) -> (Filter, bool, f32) {
        let asked = Filter::new(self.drive.filter.with, self.drive.filter.without | CLOSED);
        let usable = |filter: Filter| {
            let passing =
                database.features().top_speeds.iter().filter(|(tags, _)| filter.passes(*tags));
            Some((filter, filter == asked, passing.map(|&(_, speed)| speed).reduce(f32::max)?))
        };

        let fallbacks = || {
            [Filter::new(1, CLOSED), Filter::new(0, CLOSED), Filter::default()]
                .into_iter()
                .find_map(usable)
        };

        usable(asked).or_else(fallbacks).unwrap_or_default()
    }

    /// Makes the query for a database. `posed` is false before there is any pose to go on from.
    fn ask(&mut self, database: &Database, top_speed: f32, posed: bool) {
        let schema = database.schema();
        let mut query = std::mem::take(&mut self.query);
        query.resize(schema.width(), 0.0);

        let from = self.database.features();
        let row = self.row();
        for ((value, feature), scale) in
            query[..POSE].iter_mut().zip(from.index.row(row)).zip(&from.scales)
        {
            *value = if *scale > 0.0 { feature / scale } else { 0.0 };
        }

        let home = turn(-self.root.yaw);
        if !posed {
            let ankles =
                database.rig().legs.map(|limb| database.rig().upright[limb.end].translation);
            let vectors = ankles.into_iter().chain([home * level(self.drive.velocity); 3]);
            for (value, component) in
                query[..POSE].iter_mut().zip(vectors.flat_map(|component| component.to_array()))
            {
                *value = component;
            }
        }

        // A pawn that outruns every clip is matched as if it did not, and its clip is played faster.
        let slowed = (top_speed
            / level(self.drive.wish).length().max(level(self.drive.velocity).length()).max(1e-3))
        .min(1.0);
        let (past, future) =
            schema.trajectory.split_at(schema.trajectory.partition_point(|time| *time < 0.0));
        let behind = past
            .iter()
            .map(|time| self.history.at(-time))
            .map(|root| Root::new(root.at - self.drive.position, root.yaw));

        for (sample, root) in behind.chain(self.drive.predict(self.root.yaw, future)).enumerate() {
            schema.write_sample(
                &mut query,
                sample,
                Root::new(home * root.at * slowed, root.yaw - self.root.yaw),
            );
        }

        for (value, scale) in query.iter_mut().zip(&database.features().scales) {
            *value *= scale;
        }
        self.query = query;
    }

    /// The best pose that is not where the last few transitions went, so that it does not circle on one stretch.
    fn fresh(&self, index: &Index, query: &Query<'_>) -> Option<Nearest> {
        let found = index.nearest(query)?;
        let visited = |row: usize| {
            self.entered.into_iter().flatten().find(|last| last.abs_diff(row) <= AGAIN)
        };
        let Some(last) = visited(found.row) else { return Some(found) };

        let around = last.saturating_sub(AGAIN)..last + AGAIN + 1;
        let nearby = query.except.clone();
        let is_here = self.database.rows(self.clip).contains(&last);
        let except = if is_here {
            around.start.min(nearby.start)..around.end.max(nearby.end)
        } else {
            around
        };

        index
            .nearest(&Query { except, ..query.clone() })
            .filter(|other| !nearby.contains(&other.row) && visited(other.row).is_none())
    }

    /// Where to go, if anywhere is better than the pose that plays, which costs `staying`.
    fn choose(&self, index: &Index, mut query: Query<'_>, staying: f32) -> Option<Nearest> {
        let without = |bits: u64, query: &Query<'_>| {
            Filter::new(query.filter.with, query.filter.without | bits)
        };
        let plain = query.clone();
        query.filter = without(CHANGING, &query);

        // A foot that is being dragged is better lifted by a clip than torn from its lock.
        let stays_down =
            |side: &usize| self.playing().0.is_planted(Side::BOTH[*side], self.time + 0.04);
        let lifted = self.foot_locks.needs_step().filter(stays_down).and_then(|side| {
            index.nearest(&Query {
                filter: without(DOWN[side], &query),
                except: 0..0,
                ..query.clone()
            })
        });

        let is_busy = !staying.is_finite()
            || index.tags(self.row()) & LIVELY != 0
                && self.rested >= SETTLED
                && self.calm_for <= 0.0;

        let calm = || {
            (is_busy && self.rested > 0.0).then(|| {
                self.fresh(
                    index,
                    &Query { filter: without(BRIEF | LIVELY, &query), ..query.clone() },
                )
            })?
        };

        if let Some(found) = lifted.or_else(calm) {
            return Some(found);
        } else if staying.is_finite() {
            query.under =
                staying * (1.0 - self.settings.continue_bias) - self.settings.continue_margin;
            return (query.under > 0.0 && self.rested < SETTLED)
                .then(|| self.fresh(index, &query))
                .flatten();
        }

        let best = self
            .fresh(index, &query)
            .or_else(|| index.nearest(&plain))
            .or_else(|| index.nearest(&Query { except: 0..0, ..plain }))?;

        query.filter = without(BRIEF, &query);
        query.under = best.cost * LASTING_POSE_ALLOWANCE[0] + LASTING_POSE_ALLOWANCE[1];
        self.fresh(index, &query).or(Some(best))
    }

    /// Searches for a better pose, and starts a transition to it. `posed` is false before there is any pose to go on from.
    pub(super) fn search(&mut self, must_leave: bool, posed: bool) -> Choice {
        let next = self.next.take();
        let database = next.clone().unwrap_or_else(|| self.database.clone());
        let (filter, passed, top_speed) = self.usable_filter(&database);
        self.ask(&database, top_speed, posed);

        let index = database.index();
        let mut query = Query { filter, ..Query::new(&self.query) };
        let mut staying = f32::INFINITY;

        if next.is_none() && posed {
            let row = self.row();
            let rows = database.rows(self.clip);
            let [back, on] = NEARBY.map(|seconds| (seconds * self.playing().0.rate) as usize);
            query.except = row.saturating_sub(back).max(rows.start)..(row + on).min(rows.end);
            if !must_leave && filter.passes(index.tags(row) & !CLOSED) {
                staying = index.cost(row, &self.query);
            }
        }

        self.entered = self.entered.map(|row| row.filter(|_| next.is_none()));
        let found = self.choose(index, query, staying);
        if let Some(found) = found {
            self.calm_for = if index.tags(found.row) & LIVELY == 0 { CALM - 0.3 } else { 0.0 };

            let (clip, start) = database.locate(found.row);
            let moment = 1.0 / 120.0;
            let from = [0.0, moment]
                .map(|later| self.database.clips[self.clip].between(self.time + later * self.pace));

            self.inertializer.begin(
                from,
                [0.0, moment].map(|later| database.clips[clip].between(start + later * self.pace)),
                moment,
            );

            self.entered.rotate_right(1);
            self.clip = clip;
            self.time = start;
            self.entered[0] = Some(found.row);
            self.database = database.clone();
        }

        Choice {
            jumped: found.is_some(),
            cost: found.map_or(staying, |found| found.cost),
            fell_back: !passed,
        }
    }
}
