//! A graph of frame times.

use std::collections::VecDeque;
use std::time::Duration;

use egui::{Color32, Sense, Ui, pos2, vec2};

use super::theme::ACCENT;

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

    pub fn graph(&self, ui: &mut Ui) {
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
