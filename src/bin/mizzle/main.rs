//! The `mizzle` program. It uses the library's public API and nothing else.

mod args;
mod camera;
mod color;
mod commands;
mod files;
mod gpu;
mod images;
mod messages;
mod packs;
mod renderer;
mod scene;
mod stage;
mod viewer;

use std::process::ExitCode;

use clap::Parser;

use args::{Args, Command};
use messages::say;

/// A mistake on the command line, as against an error in a pack or in the machine.
#[derive(Debug)]
struct WrongCall(String);

impl std::fmt::Display for WrongCall {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}

fn wrong_call(message: impl ToString) -> anyhow::Error {
    WrongCall(message.to_string()).into()
}

fn is_closed_pipe(error: &std::io::Error) -> bool {
    const ERROR_PIPE_NOT_CONNECTED: i32 = 233;
    error.kind() == std::io::ErrorKind::BrokenPipe
        || (cfg!(windows) && error.raw_os_error() == Some(ERROR_PIPE_NOT_CONNECTED))
}

fn main() -> ExitCode {
    let Args { command, view, packs } = Args::parse();
    let result = match command.unwrap_or(Command::View(view)) {
        Command::View(args) => viewer::run(&packs, args),
        Command::Render(args) => commands::render::run(&packs, &args),
        Command::Dump(args) => commands::dump::run(&packs, &args),
        Command::Check { paths } => commands::check::run(&packs, &paths),
        Command::List { json } => commands::list::run(&packs, json),
        Command::New { name, from } => commands::new::run(&packs, &name, from.as_deref()),
        Command::Pack { folder, output } => commands::pack::run(&packs, folder.as_deref(), output.as_deref()),
        Command::Forecast(args) => commands::forecast::run(&packs, &args),
        Command::Bench(args) => commands::bench::run(&packs, &args),
    };
    result.unwrap_or_else(|error| {
        // A reader that has seen enough, such as `head`, is no fault.
        if error.downcast_ref::<std::io::Error>().is_some_and(is_closed_pipe) {
            return ExitCode::SUCCESS;
        }
        say(format_args!("mizzle: {error:#}"));
        ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
    })
}
