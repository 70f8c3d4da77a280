use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::messages::{say, shown};
use crate::packs::{Folders, script_name};
use crate::wrong_call;

/// What a pack has beside its effects, so that an editor knows the API.
const SUPPORT: [(&str, &str); 3] = [
    ("effects/pack.toml", include_str!("templates/pack.toml")),
    (".luarc.json", include_str!("templates/luarc.json")),
    ("types/mizzle.d.lua", include_str!("../../../../include/mizzle.d.lua")),
];
const MAX_SOURCE: usize = 1 << 20;

pub fn run(packs: &[PathBuf], name: &str, from: Option<&str>) -> Result<ExitCode> {
    let name = script_name(name).unwrap_or(name);
    let is_plain = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c));
    if !name.split('/').all(is_plain) || name.to_lowercase().starts_with("lib/") {
        return Err(wrong_call(format!(
            "`{name}` cannot name an effect: use letters, digits, `_`, `-` and `/`, outside lib/"
        )));
    }
    let existing: Vec<PathBuf> = packs.iter().filter(|pack| pack.exists()).cloned().collect();
    let source = match from {
        Some(effect) => copy_of(&Folders::new(&existing)?, effect)?,
        None => include_bytes!("templates/effect.lua").to_vec(),
    };

    let root = packs.last().map_or(Path::new(""), PathBuf::as_path);
    let script = root.join("effects").join(format!("{name}.lua"));
    if !create(&script, &source)? {
        return Err(wrong_call(format!("{} exists already, and was left as it is", shown(&script))));
    }
    for (path, text) in SUPPORT {
        create(&root.join(path), text.replace("NAME", name).as_bytes())?;
    }
    fs::create_dir_all(root.join("assets"))?;
    say(format_args!(
        "Run `mizzle {}` and edit the file: every save shows at once.",
        if packs.is_empty() { name.into() } else { script.to_string_lossy() }
    ));
    Ok(ExitCode::SUCCESS)
}

fn copy_of(folders: &Folders, effect: &str) -> Result<Vec<u8>> {
    let mut engine = folders.engine()?;
    engine.effect_info(effect).map_err(wrong_call)?;
    Ok(engine.pack().read(&format!("effects/{effect}.lua"), MAX_SOURCE)?)
}

/// Returns false, and changes nothing, if the file is there already.
fn create(path: &Path, contents: &[u8]) -> Result<bool> {
    let attempt = || -> io::Result<bool> {
        fs::create_dir_all(crate::files::folder_of(path))?;
        let mut file = match File::create_new(path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(false),
            opened => opened?,
        };
        file.write_all(contents).inspect_err(|_| _ = fs::remove_file(path))?;
        say(format_args!("created {}", shown(path)));
        Ok(true)
    };
    attempt().with_context(|| format!("cannot write {}", shown(path)))
}
