//! What each effect costs, a graph of frame times, and the switches that hide emitters.

use std::collections::VecDeque;
use std::time::Duration;

use egui::{Color32, Sense, Ui, pos2, vec2};

use super::panels::{ACCENT, heading};
use super::studio::{Part, Studio};

const FRAMES: usize = 120;
/// Milliseconds. The graph's top is at least this.
const LEAST_SCALE: f32 = 20.0;

#[derive(Default)]
pub struct Monitor {
    /// Milliseconds from frame to frame, and of those the ones spent on this thread's work.
    times: VecDeque<[f32; 2]>,
    draw_calls: usize,
}

impl Monitor {
    pub fn record(&mut self, seconds: f64, work: Duration, draw_calls: usize, paused: bool) {
        self.draw_calls = draw_calls;
        if !paused {
            self.times.push_back([seconds as f32 * 1000.0, work.as_secs_f32() * 1000.0]);
            self.times.drain(..self.times.len().saturating_sub(FRAMES));
        }
    }

    fn graph(&self, ui: &mut Ui) {
        let median = |part: usize| {
            let mut times: Vec<f32> = self.times.iter().map(|times| times[part]).collect();
            times.sort_by(f32::total_cmp);
            times.get(times.len() / 2).copied().unwrap_or(0.0)
        };
        ui.label(format!("frame {:.1} ms, CPU {:.1} ms, {} draws", median(0), median(1), self.draw_calls));
        let (area, painter) = ui.allocate_painter(vec2(ui.available_width(), 34.0), Sense::hover());
        let (area, top) = (area.rect, (median(0) * 2.0).max(LEAST_SCALE));
        painter.rect_filled(area, 3, Color32::from_black_alpha(160));
        for (part, color) in [Color32::from_gray(0xb0), ACCENT].into_iter().enumerate() {
            let point = |(at, times): (usize, &[f32; 2])| {
                pos2(
                    area.left() + area.width() * at as f32 / FRAMES as f32,
                    area.bottom() - area.height() * (times[part] / top).min(1.0),
                )
            };
            painter.line(self.times.iter().enumerate().map(point).collect(), (1.0, color));
        }
    }
}

pub fn show(ui: &mut Ui, studio: &mut Studio) {
    heading(ui, "Cost");
    studio.monitor.graph(ui);
    let line = |stats: mizzle::EffectStats| {
        let text = format!("{} particles, {} draws, {} µs", stats.particles, stats.draw_calls, stats.time.as_micros());
        (stats.effect.to_owned(), text, stats.direct_primitives > 0)
    };
    for (effect, text, draws) in studio.scene.engine.stats().map(line).collect::<Vec<_>>() {
        ui.add_space(4.0);
        ui.strong(&effect);
        ui.label(text);
        let emitters = studio.scene.engine.effect_info(&effect).map(|info| info.emitters).unwrap_or_default();
        let direct = (draws || emitters.is_empty()).then_some(None);
        emitters
            .into_iter()
            .map(Some)
            .chain(direct)
            .for_each(|emitter| switches(ui, (effect.clone(), emitter), studio));
    }
}

fn switches(ui: &mut Ui, part: Part, studio: &mut Studio) {
    ui.horizontal(|ui| {
        let is_solo = studio.solo.as_ref() == Some(&part);
        if ui.add(egui::Button::new("solo").small().selected(is_solo)).clicked() {
            studio.solo = (!is_solo).then(|| part.clone());
        }
        let mut shown = !studio.hidden.contains(&part);
        if ui.checkbox(&mut shown, part.1.as_deref().unwrap_or("draw")).changed() && !studio.hidden.remove(&part) {
            studio.hidden.insert(part);
        }
    });
}
