//! Ability steps that run a match: its clocks, its rounds, its end and its saves.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{
    AbilityExtensions, AttributeId, CustomStep, Flow, Recipient, Seconds, StepContext,
};
use sinew_core::{Tag, TagQuery, Time};

use super::{StepResult, give};
use crate::{Holder, HolderId, HostCommand, WorldStep};

pub(super) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions
        .add_step::<Countdown>("countdown")
        .add_step::<BalanceTeams>("balance_teams")
        .add_step::<ResetWorld>("reset_world")
        .add_step::<EndMatch>("end_match")
        .add_step::<Save>("save");
}

/// Waits for a time, and keeps the seconds that are left, rounded up, in one of the holder's attributes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Countdown {
    /// How long to count.
    time: Seconds,
    /// The attribute that shows the clock.
    attribute: AttributeId,
    /// The clock stands still while the holder's tags pass this query.
    paused_when: Option<TagQuery>,
}

impl Countdown {
    fn run(&self, left: &mut Option<Time>, step: &mut StepContext<'_, '_>) -> StepResult {
        let is_paused = self
            .paused_when
            .as_ref()
            .is_some_and(|query| query.matches(step.actor().tags().iter()));
        let now_left = match *left {
            None => step.time(&self.time)?,
            Some(left) if is_paused => left,
            Some(left) => left - step.dt(),
        };
        *left = Some(now_left);

        let shown = now_left.exact_seconds().ceil() as f32;
        if step.actor().base(self.attribute) != Some(shown) {
            step.set_attribute(self.attribute, shown);
        }
        Ok(if now_left == Time::ZERO { Flow::Done } else { Flow::Continue })
    }
}

impl CustomStep for Countdown {
    /// The time that is left, once the clock has started.
    type State = Option<Time>;

    fn update(&self, left: &mut Option<Time>, step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(left, step))
    }
}

/// Moves the newest players among `[teams]`, until no team has two more than another. Those who are moved respawn.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct BalanceTeams {}

impl CustomStep for BalanceTeams {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| give(step, HostCommand::BalanceTeams {}))
    }
}

/// Starts a round, later in the tick. The level's objects are put back as they began, other objects and the pawns that
/// steps have added go, and every other pawn respawns at its home.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ResetWorld {}

impl CustomStep for ResetWorld {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| give(step, HostCommand::ResetWorld {}))
    }
}

/// Ends the match, unless it has ended already.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum EndMatch {
    /// This team or player wins. A pawn wins for its player, or with none for its team.
    Winner(Recipient),
    /// The team with the highest `[match] score` wins, or if teams have none, the player. A tie is a draw.
    HighestScore,
    /// No one wins.
    NoWinner,
}

/// The team, or else the player, whose score is higher than any other's.
fn leader(step: &StepContext<'_, '_>) -> Option<HolderId> {
    let view = step.view().ok()?;
    let score = step.content().ok()?.match_rules()?.score?;

    let actor_of = |id| if id == step.actor().id() { Some(step.actor()) } else { view.actor(id) };
    let rivals = view.holders().filter(|holder| *holder != Holder::Match);
    let scored = rivals.filter_map(|holder| Some((holder, actor_of(holder.id())?.value(score)?)));

    let is_team = |holder| matches!(holder, Holder::Team(_));
    let teams_score = scored.clone().any(|(holder, _)| is_team(holder));
    let scored = scored.filter(|&(holder, _)| is_team(holder) == teams_score);

    let (leader, best) = scored.clone().max_by(|a, b| a.1.total_cmp(&b.1))?;
    (scored.filter(|&(_, score)| score == best).count() == 1).then_some(leader.id())
}

impl CustomStep for EndMatch {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let winner = match *self {
            Self::Winner(whom) => step.recipient(whom, 0),
            Self::HighestScore => leader(step),
            Self::NoWinner => None,
        };
        step.attempt(|step| give(step, HostCommand::EndMatch { winner }))
    }
}

/// Asks the game to save the world as this tick leaves it, in the slot that a tag names.
#[derive(Deserialize, JsonSchema)]
struct Save(Tag);

impl CustomStep for Save {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| give(step, HostCommand::RequestSave { slot: self.0 }))
    }
}
