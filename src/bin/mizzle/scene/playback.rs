//! Steps a scene through the frames that `--time`, `--until` and `--fps` ask for.

use anyhow::Result;
use mizzle::Event;

use super::Scene;
use crate::args::{LEAST_FPS, SceneArgs};
use crate::wrong_call;

/// The engine drops what a step has beyond this many seconds.
const MAX_STEP: f64 = 0.25;
/// A later `--time` is reached by skipping all but this many steps.
const MAX_STEPS: f64 = 20_000.0;
/// Seconds before `--time` in which frames are made, since the flash limit remembers them.
const LEAD_IN: f64 = 2.0;
const MAX_FRAMES: f64 = 1e7;

pub struct Playback {
    pub fps: f64,
    pub frames: u64,
    start: f64,
    made: u64,
    /// Those since the frame before.
    pub events: Vec<Event>,
}

impl Playback {
    pub fn new(scene: &mut Scene, args: &SceneArgs, default_fps: f64) -> Result<Playback> {
        let fps = args.fps.unwrap_or(default_fps);
        let start = args.time.or(args.until.and(Some(0.0))).unwrap_or_else(|| scene.dry_run_to_peak());
        let frames = args.until.map_or(1.0, |until| ((until - start) * fps - 1e-6).ceil());
        if frames < 1.0 {
            return Err(wrong_call("--until must be later than --time"));
        }
        if fps < LEAST_FPS {
            return Err(wrong_call(format!("the frames would be over {} s apart", LEAST_FPS.recip())));
        }
        if frames > MAX_FRAMES {
            return Err(wrong_call(format!("that is {frames} frames, and the limit is {MAX_FRAMES}")));
        }
        Ok(Playback { fps, frames: frames as u64, start, made: 0, events: Vec::new() })
    }

    /// Moves the scene on to the next frame, and returns its time.
    pub fn next(&mut self, scene: &mut Scene) -> Option<f64> {
        if self.made == 0 {
            let steps =
                (self.start * self.fps - 1e-6).ceil().clamp(0.0, MAX_STEPS * self.fps.min(1.0 / MAX_STEP) * MAX_STEP);
            let time_of = |steps_before: u64| self.start - steps_before as f64 / self.fps;
            let earlier: Vec<f64> = (1..=steps as u64).rev().map(time_of).collect();
            if let Some(&first) = earlier.first().filter(|first| **first > 0.0) {
                scene.engine.skip(first);
            }
            for time in earlier.into_iter().filter(|time| *time > -1e-9) {
                self.step_to(scene, time);
                if time > self.start - LEAD_IN {
                    scene.frame();
                }
                scene.report();
            }
        }
        let time = (self.made < self.frames).then(|| self.start + self.made as f64 / self.fps)?;
        self.step_to(scene, time);
        self.made += 1;
        Some(time)
    }

    fn step_to(&mut self, scene: &mut Scene, time: f64) {
        self.events.clear();
        let gap = (time - scene.time()).max(0.0);
        let steps = (gap / MAX_STEP).ceil().max(1.0);
        for _ in 0..steps as u64 {
            scene.update(gap / steps);
            self.events.extend_from_slice(scene.engine.events());
        }
    }
}
