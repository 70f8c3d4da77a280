//! The one-shots that were played by clicking, kept so that scrubbing plays them again.

use glam::Vec3;
use mizzle::Handle;

use crate::scene::Scene;

struct Cue {
    /// By the scene's clock. It is negative if the subject has started again since.
    time: f64,
    effect: String,
    origin: Vec3,
    target: Vec3,
    seed: u64,
    /// `None` until its time has come.
    instance: Option<Handle>,
}

#[derive(Default)]
pub struct Cues {
    list: Vec<Cue>,
    added: u64,
}

impl Cues {
    pub fn add(&mut self, scene: &mut Scene, effect: String, origin: Vec3, target: Vec3) -> Result<(), mizzle::Error> {
        self.added += 1;
        let mut cue = Cue { time: scene.time(), effect, origin, target, seed: self.added, instance: None };
        cue.play(scene)?;
        self.list.push(cue);
        Ok(())
    }

    pub fn times(&self) -> impl Iterator<Item = f64> {
        self.list.iter().map(|cue| cue.time)
    }

    pub fn clear(&mut self) {
        self.list.clear();
    }

    /// For a scene that has been restarted.
    pub fn rewind(&mut self) {
        self.list.iter_mut().for_each(|cue| cue.instance = None);
    }

    /// For a scene whose clock is about to go back to 0 while they play on.
    pub fn carry_over(&mut self, scene: &Scene) {
        self.list.retain(|cue| cue.instance.is_some_and(|instance| scene.engine.is_playing(instance)));
        self.list.iter_mut().for_each(|cue| cue.time -= scene.time());
    }

    /// One whose effect is gone is forgotten.
    pub fn play_due(&mut self, scene: &mut Scene) {
        self.list.retain_mut(|cue| cue.instance.is_some() || cue.time > scene.time() + 1e-9 || cue.play(scene).is_ok());
    }
}

impl Cue {
    fn play(&mut self, scene: &mut Scene) -> Result<(), mizzle::Error> {
        let age = (scene.time() - self.time).max(0.0);
        let instance = scene.fire(&self.effect, self.origin, self.target)?;
        scene.engine.instance(instance).set_seed(self.seed.wrapping_add(scene.tuning.seed)).skip(age);
        self.instance = Some(instance);
        Ok(())
    }
}
