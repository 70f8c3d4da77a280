//! The window. [`studio`] is its state, [`panels`] and [`input`] change that, and [`window`] shows it.

mod console;
mod input;
mod monitor;
mod panels;
mod studio;
mod theme;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use crate::args::ViewArgs;
use studio::Studio;
use window::Window;

const OPENS_ON: &str = "storm";
/// How often a paused viewer asks whether a file was saved.
const IDLE_POLL: Duration = Duration::from_millis(30);
/// A device that fails again this soon is given up.
const MIN_RECOVERY: Duration = Duration::from_secs(10);

struct App {
    studio: Studio,
    window: Option<Window>,
    reopened: Option<Instant>,
    failure: Option<anyhow::Error>,
}

pub fn run(packs: &[PathBuf], args: ViewArgs) -> Result<ExitCode> {
    let studio = Studio::open(packs, args.what.as_deref().unwrap_or(OPENS_ON), args.scene)?;
    let event_loop = EventLoop::new().map_err(|_| {
        anyhow!(
            "there is no display to open a window on. Save an image instead: `mizzle render rain -o rain.gif --until 3`"
        )
    })?;
    let mut app = App { studio, window: None, reopened: None, failure: None };
    event_loop.run_app(&mut app)?;
    app.failure.map_or(Ok(ExitCode::SUCCESS), Err)
}

impl App {
    /// Carries on in a new window on a new device, as after a driver's reset.
    fn reopen(&mut self, failure: anyhow::Error, event_loop: &ActiveEventLoop) -> Result<()> {
        if self.reopened.replace(Instant::now()).is_some_and(|last| last.elapsed() < MIN_RECOVERY) {
            return Err(failure);
        }
        self.studio.console.note(format!("{failure}"));
        self.window = None;
        self.window = Some(Window::open(event_loop, &self.studio)?);
        Ok(())
    }

    fn stop_on(&mut self, result: Result<()>, event_loop: &ActiveEventLoop) {
        if let Err(error) = result {
            self.failure = Some(error);
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let opened = Window::open(event_loop, &self.studio).map(|window| self.window = Some(window));
        self.stop_on(opened, event_loop);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(window) = self.window.as_mut().filter(|window| window.id() == id) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let drawn = match window.check_device() {
                    Ok(()) => window.redraw(&mut self.studio),
                    Err(failure) => self.reopen(failure, event_loop),
                };
                self.stop_on(drawn, event_loop);
            }
            WindowEvent::DroppedFile(path) => {
                self.studio.open_path(&path);
                window.wake();
            }
            event => window.handle(&event),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window) = &mut self.window else { return };
        if self.studio.paused && self.studio.has_news() {
            window.wake();
        }
        let next = window.request_redraw_if_due();
        event_loop.set_control_flow(ControlFlow::WaitUntil(
            next.unwrap_or(Instant::now() + IDLE_POLL).min(Instant::now() + IDLE_POLL),
        ));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.studio.capture.finish();
        // The surface must go before the display does.
        self.window = None;
    }
}
