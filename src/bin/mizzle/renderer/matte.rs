//! Makes an image with straight alpha from one over nothing and one over white.
//!
//! Added light and `multiply` write no alpha, so the target's own is not enough.

use std::collections::VecDeque;

use egui::ecolor::{gamma_u8_from_linear_f32, linear_f32_from_gamma_u8};
use glam::Vec3;
use image::{Rgba, RgbaImage};

use crate::args::Blending;

/// A little more than the light that one step of an sRGB target spans near white.
const ROUNDING: f32 = 0.012;

pub fn pull(mut over_nothing: RgbaImage, over_white: &RgbaImage, blending: Blending) -> RgbaImage {
    for (dark, light) in over_nothing.pixels_mut().zip(over_white.pixels()) {
        *dark = straighten(*dark, *light, blending);
    }
    bleed(&mut over_nothing);
    over_nothing
}

fn straighten(dark: Rgba<u8>, light: Rgba<u8>, blending: Blending) -> Rgba<u8> {
    let decode = |byte: u8| match blending {
        Blending::Linear => linear_f32_from_gamma_u8(byte),
        Blending::Gamma => f32::from(byte) / 255.0,
    };
    let encode = |value: f32| match blending {
        Blending::Linear => gamma_u8_from_linear_f32(value),
        Blending::Gamma => (value * 255.0).round() as u8,
    };
    let color_of = |Rgba([r, g, b, _]): Rgba<u8>| Vec3::from([r, g, b].map(decode));
    let color = color_of(dark);

    // Light needs just enough alpha to carry its brightest channel.
    let carrying = (color.max_element() * 255.0 - 0.25).ceil() / 255.0;
    let mut alpha = carrying.max(f32::from(dark[3]) / 255.0);
    let hidden = 1.0 - (color_of(light) - color).element_sum() / 3.0;
    if hidden > alpha + ROUNDING {
        alpha = hidden;
    }
    if alpha <= 0.0 {
        return Rgba([0; 4]);
    }
    let [r, g, b] = (color / alpha).to_array().map(encode);
    Rgba([r, g, b, (alpha * 255.0).round() as u8])
}

/// Gives each clear pixel the colour of the nearest that is not, so that filtering draws no black into an edge.
fn bleed(picture: &mut RgbaImage) {
    let width = picture.width() as usize;
    let pixels = picture.as_chunks_mut::<4>().0;
    let mut has_color: Vec<bool> = pixels.iter().map(|pixel| pixel[3] > 0).collect();
    let mut front: VecDeque<usize> = (0..pixels.len()).filter(|&at| has_color[at]).collect();
    while let Some(from) = front.pop_front() {
        let left = (from % width > 0).then(|| from - 1);
        let right = (from % width + 1 < width).then_some(from + 1);
        let below = Some(from + width).filter(|&below| below < pixels.len());
        for to in [left, right, from.checked_sub(width), below].into_iter().flatten() {
            if !std::mem::replace(&mut has_color[to], true) {
                let [r, g, b, _] = pixels[from];
                pixels[to] = [r, g, b, 0];
                front.push_back(to);
            }
        }
    }
}
