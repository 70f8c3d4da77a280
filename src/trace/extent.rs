//! How large an emitter's primitives can be, and how far from their instance, as far as its formulas tell.

use glam::DVec3;

use super::TracedCall;
use crate::formula::bounds::{Anchor, Bound, BoundsFormula};
use crate::formula::graph::{Graph, Term, ZERO};
use crate::formula::inputs::{CORNER_LEN, Shared};
use crate::primitive::field::{MESH_SIZE, PIVOT, PIXELS, POS, RADIUS, SIZE, TO, WIDTH, WIDTH_TO};
use crate::primitive::{Kind, Style};

/// A line whose ends follow its particle's state is taken for a streak this many times as long as it is wide.
const STREAK: f64 = 4.0;
/// A line this many pixels wide is not missed at the edge of the view.
const THIN_PIXELS: f64 = 8.0;

/// In metres. Each is infinite where there is no telling.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    /// The side of a square that is as large as its largest primitive.
    pub size: f64,
    pub reach: f64,
    /// Seconds of the wind that may carry it further.
    pub blown: f64,
}

impl Extent {
    pub(crate) fn with(self, other: Extent) -> Extent {
        Extent {
            size: self.size.max(other.size),
            reach: self.reach.max(other.reach),
            blown: self.blown.max(other.blown),
        }
    }
}

/// The most that an instance's values may be.
pub(crate) struct Ceilings<'a> {
    pub life: f64,
    pub scale: f64,
    pub intensity: f64,
    pub params: &'a [DVec3],
}

/// For each call: two points, three sizes and a pivot.
const TERMS: usize = 11;

pub(crate) struct ExtentFormula {
    bounds: BoundsFormula,
    styles: Vec<Style>,
}

fn terms_of(call: &TracedCall) -> [Term; TERMS] {
    let (fields, mut terms) = (&call.fields, [ZERO; TERMS]);
    let start = call.corner_function.as_ref().map_or(&fields[POS..][..3], |corner| &corner[..3]);
    let is_plain_line = call.style.kind == Kind::Line && call.corner_function.is_none();
    terms[..3].copy_from_slice(start);
    terms[3..6].copy_from_slice(if is_plain_line { &fields[TO..][..3] } else { start });
    let sizes: &[Term] = match (call.style.kind, &call.corner_function) {
        (Kind::Line, Some(corner)) => &[corner[CORNER_LEN - 1]],
        (Kind::Line, None) => &[fields[if call.style.has(PIXELS) { PIXELS } else { WIDTH }], fields[WIDTH_TO]],
        (Kind::Quad, None) => &[fields[SIZE], fields[SIZE + 1], ZERO, fields[PIVOT], fields[PIVOT + 1]],
        (Kind::Mesh, _) => &fields[MESH_SIZE..][..3],
        (Kind::Light, _) => &[fields[RADIUS]],
        _ => &[],
    };
    terms[6..][..sizes.len()].copy_from_slice(sizes);
    terms
}

impl ExtentFormula {
    pub(super) fn new(graph: &Graph, calls: &[TracedCall]) -> ExtentFormula {
        let terms: Vec<Term> = calls.iter().flat_map(terms_of).collect();
        ExtentFormula {
            bounds: BoundsFormula::new(graph, &terms),
            styles: calls.iter().map(|call| call.style).collect(),
        }
    }

    /// The places of the params that it reads.
    pub(crate) fn params(&self) -> impl Iterator<Item = usize> {
        self.bounds.slots().filter_map(|slot| slot.checked_sub(Shared::Params as usize))
    }

    pub(crate) fn evaluate(&self, most: &Ceilings, is_stateful: bool, model_radius: impl Fn(&Style) -> f64) -> Extent {
        let bounds = self.bounds.evaluate(most.life, |slot, axis| bound_of_shared(slot, axis, most));
        let mut whole = Extent::default();
        for (style, bounds) in self.styles.iter().zip(bounds.chunks(TERMS)) {
            let own = of_call(style, bounds, is_stateful, &model_radius);
            let [size, reach] = [own.size, own.reach].map(|metres| match metres.is_nan() || style.screen {
                true => f64::INFINITY,
                false => metres,
            });
            whole = whole.with(Extent { size, reach, ..own });
        }
        whole
    }
}

fn of_call(style: &Style, bounds: &[Bound], is_stateful: bool, model_radius: impl Fn(&Style) -> f64) -> Extent {
    let offset = |axis: usize| {
        let ends = [bounds[axis], bounds[axis + 3]];
        let is_anchored = ends.iter().all(|end| end.anchor == Anchor::Instance(axis as u8));
        if is_anchored { ends[0].largest().max(ends[1].largest()) } else { f64::INFINITY }
    };
    let furthest = DVec3::from([0, 1, 2].map(offset)).length();
    let sizes = DVec3::from([6, 7, 8].map(|at| bounds[at].plain().largest()));
    let largest = sizes.max_element();
    let (size, margin) = match style.kind {
        Kind::Line if style.has(PIXELS) => (f64::INFINITY, if largest <= THIN_PIXELS { 0.0 } else { f64::INFINITY }),
        Kind::Line if is_stateful && style.segments.is_none() => (largest * STREAK.sqrt(), largest / 2.0),
        Kind::Line => ((largest * 2.0 * furthest).sqrt().max(largest), largest / 2.0),
        Kind::Quad if style.segments.is_some() => (2.0 * furthest, 0.0),
        Kind::Quad => {
            let off_centre = |at: usize| (bounds[at].plain().high - 0.5).max(0.5 - bounds[at].plain().low) + 0.5;
            (largest, (sizes * DVec3::new(off_centre(9), off_centre(10), 0.0)).length())
        }
        Kind::Mesh => (2.0 * largest * model_radius(style), largest * model_radius(style)),
        Kind::Light | Kind::Fill => (2.0 * largest, largest),
    };
    Extent { size, reach: furthest + margin, blown: bounds[..6].iter().map(|bound| bound.blown).fold(0.0, f64::max) }
}

fn bound_of_shared(slot: usize, axis: u8, most: &Ceilings) -> Bound {
    use Shared::*;
    let is = |inputs: &[Shared]| inputs.iter().any(|input| *input as usize == slot);
    match slot.checked_sub(Params as usize).and_then(|place| most.params.get(place)) {
        Some(param) => Bound::between(param[axis.into()], param[axis.into()]),
        None if is(&[Origin, Target]) => Bound { anchor: Anchor::Instance(axis), ..Bound::ZERO },
        None if is(&[Wind]) => Bound { blown: 1.0, ..Bound::ZERO },
        None if is(&[Scale]) => Bound::between(-most.scale, most.scale),
        None if is(&[Intensity]) => Bound::between(0.0, most.intensity),
        None if is(&[Time, Remaining, WindDelay]) => Bound::between(0.0, f64::INFINITY),
        None if is(&[Quality, Detail, FlashScale, HasGround, HasScenery, HasWater, HasSky]) => Bound::SHARE,
        None if is(&[Forward, Up, Right, Sun, CameraForward, CameraRight, CameraUp]) => Bound::UNIT,
        None => Bound::ANY,
    }
}
