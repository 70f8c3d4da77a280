//! Holds a finished frame to the limits that all effects share. Those that ask for little keep it all, and the rest
//! split what is left.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::evaluate::coverage::Area;
use crate::evaluate::thinning::{ceiling, thin};
use crate::frame::{Content, Frame, Group};

/// Thins what covers most. Returns the effects that were over their shares.
pub(super) fn limit_overdraw(frame: &mut Frame, areas: &[Area], limit: u32) -> Vec<Arc<str>> {
    if areas.iter().map(|area| area.screens).sum::<f32>() <= limit as f32 {
        return Vec::new();
    }
    let mut by_effect: BTreeMap<Arc<str>, Vec<&Area>> = BTreeMap::new();
    areas
        .iter()
        .for_each(|area| by_effect.entry(frame.draws[area.draws.start].source.effect.clone()).or_default().push(area));
    let needs = |areas: &[&Area]| areas.iter().map(|area| f64::from(area.screens)).collect::<Vec<_>>().into_iter();
    let allowed = ceiling(by_effect.values().map(|areas| needs(areas).sum()), limit.into());
    by_effect.retain(|_, areas| needs(areas).sum::<f64>() > allowed);
    let mut shares: BTreeMap<usize, f64> = BTreeMap::new();
    for areas in by_effect.values() {
        let most = ceiling(needs(areas), allowed);
        for area in areas.iter().filter(|area| f64::from(area.screens) > most) {
            // In halvings, so that it holds still while the estimate wavers.
            let share = (most / f64::from(area.screens)).log2().floor().exp2();
            match &mut frame.draws[area.draws.start].content {
                Content::Direct(range) => range.end = range.start + (range.len() as f64 * share) as usize,
                Content::Call { group, .. } | Content::Sorted { group, .. } => {
                    let least = shares.entry(*group).or_insert(share);
                    *least = least.min(share);
                }
            }
        }
    }
    shares.into_iter().for_each(|(group, share)| thin_group(frame, group, share as f32));
    by_effect.into_keys().collect()
}

/// Thins the meshes that have most triangles. Returns the effects that were over their shares.
pub(super) fn limit_triangles(frame: &mut Frame, limit: u32) -> Vec<Arc<str>> {
    let need = |group: &Group| group.particles as f64 * group.triangles as f64;
    if frame.groups.iter().map(need).sum::<f64>() <= limit.into() {
        return Vec::new();
    }
    let owners: BTreeMap<usize, Arc<str>> =
        frame.draws.iter().filter_map(|draw| Some((draw.content.group()?, draw.source.effect.clone()))).collect();
    let mut needs: BTreeMap<&Arc<str>, f64> = BTreeMap::new();
    owners.iter().for_each(|(&group, effect)| *needs.entry(effect).or_default() += need(&frame.groups[group]));
    let allowed = ceiling(needs.values().copied(), limit.into());
    needs.retain(|_, need| *need > allowed);
    for (&group, effect) in &owners {
        if let Some(need) = needs.get(effect).filter(|_| frame.groups[group].triangles > 0) {
            thin_group(frame, group, (allowed / need).log2().floor().exp2() as f32);
        }
    }
    needs.into_keys().cloned().collect()
}

fn thin_group(frame: &mut Frame, group: usize, share: f32) {
    let mut kept = Vec::new();
    thin(frame.spans_of(group), share, 1, &mut kept);
    frame.groups[group].particles = kept.iter().map(|span| span.count as usize).sum();
    frame.groups[group].spans = frame.spans.len()..frame.spans.len() + kept.len();
    frame.spans.extend(kept);
}

/// `counts` has what each effect's `draw` made. Returns those that were over their shares, each with its share.
pub(super) fn limit_direct(frame: &mut Frame, counts: &[(Arc<str>, usize)], limit: u32) -> Vec<(Arc<str>, usize)> {
    let allowed = ceiling(counts.iter().map(|(_, count)| *count as f64), limit.into()) as usize;
    let mut rooms: BTreeMap<_, _> =
        counts.iter().filter(|(_, count)| *count > allowed).map(|(effect, _)| (effect, allowed)).collect();
    for draw in frame.draws.iter_mut().filter(|_| allowed < usize::MAX) {
        let Some(room) = rooms.get_mut(&draw.source.effect) else { continue };
        let mut fits = |size: usize| room.checked_sub(size).map(|left| *room = left).is_some();
        match &mut draw.content {
            Content::Direct(range) => {
                let primitives = frame.direct[range.clone()].iter();
                range.end = range.start + primitives.take_while(|one| fits(1 + one.style.corner_count())).count();
            }
            Content::Call { group, .. } if frame.groups[*group].emitter.is_none() => {
                let group = &mut frame.groups[*group];
                let size = 1 + group.style_of(0).corner_count();
                group.particles = group.spans.clone().take_while(|_| fits(size)).count();
                group.spans.end = group.spans.start + group.particles;
            }
            Content::Call { .. } | Content::Sorted { .. } => {}
        }
    }
    rooms.into_keys().map(|effect| (effect.clone(), allowed)).collect()
}
