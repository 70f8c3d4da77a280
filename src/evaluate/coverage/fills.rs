//! Evaluates a fill's texture function at the probes.
//!
//! While a fill is calm, a third of the probes are looked at in each frame. Any patch large enough to matter has some of
//! every third, and as soon as one of them changes, all are looked at.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use glam::{Vec3, Vec4};

use super::probes::{GRID, PLACES, PROBES};
use crate::evaluate::blocks::Blocks;
use crate::evaluate::pixels::{Job, Pixels, Spot};
use crate::frame::{Draw, Frame};
use crate::primitive::Primitive;
use crate::primitive::field::{ALPHA, COLOR};
use crate::view::Viewpoint;

const THIRD: usize = PROBES / 3;
/// Of a premultiplied colour's channel. It is too little for a swing, however bright the colour.
const CALM: f32 = 0.03;

/// The probes, a third at a time. The thirds lie in diagonal stripes.
static ORDER: LazyLock<Vec<usize>> = LazyLock::new(|| {
    let mut probes: Vec<usize> = (0..PROBES).collect();
    probes.sort_by_key(|probe| (probe % GRID.x as usize + probe / GRID.x as usize) % 3);
    probes
});

#[derive(Default)]
pub(super) struct FillSampler {
    blocks: Blocks,
    pixels: Pixels,
    colors: Vec<Vec4>,
}

/// The fills of a view's last frame.
#[derive(Clone, Default)]
pub(super) struct FillHistory {
    fills: Vec<Followed>,
    /// Which third is looked at.
    turn: usize,
}

#[derive(Clone)]
struct Followed {
    /// The address of its trace, and its instance's seed.
    id: (usize, u32),
    colors: Vec<Vec4>,
    is_calm: bool,
    is_current: bool,
}

impl FillHistory {
    pub(super) fn end_frame(&mut self) {
        self.fills.retain_mut(|fill| std::mem::take(&mut fill.is_current));
        self.turn = (self.turn + 1) % 3;
    }
}

pub(super) fn tint(fill: &Primitive, view: &Viewpoint) -> Vec4 {
    let color = fill.vec3(COLOR).clamp(Vec3::ZERO, Vec3::ONE) * if fill.style.lit { view.ambient } else { Vec3::ONE };
    color.extend(fill.fields[ALPHA])
}

impl FillSampler {
    pub(super) fn begin_frame(&mut self) {
        self.pixels.forget_scenery();
    }

    /// Its function's colour at each probe, over a scene of this grey.
    pub(super) fn sample(&mut self, frame: &Frame, draw: &Draw, grey: f32) -> &[Vec4] {
        let mut colors = std::mem::take(&mut self.colors);
        colors.clear();
        colors.resize(PROBES, Vec4::ZERO);
        self.update(frame, draw, grey, 0..PROBES, &mut colors);
        self.colors = colors;
        &self.colors
    }

    /// The same, with the fill, for one that may have been in the frame before.
    pub(super) fn follow<'a>(
        &mut self,
        frame: &Frame,
        draw: &Draw,
        grey: f32,
        history: &'a mut FillHistory,
    ) -> Option<(Primitive, &'a [Vec4])> {
        let group = draw.content.group()?;
        let id = (Arc::as_ptr(&frame.groups[group].trace).addr(), frame.spans_of(group).first()?.seed);
        let own = match history.fills.iter().position(|fill| fill.id == id && !fill.is_current) {
            Some(place) => &mut history.fills[place],
            None => history.fills.push_mut(Followed {
                id,
                colors: vec![Vec4::NAN; PROBES],
                is_calm: false,
                is_current: false,
            }),
        };
        let third = history.turn * THIRD..(history.turn + 1) * THIRD;
        let mut found = own.is_calm.then(|| self.update(frame, draw, grey, third, &mut own.colors)).flatten();
        if found.is_none_or(|(_, is_calm)| !is_calm) {
            let may_be_calm = found.is_none();
            found = self
                .update(frame, draw, grey, 0..PROBES, &mut own.colors)
                .map(|(fill, is_calm)| (fill, is_calm && may_be_calm));
        }
        let (fill, is_calm) = found?;
        (own.is_calm, own.is_current) = (is_calm, true);
        Some((fill, &own.colors))
    }

    /// Works out the colours at a part of [`ORDER`]. Returns the fill, and whether they are much as they were.
    fn update(
        &mut self,
        frame: &Frame,
        draw: &Draw,
        grey: f32,
        part: Range<usize>,
        colors: &mut [Vec4],
    ) -> Option<(Primitive, bool)> {
        let (group, pixels, mut found) = (&frame.groups[draw.content.group()?], &mut self.pixels, None);
        let (procedural, view) = (group.trace.calls[0].procedural.as_ref()?, &frame.view);
        let (job, probes) = (Job { frame, view, source: &draw.source, group, procedural }, &ORDER[part]);
        pixels.scene_grey = Some(grey);
        self.blocks.visit(frame, std::slice::from_ref(draw), 1.0, &mut |_, block| {
            let fill = found.insert(block.columns.primitive(0));
            pixels.spots.clear();
            pixels
                .spots
                .extend(probes.iter().map(|&probe| Spot::of_fill(fill, (0, &block.spans[0]), PLACES[probe], view)));
            pixels.find_scenery(job);
            pixels.run(job, block);
        });
        let (fill, mut is_calm) = (found?, true);
        for (&probe, &color) in probes.iter().zip(&pixels.colors) {
            let before = std::mem::replace(&mut colors[probe], color);
            is_calm &= (before.with_w(1.0) * before.w).abs_diff_eq(color.with_w(1.0) * color.w, CALM);
        }
        Some((fill, is_calm))
    }
}
