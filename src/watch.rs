//! Notices saves. The system's events only wake it up: what counts as a change is a difference in
//! the files' sizes and times, which it also polls for, since some mounts report nothing.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::error::{Error, ErrorKind};
use crate::pack::folder::Folder;

const POLL: Duration = Duration::from_millis(400);
/// A large pack is polled so seldom that scanning takes this small a share of the time.
const IDLE_FACTOR: u32 = 50;
/// How long the files must stand still before a save counts as finished.
const SETTLE: Duration = Duration::from_millis(12);
/// The same for a file that is missing or empty, as some editors leave it in mid-save.
const SETTLE_UNFINISHED: Duration = Duration::from_millis(200);
/// Files that never stand still are reloaded this often.
const MAX_WAIT: Duration = Duration::from_millis(600);

type Stamps = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

pub(crate) struct Watcher {
    flags: Arc<Flags>,
    wake: SyncSender<()>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Flags {
    changed: AtomicBool,
    dropped: AtomicBool,
}

impl Watcher {
    pub(crate) fn start(folders: Vec<Folder>) -> Result<Watcher, Error> {
        let (flags, (wake, woken)) = (Arc::<Flags>::default(), sync_channel(1));
        let scanner =
            Scanner { events: subscribe(&folders, &wake), stamps: stamp(&folders), folders, wake: wake.clone() };
        let thread = std::thread::Builder::new().name("mizzle watcher".into());
        let shared = flags.clone();
        match thread.spawn(move || scanner.run(&shared, &woken)) {
            Ok(thread) => Ok(Watcher { flags, wake, thread: Some(thread) }),
            Err(error) => Err(Error::new(ErrorKind::Io, format!("cannot start watching: {error}"))),
        }
    }

    pub(crate) fn take_change(&self) -> bool {
        self.flags.changed.swap(false, Ordering::Relaxed)
    }
}

impl Drop for Watcher {
    /// The host may unload the library next, so no thread can be left in it.
    fn drop(&mut self) {
        self.flags.dropped.store(true, Ordering::Relaxed);
        let _ = self.wake.try_send(());
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

struct Subscription {
    watcher: Option<RecommendedWatcher>,
    /// Disconnects when notify's thread drops the handler.
    handler: Receiver<()>,
}

impl Drop for Subscription {
    /// notify tells its thread to end, but does not wait for it.
    fn drop(&mut self) {
        self.watcher = None;
        let _ = self.handler.recv_timeout(MAX_WAIT);
        std::thread::sleep(SETTLE);
    }
}

struct Scanner {
    folders: Vec<Folder>,
    stamps: Stamps,
    wake: SyncSender<()>,
    events: Option<Subscription>,
}

impl Scanner {
    fn run(mut self, flags: &Flags, woken: &Receiver<()>) {
        let mut poll = POLL;
        loop {
            let told = woken.recv_timeout(poll).is_ok();
            if flags.dropped.load(Ordering::Relaxed) {
                return;
            }
            let start = Instant::now();
            let mut now = stamp(&self.folders);
            poll = POLL.max(start.elapsed() * IDLE_FACTOR);
            if now == self.stamps && !told {
                continue;
            }
            let mut still_since = Instant::now();
            while start.elapsed() < MAX_WAIT && still_since.elapsed() < self.patience(&now) {
                std::thread::sleep(SETTLE);
                let later = stamp(&self.folders);
                if later != now {
                    (now, still_since) = (later, Instant::now());
                }
            }
            if !told {
                // Only polling saw it, so a watched folder may have been replaced.
                self.events = subscribe(&self.folders, &self.wake);
            }
            // A second save within the resolution of a file's time shows only as an event.
            let is_recent = |(_, time): &(u64, Option<SystemTime>)| {
                time.is_some_and(|time| time.elapsed().is_ok_and(|age| age.as_secs() < 2))
            };
            if now != self.stamps || now.values().any(is_recent) {
                flags.changed.store(true, Ordering::Relaxed);
            }
            self.stamps = now;
        }
    }

    fn patience(&self, now: &Stamps) -> Duration {
        let unfinished = self.stamps.iter().any(|(path, was)| now.get(path).is_none_or(|is| is.0 == 0 && was.0 != 0));
        if unfinished { SETTLE_UNFINISHED } else { SETTLE }
    }
}

/// A folder that cannot be watched is still polled.
fn subscribe(folders: &[Folder], wake: &SyncSender<()>) -> Option<Subscription> {
    let wake = wake.clone();
    let (held, handler) = sync_channel(0);
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let _ = &held;
        // Reading a file is an event too, and must not set off another read.
        if !event.is_ok_and(|event| event.kind.is_access()) {
            let _ = wake.try_send(());
        }
    })
    .ok()?;
    for folder in folders {
        let _ = watcher.watch(&folder.root, RecursiveMode::NonRecursive);
        for top in if folder.flat { &["lib"][..] } else { &["effects", "assets"] } {
            let _ = watcher.watch(&folder.root.join(top), RecursiveMode::Recursive);
        }
    }
    Some(Subscription { watcher: Some(watcher), handler })
}

fn stamp(folders: &[Folder]) -> Stamps {
    let entries = folders.iter().flat_map(|folder| folder.walk().files);
    entries.filter_map(|path| path.metadata().ok().map(|data| (path, (data.len(), data.modified().ok())))).collect()
}
