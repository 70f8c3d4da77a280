//! Runs particle functions a block of particles at a time, so that whoever uses them finds them in the cache.

use super::block_builder::{BlockBuilder, ParticleColumns};
use super::tables::Tables;
use super::thinning::thin;
use crate::formula::columns::{Inputs, Machine};
use crate::formula::op::Lanes;
use crate::frame::{Content, Draw, Frame, Span};
use crate::primitive::geometry::PrimitiveColumns;
use crate::primitive::{FIELDS, Kind, Topology};

/// Particles are kept or left out this many at a time, by index.
const RUN_LEN: u32 = 16;
const COARSE: Topology = Topology { columns: 10, rows: 3 };
const SMOOTHNESS_STEPS: f32 = 8.0;

/// What one call of a particle function gives for a block of particles.
pub(super) struct Block<'a> {
    pub columns: PrimitiveColumns<'a>,
    /// What each works out for its texture function, and then for its corners.
    pub carried: &'a [Lanes<'a>],
    pub spans: &'a [Span],
}

impl Block<'_> {
    /// The lane and the spawn of each that is alive.
    pub(super) fn each_living(&self) -> impl Iterator<Item = (usize, Span)> {
        let spans = self.spans.iter().flat_map(|span| (0..span.count).map(|place| span.part(place, 1)));
        spans.enumerate().filter(|(lane, _)| self.columns.living.at(*lane) >= 0.0)
    }
}

/// Draws in a row that can share their work: calls of one group, those that are sorted as one, or any other alone.
pub(crate) fn draw_runs(draws: &[Draw]) -> impl Iterator<Item = &[Draw]> {
    draws.chunk_by(|a, b| match (&a.content, &b.content) {
        (Content::Call { group, call }, Content::Call { group: next_group, call: next }) => {
            group == next_group && call < next
        }
        (a, b) => a.pool().is_some() && a.pool() == b.pool(),
    })
}

#[derive(Default)]
pub(super) struct Blocks {
    machine: Machine,
    builder: BlockBuilder,
    owners: Vec<(usize, usize)>,
    wanted: Vec<bool>,
    thinned: Vec<Span>,
    /// Whether an emitter's ribbons and grids get only a few segments.
    is_coarse: bool,
    /// Otherwise, the share of their segments that they get.
    smoothness: Option<f32>,
}

impl Blocks {
    pub(super) fn coarse() -> Blocks {
        Blocks { is_coarse: true, ..Blocks::default() }
    }

    /// Visits each call that `run` draws, for each block of `share` of the group's particles.
    pub(super) fn visit(&mut self, frame: &Frame, run: &[Draw], share: f32, visit: &mut dyn FnMut(usize, &Block)) {
        let Some(group) = run[0].content.group() else { return };
        let mut thinned = std::mem::take(&mut self.thinned);
        self.visit_spans(frame, run, thin(frame.spans_of(group), share, RUN_LEN, &mut thinned), visit);
        self.thinned = thinned;
    }

    /// The same, with fewer segments for the instances that are small on the screen. `visit` is told what share.
    pub(super) fn visit_simplified(
        &mut self,
        frame: &Frame,
        run: &[Draw],
        share: f32,
        visit: &mut dyn FnMut(usize, &Block, f32),
    ) {
        let Some(group) = run[0].content.group() else { return };
        let mut thinned = std::mem::take(&mut self.thinned);
        let spans = thin(frame.spans_of(group), share, RUN_LEN, &mut thinned);
        let mut styles = frame.groups[group].trace.calls.iter().map(|call| call.style);
        let can_simplify = styles.any(|style| style.segments.is_some() || style.kind == Kind::Light);
        let smoothness = |span: &Span| match can_simplify {
            true => (frame.member_of(group, span).smoothness * SMOOTHNESS_STEPS).ceil().max(1.0) / SMOOTHNESS_STEPS,
            false => 1.0,
        };
        for alike in spans.chunk_by(|a, b| smoothness(a) == smoothness(b)) {
            let own = smoothness(&alike[0]);
            self.smoothness = Some(own).filter(|own| *own < 1.0);
            self.visit_spans(frame, run, alike, &mut |call, block| visit(call, block, own));
        }
        (self.thinned, self.smoothness) = (thinned, None);
    }

    /// The same for some of the group's particles.
    pub(super) fn visit_spans(
        &mut self,
        frame: &Frame,
        run: &[Draw],
        spans: &[Span],
        visit: &mut dyn FnMut(usize, &Block),
    ) {
        let Some(group) = run[0].content.group() else { return };
        let is_coarse = self.is_coarse && frame.groups[group].emitter.is_some();
        let smoothness = self.smoothness;
        let calls = frame.groups[group].trace.calls.iter().enumerate();
        self.wanted.clear();
        self.wanted.extend(calls.map(|(index, call)| {
            run.iter().any(|draw| match draw.content {
                Content::Call { call, .. } => call == index,
                Content::Sorted { screen, .. } => screen == call.style.screen && !call.style.is_unordered(),
                Content::Direct(_) => false,
            })
        }));
        self.wanted.truncate(self.wanted.iter().rposition(|&wanted| wanted).map_or(0, |last| last + 1));

        let Blocks { machine, builder, owners, wanted, .. } = self;
        let (trace, tables) = (&frame.groups[group].trace, Tables::of(frame, &frame.groups[group]));
        builder.each_block(spans, |builder| {
            let count = |spans: &[Span]| spans.iter().map(|span| span.count as usize).sum();
            owners.clear();
            owners.extend(
                builder.spans.chunk_by(|a, b| a.slot == b.slot).map(|own| (tables.instance_start(&own[0]), count(own))),
            );
            machine.begin(&trace.schedule, &frame.data, owners);
            builder.describe();

            let ParticleColumns { identity, living, opacity, .. } = &*builder.particles;
            let inputs = Inputs {
                len: builder.len,
                identity,
                tick: 0,
                fill: &|own, out| builder.fill(own, &frame.data, out),
                fetch: &|_, _, _| (),
                read_table: &|read_table, knots, out| builder.read_table(&tables, read_table, knots, out),
                world: &frame.world,
            };
            for (index, &is_wanted) in wanted.iter().enumerate() {
                let (mut style, mut fields) = (frame.groups[group].style_of(index), [Lanes::Same(0.0); FIELDS]);
                if let Some(Topology { columns, rows }) = style.segments.as_mut().filter(|_| is_coarse) {
                    (*columns, *rows) = (COARSE.columns.min(*columns), COARSE.rows.min(*rows));
                }
                if let Some((Topology { columns, rows }, share)) = style.segments.as_mut().zip(smoothness) {
                    [*columns, *rows] =
                        [*columns, *rows].map(|count| (count as f32 * share).ceil().max(count.min(2) as f32) as u32);
                }
                let mut outputs = machine.run(&trace.schedule, index, &inputs);
                for (field, lanes) in fields[..style.kind.len()].iter_mut().zip(&mut outputs) {
                    *field = lanes;
                }
                if is_wanted {
                    let (living, opacity) = (Lanes::Each(&living.0), Lanes::Each(&opacity.0));
                    let (carried, spans) = (&outputs.collect::<Vec<_>>(), &builder.spans);
                    let columns = PrimitiveColumns { style, len: builder.len, fields, living, opacity };
                    visit(index, &Block { columns, carried, spans });
                }
            }
        });
    }
}
