//! Chooses the instances of an effect that a view shows, puts them in order from far to near, and gives each its detail.

use glam::{DVec3, Vec4Swizzles};

use crate::engine::context::EffectContext;
use crate::engine::controls::Handle;
use crate::engine::instance::culling::{BoundingSphere, Culler};
use crate::engine::instance::{Instance, Sighting};
use crate::formula::op::ease;
use crate::frame::Member;
use crate::primitive::SURROUNDING;
use crate::view::Viewpoint;

/// So many of a crowd's nearest instances run every tick and keep their sorting and their segments.
const CLOSE: usize = 12;
/// They count as so many times their size, which tapers off by half as far again.
const CLOSE_BOOST: f64 = 4.0;
/// One whose origin is out of view counts as so many times as far.
const ASIDE: f64 = 3.0;
/// `fx.detail` is 1 from so many pixels to a metre of the instance, or to its radius.
const FULL_DETAIL: [f64; 2] = [100.0, 2000.0];

pub(crate) struct Shown {
    /// Among the effect's instances.
    pub place: usize,
    pub member: Member,
    pub sighting: Sighting,
    remoteness: f64,
}

pub(super) fn choose(
    instances: &mut [Instance],
    cx: &mut EffectContext,
    culler: &Culler,
    view: &Viewpoint,
) -> Vec<Shown> {
    let mut seen = Vec::with_capacity(instances.len());
    for (place, instance) in instances.iter_mut().enumerate() {
        if instance.has_started() && instance.controls.is_chosen_by(culler.groups) {
            instance.follow_steering(cx);
            let bounding_sphere = instance.bounding_sphere(&cx.declaration);
            if culler.sees(bounding_sphere) {
                seen.push(sight(place, instance, bounding_sphere, cx, culler, view));
            }
        }
    }
    if cx.is_crowd() && seen.len() > CLOSE {
        let (_, last, _) = seen.select_nth_unstable_by(CLOSE - 1, |a, b| a.remoteness.total_cmp(&b.remoteness));
        let edge = last.remoteness.max(1e-3);
        for own in &mut seen {
            own.sighting.pixels_per_metre *=
                1.0 + (CLOSE_BOOST - 1.0) * ease((3.0 - 2.0 * own.remoteness / edge).clamp(0.0, 1.0));
        }
        for Shown { member, sighting, .. } in seen[CLOSE..].iter_mut().filter(|own| own.member.depth != SURROUNDING) {
            (sighting.is_close, member.is_far) = (false, true);
            // A chord strays from its curve by the square of its length.
            member.smoothness = (sighting.detail * cx.services.particle_budget.quality).sqrt() as f32;
        }
    } else {
        seen.iter_mut().for_each(|own| own.sighting.pixels_per_metre *= CLOSE_BOOST);
    }
    seen.sort_unstable_by(|a, b| b.member.depth.total_cmp(&a.member.depth).then(a.place.cmp(&b.place)));
    seen
}

fn sight(
    place: usize,
    instance: &Instance,
    bounding_sphere: Option<BoundingSphere>,
    cx: &EffectContext,
    culler: &Culler,
    view: &Viewpoint,
) -> Shown {
    let whole = Sighting { pixels_per_metre: f64::INFINITY, detail: 1.0, is_close: true, is_only_drift: false };
    if cx.uses.surrounds || instance.event_handle == Handle::WEATHER {
        return Shown { place, member: Member::at(SURROUNDING), remoteness: 0.0, sighting: whole };
    }
    let (middle, radius) = (middle_of(instance), bounding_sphere.map_or(0.0, |own| own.radius));
    let from_eye = middle - view.eye.as_dvec3();
    // To where the line of sight touches its bounds, which is no way at all from inside them.
    let distance = (from_eye.length_squared() - radius * radius).max(0.0).sqrt();
    let w = view.clip.row(3).as_dvec4();
    let pixels_per_metre = f64::from(view.pixels_per_metre) / (w.xyz().length() * distance + w.w).max(1e-6);
    let size = (instance.controls.scale.abs() / FULL_DETAIL[0]).max(radius / FULL_DETAIL[1]);
    let is_blown_in = |own: BoundingSphere| !culler.frustum.meets(own.centre, own.radius);
    Shown {
        place,
        member: Member::at(from_eye.dot(view.forward.as_dvec3()) as f32 + 0.0),
        remoteness: from_eye.length() * if culler.frustum.meets(middle, 0.0) { 1.0 } else { ASIDE },
        sighting: Sighting {
            pixels_per_metre,
            detail: (size * pixels_per_metre).min(1.0),
            is_only_drift: cx.is_crowd() && cx.declaration.radius.is_some() && bounding_sphere.is_some_and(is_blown_in),
            ..whole
        },
    }
}

fn middle_of(instance: &Instance) -> DVec3 {
    let controls = &instance.controls;
    let is_aimed = || instance.variant.as_ref().is_some_and(|variant| variant.reads_target);
    controls.target.filter(|_| is_aimed()).map_or(controls.origin, |target| controls.origin.midpoint(target))
}
