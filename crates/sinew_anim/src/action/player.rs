//! The action clips that one character is playing.

use sinew_core::Table;

use super::{ActionClip, ActionClipId, Notify};
use crate::transform::ease;

/// The most that play at once, and the most notifies of one on one frame. Past them, the oldest go.
const MAX_PLAYING: usize = 8;
const MAX_NOTIFIES: usize = 64;

/// An action that is under way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playing {
    /// Which.
    pub action: ActionClipId,
    /// The seconds into its clip.
    pub time: f32,
    /// Its section's number.
    pub section: usize,
    /// How much of it is shown.
    pub weight: f32,
    /// The seconds that it takes to blend in.
    pub blend_in: f32,
    /// The seconds of the clip that it has played, and the most that it ever has. Notifies up to that have been told.
    played: f32,
    told: f32,
    /// The seconds since it began.
    age: f32,
    /// How far it had played when it stopped repeating.
    released: f32,
    /// Whether it was held on the frame before, and on this one.
    held: [bool; 2],
    /// What is left of it, from 1 to 0, once it has been stopped.
    fading: Option<f32>,
}

impl Playing {
    /// Whether it has been stopped, and is only blending out.
    pub fn is_fading(&self) -> bool {
        self.fading.is_some()
    }
}

/// The actions of one character. It needs no poses, so a game with its own animation can use it alone.
///
/// An action that follows an ability is told that ability's own time on each frame. So after a rollback it is where the
/// ability is, and it tells no notify twice.
///
/// ```
/// use sinew_anim::{Actions, AnimationLibrary};
///
/// let repertoire = AnimationLibrary::from_toml(r#"
///     action_clips.Slash = { clip = "swing", notifies = [{ name = "Whoosh", at = 0.2 }] }
/// "#)?;
/// let (slash, mut actions, mut heard) = (repertoire.names().find("Slash").unwrap(), Actions::default(), 0);
/// // The ability's time goes back once.
/// for elapsed in [0.1, 0.25, 0.15, 0.3] {
///     actions.hold(slash, Some(elapsed));
///     actions.update(repertoire.action_clips(), 0.1, |_, _| heard += 1);
///     assert_eq!(actions.playing()[0].time, elapsed);
/// }
/// assert_eq!(heard, 1);
/// # Ok::<(), sinew_core::Diagnostics>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Actions {
    playing: Vec<Playing>,
    /// The elapsed seconds that have been given on this frame.
    times: Vec<(ActionClipId, f32)>,
}

impl Actions {
    /// What is playing, oldest first, which is the order to blend them in.
    pub fn playing(&self) -> &[Playing] {
        &self.playing
    }

    fn live(&mut self, action: ActionClipId) -> Option<&mut Playing> {
        self.playing.iter_mut().rfind(|own| own.action == action && !own.is_fading())
    }

    /// Plays an action once from its start. If it is playing already, that fades.
    pub fn start(&mut self, action: ActionClipId) {
        self.stop(action);
        self.playing.drain(..(self.playing.len() + 1).saturating_sub(MAX_PLAYING));

        let (time, section, weight, played, age, held, fading) = Default::default();
        self.playing.push(Playing {
            action,
            time,
            section,
            weight,
            blend_in: f32::NAN,
            played,
            told: -1.0,
            age,
            released: f32::INFINITY,
            held,
            fading,
        });
    }

    /// Keeps an action going for this frame, and starts it if need be. With `elapsed`, it is that many seconds from its
    /// start. One that is held on one frame and not on the next fades, unless it has been told to [`Actions::finish`].
    pub fn hold(&mut self, action: ActionClipId, elapsed: Option<f32>) {
        if self.live(action).is_none() {
            self.start(action);
        }
        for own in self.live(action) {
            own.held[1] = true;
        }
        self.times.extend(elapsed.filter(|own| own.is_finite()).map(|own| (action, own)));
    }

    /// Lets an action play on to its end.
    pub fn finish(&mut self, action: ActionClipId) {
        for own in self.live(action) {
            own.held = [false; 2];
        }
    }

    /// Fades an action out from where it is.
    pub fn stop(&mut self, action: ActionClipId) {
        for own in self.live(action) {
            own.fading = Some(1.0);
        }
    }

    /// Gives an action that is playing another time to blend in.
    pub fn blend_in(&mut self, action: ActionClipId, seconds: f32) {
        for own in self.live(action) {
            own.blend_in = seconds;
        }
    }

    /// Ends a frame of so many seconds, and tells each notify that has been passed.
    pub fn update(
        &mut self,
        clips: &Table<ActionClipId, ActionClip>,
        seconds: f32,
        mut tell: impl FnMut(ActionClipId, &Notify),
    ) {
        let seconds = crate::matching::frame_length(seconds);
        self.playing.retain_mut(|own| {
            let Some(def) = clips.get(own.action) else { return false };
            let timed = self
                .times
                .iter()
                .rfind(|time| time.0 == own.action && !own.is_fading())
                .map(|time| time.1);

            own.advance(def, timed, seconds);
            if !own.is_fading() && own.played > own.told {
                own.notify(def, |notify| tell(own.action, notify));
                own.told = own.played;
            }
            own.place(def)
        });

        self.times.clear();
    }
}

impl Playing {
    fn advance(&mut self, def: &ActionClip, elapsed: Option<f32>, seconds: f32) {
        let [was_held, held] = std::mem::take(&mut self.held);
        (self.held[0], self.age) = (held, self.age + seconds);
        self.blend_in = if self.blend_in.is_nan() { def.blend_in } else { self.blend_in };
        self.fading = self
            .fading
            .or((was_held && !held).then_some(1.0))
            .map(|left| left - seconds / def.blend_out.max(1e-6));

        // One that nothing holds plays its repeating section once, if it has not begun it.
        if let (before, Some(each)) = def.lengths()
            && !held
            && !self.is_fading()
            && self.released.is_infinite()
        {
            self.released = if self.played > before { self.played } else { before + each };
        }

        self.played =
            elapsed.map_or(self.played + seconds * def.pace, |elapsed| elapsed.max(0.0) * def.pace);
    }

    fn notify(&self, def: &ActionClip, mut tell: impl FnMut(&Notify)) {
        for (section, start, end) in def.spans(self.released) {
            let each = (section.to - section.from).max(1e-3);
            for notify in
                def.notifies.iter().filter(|own| (section.from..=section.to).contains(&own.at))
            {
                // One on a border belongs to the section that starts there.
                let is_next = notify.at == section.to
                    && def.sections.iter().any(|own| own.from == notify.at && own.to > own.from);
                let first = start + notify.at - section.from;
                let skipped = if section.repeat {
                    ((self.told - first) / each).floor().max(0.0)
                } else {
                    0.0
                };

                let passes = (0..if section.repeat { MAX_NOTIFIES } else { 1 })
                    .map(|lap| first + (skipped + lap as f32) * each);
                for _ in passes
                    .filter(|at| !is_next && *at > self.told && *at <= self.played.min(end + 1e-6))
                {
                    tell(notify);
                }
            }
        }
    }

    /// Works out its time and its weight. False once it is over.
    fn place(&mut self, def: &ActionClip) -> bool {
        let mut end = 0.0;
        for (number, (section, start, until)) in def.spans(self.released).enumerate() {
            if start <= self.played {
                let into = self.played - start;
                let length = section.to - section.from;
                self.section = number;
                self.time = section.from
                    + if section.repeat { into % length.max(1e-6) } else { into.min(length) };
            }

            end = until;
        }

        // One that is held stays on its last frame, and fades when it is let go.
        let left = (end - self.played) / def.pace / def.blend_out.max(1e-6);
        let ending = if self.held[0] || self.is_fading() { 1.0 } else { ease(left) };
        let shown =
            ease(self.age.max(self.played / def.pace) / self.blend_in.max(1e-6)) * def.weight;

        match self.fading {
            Some(left) => self.weight = self.weight.min(ease(left) * def.weight),
            None if left <= 0.0 && !self.held[0] && self.weight > 0.5 * def.weight => {
                self.fading = Some(1.0)
            }
            None => self.weight = shown * ending,
        }

        self.fading.map_or(self.held[0] || left > 0.0, |left| left > 0.0)
    }
}
