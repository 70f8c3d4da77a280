//! Which folders make up the pack, and how their files are named in messages.

mod drafts;

use std::path::{Path, PathBuf};

use anyhow::Result;
use icu_normalizer::ComposingNormalizer;
use mizzle::{Diagnostic, Engine, Limits, Pack, Severity};

use crate::files::{folder_of, has_extension, read};
use crate::messages::{say, shown_from_here};
use crate::wrong_call;
pub use drafts::Drafts;

#[derive(Clone, PartialEq)]
pub struct Folder {
    pub root: PathBuf,
    /// Whether it serves as both `effects/` and `assets/`.
    pub flat: bool,
}

impl Folder {
    /// The pack that holds `folder`: the nearest with an `effects/` on the way up, or else the folder itself.
    /// A file is taken to be a zip.
    pub fn around(folder: &Path) -> Result<Folder> {
        let whole = whole_path(folder)?;
        if whole.is_file() || whole.join("effects").is_dir() {
            return Ok(Folder { root: whole, flat: false });
        }
        Ok(Folder::above(&whole))
    }

    fn above(folder: &Path) -> Folder {
        let effects = folder
            .ancestors()
            .find(|folder| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("effects")));
        effects.map_or(Folder { root: folder.into(), flat: true }, |effects| Folder {
            root: folder_of(effects).into(),
            flat: false,
        })
    }

    /// The pack that a file brings, and the file's path below `effects/`.
    pub fn of_file(file: &Path) -> Result<(Folder, String)> {
        let whole = real_path(file)?;
        let folder = Folder::above(folder_of(&whole));
        let within = folder.path_within(&whole);
        Ok((folder, within))
    }

    /// Empty for the pack's root and for its `effects/`.
    pub fn path_within(&self, whole: &Path) -> String {
        let parts = whole.strip_prefix(&self.root).unwrap_or(whole).iter().skip(usize::from(!self.flat));
        parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    }

    /// Where a file of the pack is, or would be. As in a pack, case and how accents are composed do not matter.
    pub fn file(&self, path: &str) -> PathBuf {
        let fold = |name: &str| ComposingNormalizer::new_nfc().normalize(&name.to_lowercase()).into_owned();
        let mut file = self.root.clone();
        for part in path.split('/').skip(usize::from(self.flat)) {
            let mut names = std::fs::read_dir(&file).into_iter().flatten().flatten().map(|entry| entry.file_name());
            let spelt = if file.join(part).exists() {
                None
            } else {
                names.find(|name| fold(&name.to_string_lossy()) == fold(part))
            };
            file.push(spelt.unwrap_or(part.into()));
        }
        file
    }

    pub fn lay_over(&self, pack: Pack) -> Result<Pack> {
        if self.root.is_file() {
            return pack.overlay_zip_file(&self.root).map_err(wrong_call);
        }
        if self.flat { pack.overlay_flat_dir(&self.root) } else { pack.overlay_dir(&self.root) }.map_err(wrong_call)
    }
}

/// What lies over the bundled pack.
#[derive(Clone, Default)]
pub struct Folders {
    /// The topmost last.
    pub layers: Vec<Folder>,
    pub drafts: Option<Drafts>,
}

impl Folders {
    pub fn new(given: &[PathBuf]) -> Result<Folders> {
        let here = [PathBuf::from(".")];
        let mut folders = Folders::default();
        for path in if given.is_empty() && Path::new("effects").is_dir() { &here[..] } else { given } {
            let folder = Folder::around(path)?;
            folders.add(if path.join("assets").is_dir() && folder.flat {
                Folder { flat: false, ..folder }
            } else {
                folder
            });
        }
        Ok(folders)
    }

    pub fn add(&mut self, folder: Folder) {
        self.layers.retain(|known| *known != folder);
        self.layers.push(folder);
    }

    /// Adds the pack that a script brings, and returns the effect's name.
    pub fn add_script(&mut self, script: &Path) -> Result<String> {
        let (folder, within) = Folder::of_file(script)?;
        self.add(folder);
        Ok(script_name(&within).unwrap_or(&within).into())
    }

    /// Returns what to show of it first.
    pub fn add_pack(&mut self, folder: Folder) -> Result<Option<String>> {
        let own = Engine::new(folder.lay_over(Pack::empty())?, Limits::default());
        self.add(folder);
        Ok(own.weathers().chain(own.climates()).chain(own.effects()).next().map(String::from))
    }

    pub fn pack(&self) -> Result<Pack> {
        let pack = self.layers.iter().try_fold(Pack::builtin(), |pack, folder| folder.lay_over(pack))?;
        Ok(self.drafts.clone().into_iter().fold(pack, Pack::overlay))
    }

    pub fn engine(&self) -> Result<Engine> {
        Ok(Engine::new(self.pack()?, Limits::default()))
    }

    /// The topmost folder in which a file of the pack holds these bytes.
    pub fn home_of(&self, path: &str, bytes: &[u8]) -> Option<Folder> {
        self.layers.iter().rfind(|folder| read(&folder.file(path)).is_ok_and(|own| own == bytes)).cloned()
    }

    /// Where new files go: into the topmost folder, or else the current one.
    pub fn own(&self) -> Result<Folder> {
        match self.layers.iter().rfind(|folder| folder.root.is_dir()) {
            Some(folder) => Ok(folder.clone()),
            None => Ok(Folder { root: real_path(Path::new("."))?, flat: false }),
        }
    }

    /// Renames a diagnostic's file to a path that opens from the current folder.
    pub fn locate(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let candidates = self.layers.iter().rev().map(|folder| {
            let within = diagnostic.file.strip_prefix("effects/").filter(|_| folder.flat);
            folder.root.join(within.unwrap_or(&diagnostic.file))
        });
        // Several layers may have a pack.toml, and the excerpt tells which is meant.
        let holds_excerpt = |path: &&PathBuf| {
            let text = std::fs::read(path).unwrap_or_default();
            diagnostic.excerpt.as_ref().is_some_and(|excerpt| String::from_utf8_lossy(&text).contains(excerpt))
        };
        let found: Vec<PathBuf> = candidates.filter(|path| path.exists()).collect();
        if let Some(path) = found.iter().filter(|_| found.len() > 1).find(holds_excerpt).or(found.first()) {
            diagnostic.file = shown_from_here(path);
        }
        diagnostic
    }

    /// Prints the engine's new diagnostics, and returns whether any was an error.
    pub fn report(&self, engine: &mut Engine) -> bool {
        let diagnostics = engine.take_diagnostics();
        let failed = diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
        diagnostics.into_iter().for_each(|diagnostic| say(brief(self.locate(diagnostic))));
        failed
    }
}

fn real_path(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).map_err(|error| wrong_call(format!("cannot open {}: {error}", path.display())))
}

/// A link to a pack stays a link, so that it can be pointed elsewhere while the viewer is open.
pub fn whole_path(folder: &Path) -> Result<PathBuf> {
    match folder.file_name() {
        Some(name) if folder.is_symlink() && folder.join("effects").is_dir() => {
            Ok(real_path(folder_of(folder))?.join(name))
        }
        _ => real_path(folder),
    }
}

/// A print needs no excerpt.
pub fn brief(mut diagnostic: Diagnostic) -> Diagnostic {
    diagnostic.excerpt.take_if(|_| diagnostic.severity == Severity::Print);
    diagnostic
}

/// Whether it names a whole pack.
pub fn is_pack(path: &Path) -> bool {
    path.is_dir() || is_zip(path)
}

pub fn is_zip(path: &Path) -> bool {
    has_extension(path, &["zip"])
}

/// A path without `.lua`, if it ends so.
pub fn script_name(path: &str) -> Option<&str> {
    path.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("lua")).map(|(name, _)| name)
}
