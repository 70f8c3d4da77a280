//! Weather for a host with a renderer of its own, here a plain rasteriser. It needs no feature:
//!
//! `cargo run --example software --no-default-features -- autumn autumn.png`

mod rasteriser;

use glam::Vec3;
use glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
use mizzle::{Engine, Limits, Mesh, Pack, View};

use rasteriser::Rasteriser;

const SIZE: [u32; 2] = [640, 360];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [weather, output] = &args[..] else { return Err("give a weather and a PNG file to write".into()) };

    let mut engine = Engine::new(Pack::builtin(), Limits::default());
    engine.set_weather(weather, 0.0)?;
    engine.skip(5.0);

    let (camera, lens) =
        (look_at_mat4(Vec3::new(0.0, 2.0, 8.0), Vec3::Y * 2.0, Vec3::Y), perspective(1.0, 16.0 / 9.0, 0.1, 2000.0));
    let view = View::new(camera.to_cols_array_2d(), lens.to_cols_array_2d(), SIZE);
    let mut mesh = Mesh::default();
    engine.frame(&view).tessellate(&mut mesh);

    Rasteriser::default().draw(&mesh, SIZE, Vec3::new(0.1, 0.14, 0.2)).save(output)?;
    println!("{} triangles in {} batches", mesh.indices().len() / 3, mesh.batches().len());
    Ok(())
}
