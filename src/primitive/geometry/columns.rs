use super::vertex::Sink;
use crate::formula::op::Lanes;
use crate::primitive::{FIELDS, Primitive, Style};
use crate::texture::Sheet;
use crate::view::Viewpoint;

/// Primitives of one style, with a column for each of their numbers.
pub(crate) struct PrimitiveColumns<'a> {
    pub style: Style,
    pub len: usize,
    pub fields: [Lanes<'a>; FIELDS],
    /// Each particle's index, or −1 if it is dead.
    pub living: Lanes<'a>,
    /// The instance's, which has yet to be applied.
    pub opacity: Lanes<'a>,
}

impl PrimitiveColumns<'_> {
    pub(crate) fn tessellate(&self, sheet: &Sheet, view: &Viewpoint, sink: &mut Sink) {
        (self.style.kind.spec().tessellate)(self, sheet, view, sink);
    }

    pub(crate) fn only(&self, lane: usize) -> PrimitiveColumns<'static> {
        let same = |lanes: Lanes| Lanes::Same(lanes.at(lane));
        let (fields, living, opacity) = (self.fields.map(same), same(self.living), same(self.opacity));
        PrimitiveColumns { style: self.style, len: 1, fields, living, opacity }
    }

    /// With the instance's opacity.
    pub(crate) fn primitive(&self, lane: usize) -> Primitive {
        let mut primitive = Primitive::new(self.style, self.fields.map(|field| field.at(lane)));
        primitive.fade(self.opacity.at(lane));
        primitive
    }
}
