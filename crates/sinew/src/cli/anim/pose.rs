//! `sinew anim pose`.

use std::path::PathBuf;

use serde_json::json;
use sinew_anim::Capture;
use sinew_core::Diagnostic;

use super::{Stop, content};
use crate::cli::{Reply, existing};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// A .bvh, .gltf, .glb or .fbx file
    file: PathBuf,
    /// A clip's name, or its number; the first by default
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// A frame, from 0
    #[arg(long, value_name = "N", conflicts_with = "time")]
    frame: Option<usize>,
    /// Seconds on the file's own clock. Past the clip's end, it stays as it ends
    #[arg(long, value_name = "SECONDS")]
    time: Option<f64>,
}

pub(super) fn print(arguments: &Arguments) -> Result<Reply, Stop> {
    let capture = Capture::read(existing(&arguments.file)?).map_err(content)?;
    let take = arguments
        .clip
        .as_ref()
        .map(|name| capture.take(name))
        .transpose()?
        .or(capture.takes().first());

    let (frames, frame_time) = take.map_or((0, 0.0), |take| (take.frames, take.frame_time));

    let time = match (arguments.frame, arguments.time) {
        (Some(frame), _) if frame >= frames.max(1) => {
            return Err(Diagnostic::error(
                capture.file(),
                format!("it has {frames} frames, counted from 0, and so no frame {frame}"),
            )
            .into());
        }
        (_, Some(time)) if !(0.0..f64::INFINITY).contains(&time) => {
            return Err(Diagnostic::error("--time", "expected seconds, from 0 up").into());
        }
        (_, Some(time)) => time,
        (frame, None) => take.map_or(0.0, |take| take.time_of(frame.unwrap_or(0))),
    };

    // A glTF file's times have 32 bits, and a key is meant to be hit by its own time.
    let joints = capture.positions(take, arguments.time.map_or(time, |time| (time as f32).into()));

    let mut text = take.map_or("At rest.\n".into(), |take| {
        format!("`{}` at {time:.3} s. It has {frames} frames of {frame_time:.4} s.\n", take.name)
    });
    let width = joints.iter().map(|joint| joint.0.chars().count()).max().unwrap_or(0).min(60);
    text.extend(joints.iter().map(|(name, at)| {
        format!("{name:<width$} {:>11.4} {:>11.4} {:>11.4}\n", at.x, at.y, at.z)
    }));

    let joints: Vec<_> = joints
        .iter()
        .map(|(name, at)| json!({ "name": name, "position": at.to_array() }))
        .collect();

    let clips: Vec<_> = capture.takes().iter().map(|take| &take.name).collect();
    Ok(Reply::new(
        text,
        json!({ "frames": frames, "frame_time": frame_time, "joints": joints, "clips": clips }),
    ))
}
