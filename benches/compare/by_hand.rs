//! The scene of `effects/sparks.lua` as a Rust loop that does the same sums and vectorises.

use std::hint::black_box;

use anyhow::Result;
use mizzle::{Primitives, View};
use multiversion::multiversion;

use crate::{engine, median_us, medians};

const PARTICLES: usize = 100_000;
const LIFE: f32 = 2.0;

#[inline(always)]
fn scramble(bits: u32) -> u32 {
    let bits = (bits ^ (bits >> 16)).wrapping_mul(0x85EB_CA6B);
    let bits = (bits ^ (bits >> 13)).wrapping_mul(0xC2B2_AE35);
    bits ^ (bits >> 16)
}

#[inline(always)]
fn random(identity: u32, key: u32, low: f32, high: f32) -> f32 {
    low + (high - low)
        * ((scramble(identity.wrapping_add(key.wrapping_mul(0x632B_E5AB))) >> 8) as i32 as f32 / 16_777_216.0)
}

#[multiversion(targets("x86_64+avx+avx2", "x86_64+sse4.1"))]
fn evaluate(seed: u32, x: &mut [f32], y: &mut [f32], rotation: &mut [f32], alpha: &mut [f32]) {
    for (index, (((x, y), rotation), alpha)) in (0i32..).zip(x.iter_mut().zip(y).zip(rotation).zip(alpha)) {
        let identity = scramble(seed.wrapping_add((index as u32).wrapping_mul(0x9E37_79B9)));
        let age = LIFE - index as f32 * (LIFE / PARTICLES as f32);
        *x = random(identity, 1, 0.0, 1280.0) + random(identity, 3, -40.0, 40.0) * age;
        *y = random(identity, 2, 0.0, 720.0) + random(identity, 4, -40.0, 40.0) * age;
        *rotation = random(identity, 5, -3.0, 3.0) * age;
        *alpha = 1.0 - (age * (2.0 / LIFE) - 1.0).abs();
    }
}

pub fn compare() -> Result<()> {
    let mut engine = engine()?;
    let sparks = engine.play("sparks")?;
    engine.instance(sparks).set_intensity(PARTICLES as f32 / 10_000.0);
    engine.update(0);
    let (frame, mut room) = (engine.frame(&View::flat([1280, 720])), Primitives::default());
    let [mut x, mut y, mut rotation, mut alpha] = [(); 4].map(|()| vec![0.0; PARTICLES]);

    let rounds = (0..200).map(|_| {
        let by_hand = median_us(9, || {
            evaluate(
                black_box(7),
                black_box(&mut x),
                black_box(&mut y),
                black_box(&mut rotation),
                black_box(&mut alpha),
            )
        });
        [median_us(9, || drop(black_box(frame.evaluate(&mut room)))), by_hand]
    });
    let [ours, by_hand] = medians(&rounds.collect::<Vec<_>>());
    println!("{PARTICLES} particles: columns {ours:.0} µs, by hand {by_hand:.0} µs: {:.2}×", ours / by_hand);
    Ok(())
}
