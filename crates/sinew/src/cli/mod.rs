//! The `sinew` command. A game builds its own, with its extensions, by calling [`main`].

mod anim;
mod balance;
mod bench;
mod bot_match;
mod bundle;
mod check;
mod choices;
mod nav;
mod online;
mod plots;
mod reference;
mod replay;
mod run;
mod standings;
mod starter;
mod tour;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use serde_json::{Value, json};
use sinew_content::UnrealTags;
use sinew_core::{Diagnostic, Diagnostics, file};
use sinew_sim::Extensions;

/// Checks, runs, replays and serves Sinew packs. With no command, it plays a short tour.
///
/// Exit status: 0 if all held, 1 if the content or an expectation is wrong, 2 if the call is wrong.
#[derive(Parser)]
#[command(name = "sinew", version)]
struct Call {
    /// Print one JSON object instead of text
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Make a new pack from the starter
    New {
        /// A folder that is empty or does not exist
        dir: PathBuf,
        /// The pack to start from
        #[arg(long, value_enum, default_value = "starter")]
        template: starter::Template,
    },
    /// Report every problem in a pack and its scenarios
    Check {
        /// The pack's folder, or its bundle
        pack: PathBuf,
    },
    /// Run scenarios
    Run(run::Arguments),
    /// Write a pack, with all the files that it reads, as one file
    Bundle(bundle::Arguments),
    /// Play a whole match with bots, as fast as it runs
    Match(bot_match::Arguments),
    /// Bake a level's navigation mesh, and find a path on it
    Nav(nav::Arguments),
    /// Simulate a replay again and check its hashes
    Replay(replay::Arguments),
    /// Run a match for clients, over UDP and for browsers
    Serve(Box<online::serve::Arguments>),
    /// Play or watch a match between peers, with random input
    Peer(online::peer::Arguments),
    /// Play on a server with many clients, to load it
    Bots(online::bots::Arguments),
    /// Print a new secret key for a server
    Key,
    /// Print a token that lets one client into a server
    Token(online::access::Arguments),
    /// Print how fast each weapon of a pack kills, by range
    Balance(balance::Arguments),
    /// Read captures, and build, preview and check animation
    #[command(subcommand)]
    Anim(anim::Call),
    /// Read another engine's files
    #[command(subcommand)]
    Import(Import),
    /// Print the JSON Schema of pack files
    Schema {
        /// Print that of scenario files instead
        #[arg(long)]
        scenario: bool,
        /// Print it as a page of tables
        #[arg(long)]
        markdown: bool,
    },
    /// Time parts of Sinew on one core
    Bench(bench::Arguments),
}

#[derive(Subcommand)]
enum Import {
    /// Print an Unreal tag list (.ini) as TOML for a pack
    Tags {
        /// The .ini file
        file: PathBuf,
    },
}

/// What a command has to say, in both forms.
struct Reply {
    ok: bool,
    text: String,
    /// An object. `ok` and `problems` are added to it.
    json: Value,
    problems: Diagnostics,
}

impl Reply {
    fn new(text: String, json: Value) -> Self {
        Self { ok: true, text, json, problems: Diagnostics::default() }
    }

    fn with(self, problems: Diagnostics) -> Self {
        Self { ok: self.ok && !problems.has_errors(), problems, ..self }
    }

    fn failed(problems: impl Into<Diagnostics>, json: Value) -> Self {
        Self::new(String::new(), json).with(problems.into())
    }
}

/// `Err` means that the call itself is wrong.
type Answer = Result<Reply, Diagnostic>;

fn existing(path: &Path) -> Result<&Path, Diagnostic> {
    if path.exists() {
        Ok(path)
    } else {
        Err(Diagnostic::error(path.display(), "there is no such file or folder"))
    }
}

/// Refuses a bundle, for a command that writes into a pack.
fn refuse_bundle(path: &Path) -> Result<(), Diagnostic> {
    if sinew_content::Bundle::is_at(path) {
        let problem = Diagnostic::error(
            path.display(),
            "this command writes into a pack, and a bundle cannot be changed",
        );
        return Err(problem.with_help("run it on the pack's folder, and bundle that again"));
    }
    Ok(())
}

/// Refuses to write an output over a pack's or a scenario's file, as when an option's value has been left out.
fn refuse_pack_file(output: Option<&Path>) -> Result<(), Diagnostic> {
    match output.filter(|path| file::has_extension(path, "toml")) {
        Some(path) => Err(Diagnostic::error(
            path.display(),
            "this would be written over; give the output's own name after the option",
        )),
        None => Ok(()),
    }
}

/// Runs the command line of this process. Packs can name what is in `extensions`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     sinew::cli::main(&sinew::sim::Extensions::default())
/// }
/// ```
pub fn main(extensions: &Extensions) -> ExitCode {
    let call = match Call::try_parse() {
        Ok(call) => call,
        Err(error)
            if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") =>
        {
            let problem =
                Diagnostic::error("", error.to_string().trim_start_matches("error: ").trim_end());
            return finish(Err(problem), true);
        }
        Err(error) => error.exit(),
    };

    let answer = match call.command {
        None => tour::play(extensions),
        Some(Command::New { dir, template }) => starter::copy_to(&dir, template),
        Some(Command::Check { pack }) => check::check(&pack, extensions),
        Some(Command::Run(arguments)) => run::run(&arguments, extensions),
        Some(Command::Replay(arguments)) => replay::replay(&arguments, extensions),
        Some(Command::Serve(arguments)) => online::serve::serve(&arguments, extensions),
        Some(Command::Bots(arguments)) => online::bots::play(&arguments, extensions),
        Some(Command::Match(arguments)) => bot_match::play(&arguments, extensions),
        Some(Command::Nav(arguments)) => nav::nav(&arguments, extensions),
        Some(Command::Peer(arguments)) => online::peer::play(&arguments, extensions),
        Some(Command::Bundle(arguments)) => bundle::bundle(&arguments, extensions),
        Some(Command::Key) => Ok(online::access::key()),
        Some(Command::Token(arguments)) => online::access::token(&arguments),
        Some(Command::Balance(arguments)) => balance::balance(&arguments, extensions),
        Some(Command::Import(Import::Tags { file })) => import_tags(&file),
        Some(Command::Bench(arguments)) => bench::run(&arguments),
        Some(Command::Anim(call)) => anim::answer(&call, extensions),
        Some(Command::Schema { scenario, markdown }) => {
            let schema = if scenario {
                sinew_scenario::scenario_schema()
            } else {
                sinew_content::pack_schema(extensions)
            };

            let text =
                if markdown { reference::markdown(&schema) } else { format!("{schema:#}\n") };
            let _ = write!(std::io::stdout(), "{text}");
            return ExitCode::SUCCESS;
        }
    };

    finish(answer, call.json)
}

/// Prints the answer. A reader that has gone away, as `head` does, is no error.
fn finish(answer: Answer, as_json: bool) -> ExitCode {
    let status = answer.as_ref().map_or(2, |reply| u8::from(!reply.ok));
    let mut reply = answer.unwrap_or_else(|problem| Reply::failed(problem, json!({})));
    if as_json {
        reply.json["ok"] = reply.ok.into();
        reply.json["problems"] = json!(reply.problems);
        let _ = writeln!(std::io::stdout(), "{}", reply.json);
    } else {
        let _ = write!(std::io::stderr(), "{}", reply.problems);
        let _ = write!(std::io::stdout(), "{}", reply.text);
    }

    ExitCode::from(status)
}

fn import_tags(file: &Path) -> Answer {
    let (found, warnings) = match UnrealTags::read(existing(file)?) {
        Ok(loaded) => loaded,
        Err(problems) => {
            return Ok(Reply::failed(problems, json!({ "tags": [], "redirects": {} })));
        }
    };

    // A JSON string is a TOML string too.
    let tags: String = found.tags.iter().map(|tag| format!("    {},\n", json!(tag))).collect();
    let redirects: String = found
        .redirects
        .iter()
        .map(|(old, new)| format!("{} = {}\n", json!(old), json!(new)))
        .collect();

    let heading = if redirects.is_empty() { "" } else { "\n[redirects.tags]\n" };
    Ok(Reply::new(format!("[tags]\ndeclare = [\n{tags}]\n{heading}{redirects}"), json!(found))
        .with(warnings))
}

/// "1 tag", "2 tags".
fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
