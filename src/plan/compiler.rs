//! A thread that builds shaders, so that a new formula never holds up the host's frame.

use std::panic::AssertUnwindSafe;
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

type Job = Box<dyn FnOnce() + Send>;

pub(crate) struct Compiler(Option<(Sender<Job>, AssertUnwindSafe<JoinHandle<()>>)>);

impl Compiler {
    /// With no thread, jobs run at once.
    pub(crate) fn new(threaded: bool) -> Compiler {
        let (sender, jobs) = channel::<Job>();
        let spawn = || {
            std::thread::Builder::new()
                .name("mizzle shaders".into())
                .spawn(|| jobs.into_iter().for_each(|job| job()))
                .ok()
        };
        Compiler(Some(sender).zip(threaded.then(spawn).flatten().map(AssertUnwindSafe)))
    }

    pub(crate) fn run(&self, job: impl FnOnce() + Send + 'static) {
        match &self.0 {
            // If the thread has died, the CPU goes on standing in.
            Some((sender, _)) => _ = sender.send(Box::new(job)),
            None => job(),
        }
    }
}

impl Drop for Compiler {
    /// A driver may crash if the process ends while it compiles.
    fn drop(&mut self) {
        if let Some((sender, AssertUnwindSafe(thread))) = self.0.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}
