//! A pawn that is played and posed, for the tests of animation.

use std::io::Write;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use sinew::anim::{BuildSettings, Database};
use sinew::prelude::*;
use sinew::stage::{Animator, ClipSet, Detail, Frame};

use crate::pack_folder;

pub(crate) const PLAYER: ControllerId = ControllerId(1);

/// A pack over a shipped one, with these files beside it.
pub(crate) fn pack(base: &str, text: &str, files: &[(&str, Vec<u8>)]) -> Result<Pack, Diagnostics> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("pack.toml"),
        format!("pack = {{ version = 1, extends = [{:?}] }}\n{text}", pack_folder(base)),
    )
    .unwrap();

    for (name, bytes) in files.iter() {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    Pack::load(folder.path())
}

pub(crate) struct Play {
    pub sim: Simulation,
    pub player: LocalPlayer,
    pub animator: Animator,
    pub detail: Detail,
}

impl Play {
    pub(crate) fn new(pack: &Pack, at: [f32; 3], body: Option<&str>) -> Self {
        let body = body.and_then(|body| pack.repertoire.names().find(body));
        Self::with_clips(pack, at, ClipSet::new(&pack.repertoire, None, body, None).unwrap())
    }

    pub(crate) fn with_clips(pack: &Pack, at: [f32; 3], clips: Arc<ClipSet>) -> Self {
        let content = &pack.content;
        let mut sim = Simulation::new(content.clone(), World::new(content, content.net().level, 0));
        let pawn =
            sim.spawn(Spawn::new(content.net().player.unwrap(), at.into()).possessed_by(PLAYER));

        let mut own = Self {
            sim,
            player: LocalPlayer::new(content, PLAYER),
            animator: Animator::new(clips, pawn),
            detail: Detail::Full,
        };

        own.run(30);
        own
    }

    pub(crate) fn pawn(&self) -> &Pawn {
        &self.sim.world().pawns()[0]
    }

    pub(crate) fn run(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.player.drive(&mut self.sim);
            self.sim.step();
            for event in self.sim.events().iter() {
                self.animator.director.handle_event(&self.sim, event);
            }
            let frame = Frame::new(self.pawn().position(), 1.0 / 60.0, 1.0);
            self.animator.update(&self.sim, frame.with_detail(self.detail));
        }

        self
    }

    pub(crate) fn press(&mut self, key: Control) -> &mut Self {
        self.player.feed(DeviceId(0), DeviceEvent::Press(key));
        self
    }

    pub(crate) fn feed(&mut self, event: DeviceEvent) -> &mut Self {
        self.player.feed(DeviceId(0), event);
        self
    }

    /// Presses a key for one tick, and lets it go for one.
    pub(crate) fn tap(&mut self, key: Control) -> &mut Self {
        self.press(key).run(1).feed(DeviceEvent::Release(key)).run(1)
    }

    /// Turns the aim by degrees to the left and up.
    pub(crate) fn turn(&mut self, yaw: f32, pitch: f32) -> &mut Self {
        self.feed(DeviceEvent::Mouse(Vec2::new(-yaw, pitch) * 10.0))
    }

    pub(crate) fn steer(&mut self, stick: Vec2) -> &mut Self {
        self.feed(DeviceEvent::Stick(Control::LeftStick, stick))
    }

    /// Where any joint is in the world.
    pub(crate) fn place(&self, joint: usize) -> Vec3 {
        self.animator
            .root()
            .point(self.animator.skeleton().place(self.animator.pose(), joint).translation)
    }

    pub(crate) fn joint(&self, name: &str) -> Vec3 {
        self.place(self.animator.skeleton().find(name).unwrap())
    }
}

/// The clips of the mannequin, if other people's data is at hand.
pub(crate) fn mannequin() -> Option<Arc<Database>> {
    static BUILT: OnceLock<Option<Arc<Database>>> = OnceLock::new();
    let build = || {
        let Some(data) = std::env::var_os("SINEW_TEST_DATA") else {
            _ = std::io::stderr()
                .write_all(b"skipped: SINEW_TEST_DATA is not set, so the mannequin was not read\n");
            return None;
        };

        let file = Path::new(&data).join("motion/rigs/AnimationLibrary_Godot_Standard.gltf");
        let mut settings = BuildSettings::default();
        settings.mirror = false;
        Some(settings.build(&file, |_, _| {}).unwrap().database.into())
    };
    BUILT.get_or_init(build).clone()
}

/// A pack's clips on the figure, and on the mannequin with its own.
pub(crate) fn bodies(pack: &Pack) -> Vec<Arc<ClipSet>> {
    let own = mannequin().map(|clips| {
        let library = Arc::new(pack.repertoire.with_model_clips(clips.clone()));
        ClipSet::new(&library, Some(clips.skeleton()), None, None).unwrap()
    });
    [ClipSet::new(&pack.repertoire, None, None, None).unwrap()].into_iter().chain(own).collect()
}
