//! One pawn's part of a tick. It writes only that pawn, so a client can run it alone.

use sinew_core::{Key, Time};
use sinew_input::{Command, Direction};

use crate::content::Content;
use crate::content::scale_by::ScaleBy;
use crate::pawn::Pawn;
use crate::pawn::movement::Steering;
use crate::pawn::native_input::NativeInput;
use crate::salts;
use crate::tick::context::{Role, TickContext};
use crate::tick::output::StepOutput;
use crate::world::view::WorldView;

impl Pawn {
    /// Runs this pawn's part of one tick: its effects, then motions and buffered presses, abilities, weapons and movement.
    ///
    /// With no command it stands still and holds nothing, unless it is a bot. What it does to other pawns is left in `out`.
    /// Call [`Pawn::finish_tick`] before its next step.
    pub fn step(
        &mut self,
        content: &Content,
        command: Option<&Command>,
        view: &WorldView,
        role: Role,
        out: &mut StepOutput,
    ) {
        let view_delay = command.map_or(Time::ZERO, |command| command.view_delay);
        let context = TickContext { content, view, role, view_delay };
        let key = view.seed.at(self.id(), view.tick);

        if view.rewind.is_some() {
            out.view_delays.push((self.id(), view_delay));
        }

        let bot_command = if command.is_none() && self.is_bot(content) {
            self.ask_brains(content, view, out)
        } else {
            None
        };
        let command = command.or(bot_command.as_ref());

        self.advance_own_time(content);
        let native = self.read_native_input(content, command);
        let collision = self.collision_for_move(context);

        self.update_aim(context, command, &native);
        let bearing = |pawn: &Self| (pawn.aim, pawn.mover.frame(), pawn.actor.cell());
        let first_bearing = bearing(self);
        let mut steering = self.steer(self.movement(content), native.stick);
        self.record_sticks(content, &native, &steering);
        self.update_abilities(context, key, command, out);
        self.apply_payloads(context, key, command, out);
        self.update_weapons(context, key.child(salts::WEAPONS), out);

        // Abilities may have turned the pawn, or taken it to a cell with another plane lock.
        if bearing(self) != first_bearing {
            steering = self.steer(self.movement(content), native.stick);
        }
        let move_input = self.move_input(content, &native, &steering, command);
        self.update_movement(context, key.child(salts::MOVEMENT), move_input, collision, out);

        self.refresh_own_live_sources(context, key, out);
    }

    /// Moves the pawn's clocks on to the next tick.
    pub fn finish_tick(&mut self, content: &Content) {
        self.actor.pass_time(self.dt);
        let tick_length = content.tick_rate().tick_length();
        self.age += tick_length;
        self.dead_for = if self.actor.is_dead() { self.dead_for + tick_length } else { Time::ZERO };
    }

    /// Works out how much of the pawn's own time this tick is, under slow motion and hit-stop.
    fn advance_own_time(&mut self, content: &Content) {
        let scale = ScaleBy::read(content.pawns[self.pawn_type].time_scale, &self.actor);
        self.dt = self.time_scale.advance(content.tick_rate().tick_length(), scale);
    }

    /// Takes the command's aim, unless the game has set the aim on this tick or a plane lock decides it.
    fn update_aim(
        &mut self,
        context: TickContext<'_>,
        command: Option<&Command>,
        native: &NativeInput,
    ) {
        if let Some(aim) =
            self.face_enemy(context).or_else(|| self.aim_in_plane(context.content, native))
        {
            self.aim = aim;
        } else if let Some(command) = command
            && self.turned_at != context.view.tick
        {
            self.aim = command.aim;
        }
    }

    /// Notes where the sticks point before abilities run, since a dash and a motion input both read that.
    fn record_sticks(&mut self, content: &Content, native: &NativeInput, steering: &Steering) {
        self.mover.wish = steering.wish;

        let direction =
            Direction::of_stick(native.motion, content.input.settings().motion_dead_zone);
        self.motions.record(direction, self.age, content.tick_rate().tick_length());
    }

    /// Recomputes attributes that depend on a live attribute of this same pawn.
    fn refresh_own_live_sources(
        &mut self,
        context: TickContext<'_>,
        key: Key,
        out: &mut StepOutput,
    ) {
        let rules = &context.content.abilities;
        if rules.has_live_sources() {
            self.actor.follow_sources(rules, |_| None);
            self.recompute_attributes(context, key.child(salts::OWN_LIVE_SOURCES), out);
        }
    }
}
