use sinew_anim::{Capture, ImportOptions, import};
use sinew_core::Vec3;

use crate::rig::{WALK, built_in, parse, to_bvh};

const ARM: &str = "HIERARCHY
ROOT rig:Hips
{
  OFFSET 5 5 5
  CHANNELS 6 Zrotation Xposition Xrotation Yposition Yrotation Zposition
  JOINT Bip01 L Thigh {
    OFFSET 1 0 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    JOINT arm.L
    {
      OFFSET 0 2 0
      CHANNELS 4 Yposition Zrotation Xrotation Yrotation
      JOINT Hand_End
      {
        OFFSET 0 0 3
        CHANNELS 3 Zrotation Yrotation Xrotation
        End Site
        {
          OFFSET 0 0 1
        }
      }
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0  0 0 0  2 0 0 0  0 0 0
90 10 0 20 0 30  90 90 0  4.5 90 90 0  0 0 0
";

fn last_frame(capture: &Capture) -> Vec<(&str, [i32; 3])> {
    let rounded = |at: Vec3| at.to_array().map(|part| (part * 10.0).round() as i32);
    capture
        .positions(capture.takes().first(), 0.5)
        .into_iter()
        .map(|(name, at)| (name, rounded(at)))
        .collect()
}

#[test]
fn names_are_whole_and_each_joint_has_its_own_channels() {
    // The hips take X to Y. The thigh's X·Y then takes Y to Z and Z to X, and the arm's Z·X takes Z to X.
    let expected = [
        ("rig:Hips", [100, 200, 300]),
        ("Bip01 L Thigh", [100, 210, 300]),
        ("arm.L", [100, 210, 345]),
        ("Hand_End", [70, 210, 345]),
    ];

    assert_eq!(last_frame(&parse("arm.bvh", ARM).unwrap()), expected);
}

#[test]
fn files_read_the_same_however_they_are_saved() {
    let clean = parse("arm.bvh", ARM).unwrap();
    let quirks = [
        ARM.replace('\n', "\r\n"),
        ARM.replace('\n', "\r"),
        ARM.replace("\n", "\n\n").replace("  ", "\t"),
        format!("\u{feff}{ARM}\x1a"),
        ARM.replace("0.5", "0,5").replace("4.5", "4,5"),
        ARM.replace("Frames: 2", "FRAMES :2")
            .replace("Frame Time: 0.5", "frame time:\t.5")
            .replace("rotation", "ROTATION"),
        ARM.replace("Frames: 2", "Frames: 1")
            .replace("4.5", "45e-1")
            .replace("End Site", "End site"),
    ];

    for text in quirks {
        assert_eq!(last_frame(&parse("arm.bvh", &text).unwrap()), last_frame(&clean), "{text}");
    }

    let wide: Vec<_> =
        [0xfeff].into_iter().chain(ARM.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        last_frame(&Capture::from_bytes("ARM.BVH", &wide, |_| Err(String::new())).unwrap()),
        last_frame(&clean)
    );
}

#[test]
fn a_fault_is_told_with_its_line_and_its_counts() {
    for (old, new, line, message) in [
        (
            "Frames: 2",
            "Frames: 900000000",
            26,
            "this promises 900000000 frames, and the file has 2",
        ),
        (
            "90 90 0  0 0 0\n",
            "90 90 0  0\n",
            29,
            "frame 1 has 14 numbers, and the joints have 16 channels",
        ),
        ("4.5", "NaN", 29, "frame 1 has `NaN`, which is not a number"),
        ("Time: 0.5", "Time: 0", 27, "a frame lasts from 0.0001 to 1 second, not 0"),
        (
            "4 Yposition",
            "4 Wposition",
            12,
            "expected a channel such as `Xrotation`, and found `Wposition`",
        ),
        ("OFFSET 1 0 0", "OFFSET 1 0", 8, "expected a number, and found `CHANNELS`"),
    ] {
        let problem = parse("arm.bvh", &ARM.replace(old, new)).unwrap_err();
        assert_eq!((&*problem.file, problem.line, &*problem.message), ("arm.bvh", line, message));
    }

    let deep = format!("HIERARCHY ROOT a {{ {}", "JOINT b { ".repeat(100_000));
    assert!(parse("deep.bvh", &deep).unwrap_err().message.contains("at most 1024 joints"));
}

#[test]
fn no_cut_or_changed_letter_panics() {
    let texts = (0..ARM.len()).flat_map(|at| {
        ["", "}", "9", " ", "é"].map(|new| format!("{}{new}{}", &ARM[..at], &ARM[at + 1..]))
    });
    let read = texts
        .chain((0..ARM.len()).map(|end| ARM[..end].into()))
        .filter_map(|text| parse("arm.bvh", &text).ok());

    assert!(
        read.filter(
            |own| import(std::slice::from_ref(own), &ImportOptions::default(), |_| {}).is_ok()
        )
        .count()
            > 100
    );
}

#[test]
fn any_rate_units_and_up_axis_give_the_same_speed() {
    let forms = [
        ([24.0, 1.0 / 0.0254], false),
        ([30.0, 100.0], true),
        ([120.0, 1.0], false),
        ([60.0, 1000.0], true),
    ];

    let captures = forms.map(|(form, z_up)| {
        parse(&format!("{form:?}.bvh"), &to_bvh(&built_in(WALK), 2.5, form, z_up, false)).unwrap()
    });
    let built =
        sinew_anim::BuildSettings::default().build_from("walks", &captures, |_| {}).unwrap();
    assert_eq!(built.database.clips().len(), 8);

    for clip in built.database.clips() {
        let step = clip.root_motion(0.5, 1.5).at;
        assert!(step.distance(Vec3::NEG_Z * 1.5) < 0.04, "{}: {step}", clip.name);
    }
}

#[test]
fn a_clip_in_place_is_given_the_speed_of_its_feet_or_of_the_settings() {
    let captures =
        [parse("Walk.bvh", &to_bvh(&built_in(WALK), 1.0, [30.0, 100.0], false, true)).unwrap()];
    let mut options = ImportOptions::default();

    for (speed, words) in [(1.5, "as its feet show"), (1.2, "as `speeds` says")] {
        let own = import(&captures, &options, |_| {}).unwrap().remove(0);
        assert!(
            own.clips[0].looping
                && own.clips[0].root_motion(0.0, 3.0).at.distance(Vec3::NEG_Z * 3.0 * speed) < 0.1
        );

        assert!(
            own.warnings[0].message.contains("stays in place")
                && own.warnings[0].message.contains(words)
        );
        options.speeds.insert("walk".into(), 1.2);
    }
}
