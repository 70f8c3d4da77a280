use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde::Serializer;
use serde_json::json;

use crate::args::ForecastArgs;
use crate::packs::Folders;
use crate::wrong_call;

pub fn run(packs: &[PathBuf], args: &ForecastArgs) -> Result<ExitCode> {
    let folders = Folders::new(packs)?;
    let mut engine = folders.engine()?;
    args.day_length.into_iter().for_each(|seconds| engine.set_day_length(seconds));
    let (has_errors, day_length) = (folders.report(&mut engine), engine.day_length());
    // A broken pack.toml may be why the name is missing, and then the call is not at fault.
    let periods = engine.forecast(&args.name, args.seed, 0.0);
    let periods = periods.map_err(|error| if has_errors { error.into() } else { wrong_call(error) })?;
    let periods = periods.take_while(|period| period.start < args.days * day_length);

    let mut out = BufWriter::new(io::stdout().lock());
    if args.json {
        let entries = periods.map(|period| json!({ "time": period.start, "weather": period.weather }));
        serde_json::Serializer::new(&mut out).collect_seq(entries).map_err(io::Error::from)?;
        writeln!(out)?;
    } else {
        writeln!(out, "{:>10} {:>6} {:>6} {:>7}  weather", "time", "day", "hour", "lasts")?;
        for mizzle::Period { start, end, weather, .. } in periods {
            let minutes = (start * (24.0 * 60.0) / day_length) as u64;
            let (day, hour, minute) = (minutes / (24 * 60), minutes / 60 % 24, minutes % 60);
            writeln!(out, "{start:>10.0} {day:>6}  {hour:02}:{minute:02} {:>5.0} s  {weather}", end - start)?;
        }
    }
    out.flush()?;
    Ok(if has_errors { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
