//! `sinew anim preview`.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};
use sinew_anim::{
    Capture, Clip, Database, Flat, ImportOptions, Matcher, Pose, Root, Side, Skeleton, Weights,
    import,
};
use sinew_core::{Diagnostic, Diagnostics, Vec3, file};

use super::build::{self, Settings};
use super::course::{self, FRAME, FollowMeter};
use super::{Stop, content, require_ending};
use crate::cli::{Reply, existing};

const PAGE: &str = include_str!("preview.html");
const SCRIPT: &str = include_str!("preview.js");
/// The most frames of a clip on a page.
const MAX_FRAMES: usize = 18_000;

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// A capture, a folder of them, or a database; the built-in clips by default
    path: Option<PathBuf>,
    /// Play this clip. By default a file with one clip plays that, and anything else a matched run
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// In a matched run, do not hold the feet
    #[arg(long)]
    no_lock: bool,
    /// The page
    #[arg(
        long,
        short,
        visible_alias = "out",
        default_value = "sinew-preview.html",
        value_name = "FILE"
    )]
    output: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

fn millimetres(place: Vec3) -> [i32; 3] {
    place.to_array().map(|metres| (metres * 1000.0).round() as i32)
}

fn frame(
    skeleton: &Skeleton,
    pose: &Pose,
    root: Root,
    (clip, time): (&Clip, f32),
    path: impl Iterator<Item = Root>,
) -> Value {
    let mut places = Vec::new();
    skeleton.places(pose, &mut places);

    let joints: Vec<_> = places
        .iter()
        .flat_map(|place| millimetres(root.transform().point(place.translation)))
        .collect();

    let path: Vec<_> = path.map(|root| json!([millimetres(root.at), root.yaw.round()])).collect();
    let down = Side::BOTH.map(|side| clip.is_planted(side, time));
    json!({ "joints": joints, "root": millimetres(root.at), "path": path, "clip": clip.name, "time": (time * 1000.0).round(), "down": down })
}

fn play(skeleton: &Skeleton, clip: &Clip) -> Value {
    let mut pose = Pose::default();
    let times = sinew_anim::Schema::default().trajectory;
    let frames = (0..clip.frames().min(MAX_FRAMES)).map(|at| {
        let time = at as f32 / clip.rate();
        clip.sample(time, &mut pose);
        frame(
            skeleton,
            &pose,
            clip.root(time),
            (clip, time),
            times.iter().map(|ahead| clip.root(time + ahead)),
        )
    });

    json!({ "rate": clip.rate(), "frames": frames.collect::<Vec<_>>(), "summary": format!("{:.2} s at {:.2} m/s.", clip.seconds(), clip.speed()) })
}

fn run(database: &Arc<Database>, lock_feet: bool) -> Value {
    let mut matcher = Matcher::new(database.clone(), Default::default(), 0);
    let mut pawn = course::pawn(database);
    matcher.settings.lock_feet = lock_feet;

    let mut meter = FollowMeter::default();
    let mut frames = Vec::new();
    let mut jumps = Vec::new();
    let mut costs = [0.0; 7];

    for (wish, at) in course::wishes().zip(0..) {
        pawn.wish = wish;
        pawn.advance(FRAME);
        matcher.update(&pawn, &Flat, FRAME);
        meter.note(&matcher, &pawn);
        if let Some(choice) = matcher.choice() {
            costs = matcher.costs().map(|cost| (f64::from(cost) * 1000.0).round() / 1000.0);
            if choice.jumped {
                jumps.push(at / 2);
            }
        }

        if at % 2 == 0 {
            let mut data = frame(
                database.skeleton(),
                matcher.pose(),
                matcher.root(),
                matcher.playing(),
                matcher.trajectory(),
            );

            data["costs"] = json!(costs);
            frames.push(data);
        }
    }

    let slide = meter.slide();
    let stray = meter.stray;
    let summary = format!(
        "{} poses, and {} transitions. A foot that is down slides at {:.1} cm/s, and the hips stay within {:.0} cm of the pawn.",
        database.poses(),
        jumps.len(),
        slide * 100.0,
        stray * 100.0
    );

    json!({ "rate": 0.5 / FRAME, "frames": frames, "jumps": jumps, "groups": Weights::NAMES, "summary": summary, "slide": slide, "stray": stray })
}

fn find<'a>(clips: &'a [Clip], name: &str) -> Result<&'a Clip, Diagnostic> {
    clips.iter().find(|clip| clip.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        Diagnostic::error("--clip", format!("there is no clip `{name}`"))
            .suggesting(name, clips.iter().map(|clip| clip.name.as_str()))
    })
}

/// The page's data, the skeleton that it is of, and any warnings.
fn gather(arguments: &Arguments) -> Result<(Value, Skeleton, Diagnostics), Stop> {
    let settings = arguments.settings.read()?;
    let path = arguments.path.as_deref().map(existing).transpose()?;

    // One clip needs no rig, so any skeleton can be looked at.
    if let Some(path) = path.filter(|path| Capture::is_named(path) && !path.is_dir()) {
        let captures = [Capture::read(path).map_err(content)?];
        let mut options = ImportOptions::default();
        options.units = settings.units;
        options.up = settings.up;

        if arguments.clip.is_some() || captures[0].takes().len() == 1 {
            let imported = import(&captures, &options, |_| {}).map_err(content)?.remove(0);
            let take = captures[0].take(arguments.clip.as_deref().unwrap_or("0"))?;
            let mut warnings = Diagnostics::default();

            warnings.extend(
                imported
                    .warnings
                    .iter()
                    .filter(|warning| warning.message.starts_with(&format!("`{}`", take.name)))
                    .cloned(),
            );

            return Ok((
                play(&imported.skeleton, find(&imported.clips, &take.name)?),
                imported.skeleton,
                warnings,
            ));
        }
    }

    let (database, warnings) = match path {
        None => (Database::built_in(), Diagnostics::default()),
        Some(path) if path.is_dir() || Capture::is_named(path) => build::with_bar(&settings, path)
            .map(|built| (built.database.into(), built.warnings))
            .map_err(content)?,
        Some(path) => (Database::read(path).map_err(content)?.into(), Diagnostics::default()),
    };

    let data = match &arguments.clip {
        Some(name) => play(database.skeleton(), find(database.clips(), name)?),
        None => run(&database, !arguments.no_lock),
    };
    Ok((data, database.skeleton().clone(), warnings))
}

pub(super) fn write(arguments: &Arguments) -> Result<Reply, Stop> {
    require_ending(&arguments.output, "html")?;
    let (mut data, skeleton, warnings) = gather(arguments)?;
    let name = arguments.path.as_ref().and_then(|path| path.file_name());
    data["title"] = name.map_or("The built-in clips".into(), |name| name.to_string_lossy()).into();
    data["parents"] = skeleton.joints().iter().map(|joint| joint.parent).collect();
    data["shown"] = skeleton.body_joints().into();
    data["limbs"] = json!(skeleton.rig().ok().map(|rig| [0, 1].map(|side| [
        Some(rig.legs[side].sole()),
        rig.arms.map(|arms| arms[side].upper),
        Some(rig.legs[side].upper)
    ])));

    let page = PAGE
        .replace("/*SCRIPT*/", SCRIPT)
        .replace("/*DATA*/", &data.to_string().replace('<', "\\u003c"));
    file::write_atomically(&arguments.output, page.as_bytes())?;

    let path = arguments.output.display().to_string();
    let frames = data["frames"].as_array().map_or(0, Vec::len);
    let text = format!("{}\nThe page is {path}.\n", data["summary"].as_str().unwrap_or_default());

    Ok(Reply::new(
        text,
        json!({ "file": path, "frames": frames, "slide": data["slide"], "stray": data["stray"] }),
    )
    .with(warnings))
}
