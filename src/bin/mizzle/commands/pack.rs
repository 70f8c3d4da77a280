use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use mizzle::{Engine, Limits, Pack};

use super::check::has_errors;
use crate::files::write_whole;
use crate::messages::{say, shown};
use crate::packs::{Folder, Folders};
use crate::wrong_call;

pub fn run(packs: &[PathBuf], folder: Option<&Path>, output: Option<&Path>) -> Result<ExitCode> {
    let given = folder.map_or_else(|| packs.to_vec(), |folder| vec![folder.into()]);
    let folders = Folders::new(&given)?;
    let [folder]: &[Folder; 1] = folders
        .layers
        .as_slice()
        .try_into()
        .map_err(|_| wrong_call("name one folder to pack, or run this in one that has effects/"))?;
    let name = folder.root.file_name().unwrap_or("pack".as_ref());
    let output = output.map_or_else(|| Path::new(name).with_added_extension("zip"), PathBuf::from);

    let zip = folder.lay_over(Pack::empty())?.to_zip()?;
    let with_those_below = Folders::new(&[packs, &given].concat())?;
    ensure!(!has_errors(&with_those_below, folder)?, "the pack has errors, so {} was not written", shown(&output));
    let effects =
        Engine::new(Pack::empty().overlay_zip(&*zip).map_err(wrong_call)?, Limits::default()).effects().count();
    write_whole(&output, |file| Ok(file.write_all(&zip)?))?;
    say(format_args!("wrote {}, with {effects} effect{}", shown(&output), if effects == 1 { "" } else { "s" }));
    Ok(ExitCode::SUCCESS)
}
