//! Reads packs from the asset server's sources, and reloads them when it sees a file change.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::asset::io::{AssetReaderError, ErasedAssetReader, Reader};
use bevy::asset::{AssetLoader, AssetPath, AssetServerMode, LoadContext};
use bevy::prelude::*;
use bevy::tasks::futures_lite::{AsyncReadExt, StreamExt};
use bevy::tasks::{IoTaskPool, Task, block_on, poll_once};
use bevy::time::common_conditions::on_real_timer;
use mizzle::{Files, Pack};

use crate::MizzleSystems;
use crate::engine::{Mizzle, MizzleSettings};

/// Links may go round in a circle.
const MAX_DEPTH: usize = 16;
/// The server tells only of files that it has loaded, so new ones are looked for this often.
const LISTING_PERIOD: Duration = Duration::from_millis(250);

/// A folder among the assets.
#[derive(Clone)]
struct Folder {
    server: AssetServer,
    root: AssetPath<'static>,
}

impl Folder {
    fn reader(&self) -> io::Result<&dyn ErasedAssetReader> {
        let source = self.server.get_source(self.root.source()).map_err(io::Error::other)?;
        match self.server.mode() {
            AssetServerMode::Unprocessed => Ok(source.reader()),
            AssetServerMode::Processed => source.processed_reader().map_err(io::Error::other),
        }
    }

    /// From the root of the source. A folder that is missing has none.
    async fn paths(&self) -> Vec<PathBuf> {
        let Ok(reader) = self.reader() else { return Vec::new() };
        let (mut paths, mut folders) =
            (Vec::new(), Vec::from(["effects", "assets"].map(|name| (self.root.path().join(name), 0))));
        while let Some((folder, depth)) = folders.pop() {
            let Ok(mut entries) = reader.read_directory(&folder).await else { continue };
            while let Some(path) = entries.next().await {
                match reader.is_directory(&path).await {
                    Ok(true) if depth < MAX_DEPTH => folders.push((path, depth + 1)),
                    Ok(false) => paths.push(path),
                    _ => {}
                }
            }
        }
        paths
    }

    async fn bytes(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let file = self.reader()?.read(path).await.map_err(|error| match error {
            AssetReaderError::NotFound(_) => io::Error::new(io::ErrorKind::NotFound, error),
            _ => io::Error::other(error),
        })?;
        let mut bytes = Vec::new();
        file.take(limit).read_to_end(&mut bytes).await?;
        Ok(bytes)
    }
}

impl Files for Folder {
    fn list(&self) -> Vec<String> {
        let within = |path: &PathBuf| Some(path.strip_prefix(self.root.path()).ok()?.to_str()?.to_owned());
        block_on(self.paths()).iter().filter_map(within).collect()
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        block_on(self.bytes(&self.root.path().join(path), limit as u64))
    }
}

fn is_zip(path: &AssetPath) -> bool {
    path.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// A zip that cannot be opened is reported and left out.
pub(crate) fn open(packs: &[AssetPath<'static>], server: &AssetServer) -> Pack {
    packs.iter().fold(Pack::builtin(), |pack, root| {
        let folder = Folder { server: server.clone(), root: root.clone() };
        if !is_zip(root) {
            return pack.overlay(folder);
        }
        let read = || -> Result<std::sync::Arc<[u8]>> {
            let bytes: std::sync::Arc<[u8]> = block_on(folder.bytes(root.path(), u64::MAX))?.into();
            // A failure would take the pack with it, so it is tried alone first.
            Pack::empty().overlay_zip(bytes.clone())?;
            Ok(bytes)
        };
        match read() {
            Ok(bytes) => pack.overlay_zip(bytes).unwrap_or_else(|_| Pack::builtin()),
            Err(error) => {
                error!(target: "mizzle", "the pack {root} cannot be opened: {error}");
                pack
            }
        }
    })
}

/// Stands for a file of a pack, so that the server says when it changes. The engine reads the file itself.
#[derive(Asset, TypePath)]
struct WatchedFile;

#[derive(Default, TypePath)]
struct WatchedFileLoader;

impl AssetLoader for WatchedFileLoader {
    type Asset = WatchedFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(&self, _: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> io::Result<WatchedFile> {
        Ok(WatchedFile)
    }
}

#[derive(Resource, Default)]
struct Watched {
    files: BTreeMap<String, Handle<WatchedFile>>,
    listing: Option<Task<Vec<AssetPath<'static>>>>,
}

pub(crate) fn plugin(app: &mut App) {
    let is_watching = |server: Res<AssetServer>| server.watching_for_changes();
    app.init_asset::<WatchedFile>().init_asset_loader::<WatchedFileLoader>().init_resource::<Watched>().add_systems(
        PostUpdate,
        (list.run_if(on_real_timer(LISTING_PERIOD)), reload).chain().run_if(is_watching).in_set(MizzleSystems::Observe),
    );
}

fn list(server: Res<AssetServer>, settings: Res<MizzleSettings>, mut watched: ResMut<Watched>) {
    let roots = settings.packs.iter().filter(|root| !is_zip(root));
    let folders: Vec<_> = roots.map(|root| Folder { server: server.clone(), root: root.clone() }).collect();
    watched.listing.get_or_insert_with(|| {
        IoTaskPool::get().spawn(async move {
            let mut all = Vec::new();
            for folder in folders {
                let in_source = |path| AssetPath::from_path_buf(path).with_source(folder.root.source().clone_owned());
                all.extend(folder.paths().await.into_iter().map(in_source));
            }
            all
        })
    });
}

fn reload(
    server: Res<AssetServer>,
    mut watched: ResMut<Watched>,
    mut changes: MessageReader<AssetEvent<WatchedFile>>,
    mut mizzle: ResMut<Mizzle>,
) {
    if let Some(paths) = watched.listing.as_mut().and_then(|task| block_on(poll_once(task))) {
        let mut known = std::mem::take(&mut *watched).files;
        let watch = |path: AssetPath<'static>| {
            known.remove_entry(&path.to_string()).unwrap_or_else(|| (path.to_string(), server.load(path)))
        };
        watched.files = paths.into_iter().map(watch).collect();
    }
    let is_news = |change: &&AssetEvent<WatchedFile>| {
        matches!(change, AssetEvent::Added { .. } | AssetEvent::Modified { .. } | AssetEvent::Removed { .. })
    };
    if changes.read().filter(is_news).count() > 0 {
        mizzle.reload();
    }
}
