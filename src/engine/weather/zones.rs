//! Zones, which have weathers of their own. Only the nearest few play.

use glam::{DVec2, Vec2, Vec3Swizzles};

use super::schedule::Schedule;
use crate::engine::Engine;
use crate::engine::controls::Handle;
use crate::error::{Error, ErrorKind};
use crate::formula::op::ease;
use crate::space::Space;
use crate::zone::Outline;

const MAX_ZONES: usize = 65_536;
const MAX_CORNERS: usize = 64;
const MAX_NEAR: usize = 6;
/// Metres from the weather's origin, within which a zone plays.
const REACH: f32 = 2000.0;
/// A zone fades out over this last part of the reach.
const FADING: f32 = 0.2;
/// Metres.
const MAX_RADIUS: f64 = 1e6;

/// A part of the map with a weather or a climate of its own, for [`Engine::add_zone`]. It is in the host's
/// [`Space`], and heights do not matter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Zone {
    /// The name of a weather, a climate or an effect.
    pub weather: String,
    /// Where it is. A polygon's corners are counted from here.
    pub pos: [f32; 3],
    /// Of a circle.
    pub radius: f32,
    /// Of a polygon, in order around it: from 3 to 64. A circle has none.
    pub corners: Vec<[f32; 3]>,
    /// How far inwards from its edge it fades in. By default it is a fifth of its radius, and at most 50 m.
    pub border: Option<f32>,
    /// Added to the world's seed, so that two zones of one climate can differ. 0 by default.
    pub seed: u64,
}

impl Zone {
    /// A round one.
    pub fn circle(weather: impl Into<String>, centre: impl Into<[f32; 3]>, radius: f32) -> Zone {
        Zone { weather: weather.into(), pos: centre.into(), radius, corners: Vec::new(), border: None, seed: 0 }
    }

    /// One with straight sides. Its `pos` is the world's origin.
    pub fn polygon(weather: impl Into<String>, corners: impl IntoIterator<Item = impl Into<[f32; 3]>>) -> Zone {
        Zone { corners: corners.into_iter().map(Into::into).collect(), ..Zone::circle(weather, [0.0; 3], 0.0) }
    }

    /// With its centre counted from `pos`.
    fn outline(&self, space: Space) -> Result<Outline, Error> {
        if !self.corners.is_empty() && !(3..=MAX_CORNERS).contains(&self.corners.len()) {
            return Err(Error::invalid(format!("a zone has from 3 to {MAX_CORNERS} corners")));
        }
        let corners = self.corners.iter().map(|&corner| Some(space.to_script(corner)?.xz()));
        let corners: Vec<_> =
            corners.collect::<Option<_>>().ok_or_else(|| Error::invalid("a zone's corner is not finite"))?;
        let [low, high] = [DVec2::min, DVec2::max].map(|pick| corners.iter().copied().reduce(pick).unwrap_or_default());
        let (centre, metres) = (low.midpoint(high), |length: f32| f64::from(length) / space.units_per_metre());
        let radius =
            corners.iter().map(|corner| corner.distance(centre)).reduce(f64::max).unwrap_or(metres(self.radius));
        let border = self.border.map_or((radius / 5.0).min(50.0), metres);
        if !(radius > 0.0 && radius <= MAX_RADIUS) {
            return Err(Error::invalid("a zone's radius must be above 0, and at most 1,000 km"));
        }
        if !(0.0..=MAX_RADIUS).contains(&border) {
            return Err(Error::invalid("a zone's border must be from 0 to 1,000 km"));
        }
        let corners = corners.iter().map(|corner| (corner - centre).as_vec2()).collect();
        Ok(Outline { centre: centre.as_vec2(), radius: radius as f32, border: border.max(1e-3) as f32, corners })
    }
}

/// Names a zone. It is never 0, and never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ZoneId(pub(crate) u64);

/// From one strength to another, on some clock.
#[derive(Clone, Copy)]
pub(super) struct Ramp {
    pub from: f64,
    pub to: f64,
    pub start: f64,
    pub length: f64,
}

impl Ramp {
    pub(super) fn at(&self, time: f64) -> f64 {
        match time - self.start {
            age if age >= self.length => self.to,
            age if age <= 0.0 => self.from,
            age => self.from + (self.to - self.from) * ease(age / self.length),
        }
    }

    pub(super) fn is_over(&self, time: f64) -> bool {
        self.to == 0.0 && time >= self.start + self.length
    }
}

struct MapZone {
    id: ZoneId,
    /// Less any shift of the origin.
    pos: DVec2,
    outline: Outline,
    weather: String,
    seed: u64,
    /// On the engine's clock.
    ramp: Ramp,
}

pub(super) struct NearZone {
    id: ZoneId,
    /// What it adds to the world's seed.
    pub seed: u64,
    pub schedule: Schedule,
    /// Each instance that follows the weather, and its copy here.
    pub followers: Vec<(Handle, Handle)>,
    /// Less than 1 as it is about to be left out.
    nearness: f32,
}

#[derive(Default)]
pub(super) struct Zones {
    /// Both are in order of id.
    all: Vec<MapZone>,
    pub near: Vec<NearZone>,
    added: u64,
    /// The distances of those within reach, and their places.
    ranked: Vec<(f32, usize)>,
}

impl Zones {
    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.near.clear();
    }

    fn place_of(&self, id: ZoneId) -> Option<usize> {
        self.all.binary_search_by_key(&id, |zone| zone.id).ok()
    }
}

impl Engine {
    /// Gives a part of the map a weather of its own, from the next update, over `fade` seconds. A later zone covers an
    /// earlier one. Its weather runs on the world's clock, as if it had always been there.
    ///
    /// # Errors
    /// If the pack has no such weather, the shape is of no use, or there are 65,536 zones.
    pub fn add_zone(&mut self, zone: &Zone, fade: impl Into<f64>) -> Result<ZoneId, Error> {
        let weather = self.catalog.weather(&zone.weather).ok_or_else(|| self.catalog.no_weather(&zone.weather))?;
        let outline = zone.outline(self.space)?;
        let pos = self.zone_pos(zone.pos).ok_or_else(|| Error::invalid("a zone's position is not finite"))?;
        if self.timed_weather.zones.all.len() == MAX_ZONES {
            return Err(Error::new(ErrorKind::Limit, format!("there are already {MAX_ZONES} zones")));
        }
        self.param_errors(&weather).into_iter().for_each(|error| self.report_to_host(error));
        let ramp = Ramp { from: 0.0, to: 1.0, start: self.services.time, length: self.fade_seconds(fade.into()) };
        let weather = self.catalog.proper_weather_name(&zone.weather).into();
        self.timed_weather.seed.get_or_insert(self.seed);
        let zones = &mut self.timed_weather.zones;
        zones.added += 1;
        Ok(zones.all.push_mut(MapZone { id: ZoneId(zones.added), pos, outline, weather, seed: zone.seed, ramp }).id)
    }

    /// Gives a zone another [`pos`](Zone::pos), from the next update. Returns false if there is no such zone.
    pub fn move_zone(&mut self, id: ZoneId, pos: impl Into<[f32; 3]>) -> bool {
        let pos = self.usable("the zone's position is not finite", self.zone_pos(pos.into()));
        let Some(place) = self.timed_weather.zones.place_of(id) else { return false };
        let zone = &mut self.timed_weather.zones.all[place];
        zone.pos = pos.unwrap_or(zone.pos);
        true
    }

    /// Takes a zone away over `fade` seconds. Returns false if there is no such zone.
    pub fn remove_zone(&mut self, id: ZoneId, fade: impl Into<f64>) -> bool {
        let (length, start) = (self.fade_seconds(fade.into()), self.services.time);
        let Some(place) = self.timed_weather.zones.place_of(id) else { return false };
        let ramp = &mut self.timed_weather.zones.all[place].ramp;
        let was_staying = ramp.to > 0.0;
        if was_staying {
            *ramp = Ramp { from: ramp.at(start), to: 0.0, start, length };
        }
        was_staying
    }

    fn zone_pos(&self, pos: [f32; 3]) -> Option<DVec2> {
        Some((self.space.to_script(pos)? - self.services.shift).xz())
    }

    /// Finds the zones that should play. One that is new has yet to catch up.
    pub(super) fn choose_near_zones(&mut self) {
        let mut zones = std::mem::take(&mut self.timed_weather.zones);
        let origin = (self.weather_origin() - self.services.shift).xz();
        zones.all.retain(|zone| !zone.ramp.is_over(self.services.time));
        zones.ranked.clear();
        for (place, MapZone { pos, outline, .. }) in zones.all.iter().enumerate() {
            let spot: Vec2 = (origin - *pos).as_vec2();
            if spot.distance_squared(outline.centre) < (REACH + outline.radius).powi(2) {
                zones.ranked.push((outline.distance(spot).max(0.0), place));
            }
        }
        zones.ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        let cut = zones.ranked.get(MAX_NEAR).map_or(REACH, |next| next.0.clamp(1.0, REACH));
        zones.ranked.truncate(MAX_NEAR);
        zones.ranked.retain(|(distance, _)| *distance < cut);

        let is_chosen = |id: ZoneId| zones.ranked.iter().any(|&(_, place)| zones.all[place].id == id);
        for mut gone in zones.near.extract_if(.., |near| !is_chosen(near.id)) {
            self.end_zone(&mut gone);
        }
        for &(distance, place) in &zones.ranked {
            let zone = &zones.all[place];
            let at = zones.near.partition_point(|near| near.id < zone.id);
            if zones.near.get(at).is_none_or(|near| near.id != zone.id) {
                let seed = self.timed_weather.seed.unwrap_or(0).wrapping_add(zone.seed);
                let mut schedule = Schedule::new(zone.weather.clone(), seed, 0.0, &self.catalog);
                schedule.is_catching_up = true;
                let near = NearZone { id: zone.id, seed: zone.seed, schedule, followers: Vec::new(), nearness: 0.0 };
                zones.near.insert(at, near);
            }
            zones.near[at].nearness = ((cut - distance) / (cut * FADING)).min(1.0);
        }
        self.timed_weather.zones = zones;
    }

    pub(super) fn end_zone(&mut self, zone: &mut NearZone) {
        let copies = zone.followers.drain(..).map(|(_, copy)| copy);
        zone.schedule.take_layers().into_iter().chain(copies).for_each(|handle| self.remove(handle));
    }

    /// Writes the near zones where scripts read them.
    pub(crate) fn map_zones(&mut self) {
        let (zones, services) = (&self.timed_weather.zones, &mut self.services);
        if zones.near.is_empty() && services.zones.zones().is_empty() {
            return;
        }
        services.zones.replace(zones.near.iter().filter_map(|near| {
            let zone = &zones.all[zones.place_of(near.id)?];
            let centre = (zone.pos + services.shift.xz() + zone.outline.centre.as_dvec2()).as_vec2();
            Some((Outline { centre, ..zone.outline.clone() }, zone.ramp.at(services.time) as f32 * near.nearness))
        }));
    }
}
