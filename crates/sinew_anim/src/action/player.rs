//! The action clips that one character is playing.

use sinew_core::Table;

use super::{ActionClip, ActionClipId, Notify};
use crate::transform::ease;

/// The most actions that play at once. Past that, the oldest go.
const MAX_PLAYING: usize = 8;
/// The most times that one notify is told on one frame.
const MAX_NOTIFIES: usize = 64;

/// An action that is under way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playing {
    /// The action that is playing.
    pub action: ActionClipId,
    /// The seconds into the action's clip.
    pub time: f32,
    /// The index of the section that is playing.
    pub section: usize,
    /// The action's blend weight.
    pub weight: f32,
    /// The seconds that the action takes to blend in.
    pub blend_in: f32,
    /// The seconds of the clip that have been played.
    played: f32,
    /// The most that `played` has ever been. Notifies up to that have been told.
    told: f32,
    /// The seconds since the action began.
    age: f32,
    /// How far the action had played when it stopped repeating.
    released: f32,
    /// Whether the action was held on the frame before, and on this one.
    held: [bool; 2],
    /// What is left of the action, from 1 to 0, once it has been stopped.
    fading: Option<f32>,
}

impl Playing {
    /// Whether the action has been stopped, and is only blending out.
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
/// let library = AnimationLibrary::from_toml(r#"
///     action_clips.Slash = { clip = "swing", notifies = [{ name = "Whoosh", at = 0.2 }] }
/// "#)?;
/// let slash = library.names().find("Slash").unwrap();
/// let mut actions = Actions::default();
/// let mut heard = 0;
/// // The ability's time goes back once.
/// for elapsed in [0.1, 0.25, 0.15, 0.3] {
///     actions.hold(slash, Some(elapsed));
///     actions.update(library.action_clips(), 0.1, |_, _| heard += 1);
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
        self.playing.iter_mut().rfind(|playing| playing.action == action && !playing.is_fading())
    }

    /// Plays an action once from its start. If it is playing already, that fades.
    pub fn start(&mut self, action: ActionClipId) {
        self.stop(action);

        self.playing.drain(..(self.playing.len() + 1).saturating_sub(MAX_PLAYING));

        self.playing.push(Playing {
            action,
            time: 0.0,
            section: 0,
            weight: 0.0,
            blend_in: f32::NAN,
            played: 0.0,
            told: -1.0,
            age: 0.0,
            released: f32::INFINITY,
            held: [false; 2],
            fading: None,
        });
    }

    /// Keeps an action going for this frame, and starts it if need be. With `elapsed`, it is that many seconds from its
    /// start. One that is held on one frame and not on the next fades, unless it has been told to [`Actions::finish`].
    pub fn hold(&mut self, action: ActionClipId, elapsed: Option<f32>) {
        if self.live(action).is_none() {
            self.start(action);
        }
        if let Some(playing) = self.live(action) {
            playing.held[1] = true;
        }
        if let Some(elapsed) = elapsed.filter(|elapsed| elapsed.is_finite()) {
            self.times.push((action, elapsed));
        }
    }

    /// Lets an action play on to its end.
    pub fn finish(&mut self, action: ActionClipId) {
        if let Some(playing) = self.live(action) {
            playing.held = [false; 2];
        }
    }

    /// Fades an action out from where it is.
    pub fn stop(&mut self, action: ActionClipId) {
        if let Some(playing) = self.live(action) {
            playing.fading = Some(1.0);
        }
    }

    /// Gives an action that is playing another time to blend in.
    pub fn blend_in(&mut self, action: ActionClipId, seconds: f32) {
        if let Some(playing) = self.live(action) {
            playing.blend_in = seconds;
        }
    }

    /// Advances by a frame of `seconds`, and calls `tell` with each notify that has been passed.
    pub fn update(
        &mut self,
        clips: &Table<ActionClipId, ActionClip>,
        seconds: f32,
        mut tell: impl FnMut(ActionClipId, &Notify),
    ) {
        let seconds = crate::matching::frame_length(seconds);
        self.playing.retain_mut(|playing| {
            let Some(def) = clips.get(playing.action) else { return false };
            let timed = self
                .times
                .iter()
                .rfind(|time| time.0 == playing.action && !playing.is_fading())
                .map(|time| time.1);

            playing.advance(def, timed, seconds);
            if !playing.is_fading() && playing.played > playing.told {
                playing.notify(def, |notify| tell(playing.action, notify));
                playing.told = playing.played;
            }
            playing.place(def)
        });

        self.times.clear();
    }
}

impl Playing {
    fn advance(&mut self, def: &ActionClip, elapsed: Option<f32>, seconds: f32) {
        let [was_held, held] = std::mem::take(&mut self.held);
        self.held[0] = held;
        self.age += seconds;
        if self.blend_in.is_nan() {
            self.blend_in = def.blend_in;
        }

        self.fading = self
            .fading
            .or((was_held && !held).then_some(1.0))
            .map(|left| left - seconds / def.blend_out.max(1e-6));

        // An action that nothing holds plays its repeating section once, if it has not begun it.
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
            for notify in def
                .notifies
                .iter()
                .filter(|notify| (section.from..=section.to).contains(&notify.at))
            {
                // A notify on a border belongs to the section that starts there.
                let is_next = notify.at == section.to
                    && def
                        .sections
                        .iter()
                        .any(|other| other.from == notify.at && other.to > other.from);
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

    /// Works out the action's time and its weight. Returns false once it is over.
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

        // An action that is held stays on its last frame, and fades when it is let go.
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
