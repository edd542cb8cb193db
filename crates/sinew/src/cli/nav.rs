//! `sinew nav`.

use std::path::PathBuf;

use serde_json::{Value, json};
use sinew_content::Pack;
use sinew_core::{Diagnostic, Vec3, file, math};
use sinew_nav::{BakedTiles, NavMesh, Path, PathSearch};
use sinew_sim::{Content, Extensions, LevelId, PawnDefId, World, WorldView};

use super::choices::{choose_level, named, only};
use super::{Answer, Reply, counted, existing, refuse_pack_file};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The pack's folder
    pack: PathBuf,
    /// The level, in place of `net.level`
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// The type of pawn, in place of `net.player`
    #[arg(long, value_name = "NAME")]
    pawn: Option<String>,
    /// The pawn's team, for objects that block only some
    #[arg(long, default_value_t = 0, value_name = "NUMBER")]
    team: u8,
    /// Find a path from this point
    #[arg(long, requires = "to", allow_hyphen_values = true, value_parser = parse_point, value_name = "X,Y,Z")]
    from: Option<Vec3>,
    /// Find a path to this point
    #[arg(long, requires = "from", allow_hyphen_values = true, value_parser = parse_point, value_name = "X,Y,Z")]
    to: Option<Vec3>,
    /// Write an HTML page that shows the mesh, its links and the path
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Bake each level for each pawn type that has a brain, into the file that `navigation.baked` names
    #[arg(long, conflicts_with_all = ["level", "pawn", "team", "from", "to", "report"])]
    bake: bool,
}

fn parse_point(text: &str) -> Result<Vec3, String> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    let Some(&[x, y, z]) = numbers.as_deref() else {
        return Err("a point is three numbers with commas between them, as in 1.5,0,-4".into());
    };

    Some(Vec3::new(x, y, z))
        .filter(|&point| math::in_world(point))
        .ok_or("a point must be within 16 km of the origin".into())
}

pub(super) fn nav(arguments: &Arguments, extensions: &Extensions) -> Answer {
    refuse_pack_file(arguments.report.as_deref())?;
    let pack = match Pack::load_with(existing(&arguments.pack)?, extensions) {
        Ok(pack) => pack,
        Err(problems) => return Ok(Reply::failed(problems, json!({ "polygons": 0, "links": 0 }))),
    };

    if arguments.bake { bake(arguments, &pack) } else { inspect(arguments, &pack) }
}

/// A level as it starts, and its view.
fn start(content: &Content, level: Option<LevelId>) -> (World, WorldView) {
    let world = World::new(content, level, 0);
    let mut view = WorldView::default();

    view.update(content, &world);
    (world, view)
}

fn choose_pawn(arguments: &Arguments, content: &Content) -> Result<PawnDefId, Diagnostic> {
    let chosen = named(content, "--pawn", arguments.pawn.as_ref())?.or(content.net().player);

    chosen.or_else(|| only(content.pawns().iter().map(|(id, _)| id))).ok_or_else(|| {
        Diagnostic::error(arguments.pack.display(), "this pack does not say which pawn to bake for")
            .with_help("name one with --pawn")
    })
}

/// Bakes one mesh, and answers a query on it.
fn inspect(arguments: &Arguments, pack: &Pack) -> Answer {
    let content = &pack.content;
    let level = choose_level(pack, &arguments.pack, arguments.level.as_ref())?;
    let pawn_type = choose_pawn(arguments, content)?;

    let level_name = level.map_or("the plane", |level| content.names().of(level));
    let title = format!("{level_name}, for {}", content.names().of(pawn_type));
    let failed = |message: String| {
        Ok(Reply::failed(Diagnostic::error(&title, message), json!({ "polygons": 0, "links": 0 })))
    };

    let (world, view) = start(content, level);
    let mesh = match view.nav_mesh_of(content, pawn_type, content.pawns()[pawn_type].cell, arguments.team) {
        Ok(Some(mesh)) => mesh,
        Ok(None) => return failed("there is no mesh, since there is no level, no ground that this pawn can stand on, or its gravity or plane lock rules one out".into()),
        Err(error) => return failed(error.to_string()),
    };

    let facts = describe_mesh(&mesh);
    let mut reply = Reply::new(
        format!("{title}: {facts}\n"),
        json!({ "polygons": mesh.polygons().len(), "links": mesh.links().len() }),
    );

    let path = arguments
        .from
        .zip(arguments.to)
        .map(|(from, to)| PathSearch::default().find(&mesh, from, to));
    if let Some(path) = &path {
        add_path(&mut reply, path);
    }

    if let Some(file) = &arguments.report {
        let points = path.as_ref().map_or(&[][..], Path::points);
        match sinew_scenario::write_mesh_report(
            file,
            [&title, &facts],
            content,
            &world,
            Some(&mesh),
            points,
        ) {
            Ok(()) => reply.text += &format!("Report: {}\n", file.display()),
            Err(problem) => return Ok(reply.with(problem.into())),
        }
    }
    Ok(reply)
}

/// Counts the polygons, and the links of each kind.
fn describe_mesh(mesh: &NavMesh) -> String {
    let mut kinds = std::collections::BTreeMap::new();
    for link in mesh.links() {
        *kinds.entry(link.travel().name()).or_insert(0) += 1;
    }

    let kinds: Vec<_> = kinds.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
    let kinds = if kinds.is_empty() { String::new() } else { format!(" ({})", kinds.join(", ")) };
    format!(
        "{}, {}{kinds}",
        counted(mesh.polygons().len(), "polygon", "polygons"),
        counted(mesh.links().len(), "link", "links")
    )
}

fn add_path(reply: &mut Reply, path: &Path) {
    let millimetres = |metres: f32| (f64::from(metres) * 1000.0).round() / 1000.0 + 0.0;
    let points: Vec<_> =
        path.points().iter().map(|point| point.at.to_array().map(millimetres)).collect();
    let travels: Vec<_> = path.points().iter().skip(1).map(|point| point.travel.name()).collect();

    reply.text += &match (points.is_empty(), path.is_reached()) {
        (true, _) => "The start is not near any ground that this pawn can stand on.\n".into(),
        (false, true) => format!(
            "The goal is reached in {:.2} m, and about {:.1} s.\n",
            path.length(),
            path.seconds()
        ),
        (false, false) => format!(
            "No way leads to the goal. The nearest place is reached in {:.2} m.\n",
            path.length()
        ),
    };
    for ([x, y, z], travel) in points.iter().zip(["start"].iter().chain(&travels)) {
        reply.text += &format!("  {travel:<7}{x:9.2}{y:9.2}{z:9.2}\n");
    }

    reply.json["reached"] = path.is_reached().into();
    reply.json["length"] = millimetres(path.length()).into();
    reply.json["points"] = json!(points);
    reply.json["travel"] = Value::from(travels);
}

/// Writes the tiles of every level, for every pawn type that navigates.
fn bake(arguments: &Arguments, pack: &Pack) -> Answer {
    let content = &pack.content;
    super::refuse_bundle(&arguments.pack)?;
    let path = pack.baked_tiles_path.as_ref().ok_or_else(|| {
        let problem =
            Diagnostic::error(arguments.pack.display(), "this pack names no file to bake into");
        problem.with_help("add `baked = \"baked.nav\"` under [navigation]")
    })?;

    // A name that is wrong must not cost the pack one of its other files.
    if !file::has_extension(path, "nav") {
        return Err(Diagnostic::error(
            path.display(),
            "the name of a file of baked tiles must end in `.nav`",
        ));
    }

    let bots = content
        .pawns()
        .iter()
        .filter(|(_, def)| def.brain.as_ref().is_some_and(|brain| brain.navigate));
    let mut tiles = BakedTiles::default();
    for (level, _) in content.levels().iter() {
        let (_, view) = start(content, Some(level));

        match view.bake_tiles(content, bots.clone().map(|(id, _)| id)) {
            Ok(baked) => tiles.merge(baked),
            Err(error) => {
                return Ok(Reply::failed(
                    Diagnostic::error(content.names().of(level), error.to_string()),
                    json!({}),
                ));
            }
        }
    }

    let bytes = tiles.to_bytes();
    let text = format!(
        "{}: {}, {} bytes\n",
        path.display(),
        counted(tiles.count(), "tile", "tiles"),
        bytes.len()
    );
    let reply = Reply::new(text, json!({ "tiles": tiles.count(), "bytes": bytes.len() }));

    Ok(match file::write_atomically(path, &bytes) {
        Ok(()) => reply,
        Err(problem) => Reply::failed(problem, json!({})),
    })
}
