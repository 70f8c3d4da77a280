//! The weathers and effects that can be played.

use std::time::{Duration, Instant};

use mizzle::Engine;

/// How much of each frame is spent loading effects to describe them.
const BUDGET: Duration = Duration::from_millis(4);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Weather,
    Endless,
    OneShot,
}

#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub about: String,
    pub kind: Kind,
}

#[derive(Default)]
pub struct Library {
    pub entries: Vec<Entry>,
    /// How many of the entries are up to date.
    described: usize,
}

impl Library {
    /// What is known of an entry stands until it has been described again.
    pub fn list(&mut self, engine: &Engine) {
        let entry = |name: &str, kind| {
            let known = self.find(name).filter(|known| (known.kind == Kind::Weather) == (kind == Kind::Weather));
            known.cloned().unwrap_or_else(|| Entry { name: name.into(), about: String::new(), kind })
        };
        let weathers = engine.weathers().chain(engine.climates()).map(|name| entry(name, Kind::Weather));
        self.entries = weathers.chain(engine.effects().map(|name| entry(name, Kind::Endless))).collect();
        self.described = 0;
    }

    /// Loads a few more effects, to learn what they are.
    pub fn describe_some(&mut self, engine: &mut Engine) {
        let start = Instant::now();
        while start.elapsed() < BUDGET
            && let Some(entry) = self.entries.get_mut(self.described)
        {
            if entry.kind == Kind::Weather {
                entry.about = engine.weather_info(&entry.name).map(|info| info.about).unwrap_or_default();
            } else if let Ok(info) = engine.effect_info(&entry.name) {
                entry.about = info.about;
                entry.kind = if info.duration.is_some() { Kind::OneShot } else { Kind::Endless };
            }
            self.described += 1;
        }
    }

    pub fn is_described(&self) -> bool {
        self.described == self.entries.len()
    }

    pub fn find(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    pub fn is(&self, name: &str, kind: Kind) -> bool {
        self.find(name).is_some_and(|entry| entry.kind == kind)
    }

    pub fn one_shots(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter(|entry| entry.kind == Kind::OneShot).map(|entry| entry.name.as_str())
    }

    /// The name `step` entries on from this one, round the end.
    pub fn neighbour(&self, name: &str, step: isize) -> Option<&str> {
        let at = self.entries.iter().position(|entry| entry.name == name).unwrap_or(0);
        let next = (at as isize + step).checked_rem_euclid(self.entries.len() as isize)?;
        Some(&self.entries[next as usize].name)
    }
}
