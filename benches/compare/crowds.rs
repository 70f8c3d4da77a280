//! The scenes of `crowds.h`. Each library plays its own bundled effects.

use anyhow::Result;

use crate::hosts::{beside, c_host, in_rounds, love};

pub fn square() -> Result<()> {
    println!("| Scene | The release | Today | Its worst frame | Draws, then and now |");
    for scene in ["square 60", "square 1000", "turning 90"] {
        let [released, old_draws, usual, worst, draws] = in_rounds(|| {
            let [released, _, old_draws] = c_host("release", &format!("gl 30 {scene}"))?;
            let [usual, worst, draws] = c_host("today", &format!("gl 240 {scene}"))?;
            Ok([released, old_draws, usual, worst, draws])
        })?;
        let (today, worst) = (beside(usual, released), worst / usual);
        println!("| {scene} | {released:.0} | {today} | {worst:.1}× | {old_draws}, {draws} |");
    }
    Ok(())
}

pub fn savings() -> Result<()> {
    let time = |scene| anyhow::Ok(c_host("today", &format!("gl 240 {scene}"))?[0]);
    let particles = c_host("today", "gl 1 siege 300")?[1] as u32;
    let [theirs, whole, thinned, seen, unseen] = in_rounds(|| {
        let theirs = love(1, particles, 40)?[1];
        Ok([theirs, time("thinned 100")?, time("thinned 25")?, time("unseen 0")?, time("unseen 2000")?])
    })?;
    println!("the siege with sound: LÖVE's {particles} sparks {theirs:.0}, mizzle {}", beside(whole, theirs));
    println!("at a quality of 0.25: {thinned:.0}, which is {:.2} of it", thinned / whole);
    println!("50 campfires {seen:.0}, and with 2,000 unseen {unseen:.0}: {:.2}×", unseen / seen);
    Ok(())
}

pub fn first_plays() -> Result<()> {
    for effect in ["heal", "missile", "thunder"] {
        let worst = |library| anyhow::Ok(c_host(library, &format!("gl 120 first {effect}"))?[0]);
        let [released, today] = in_rounds(|| Ok([worst("release")?, worst("today")?]))?;
        println!("the worst frame of a first `{effect}`: the release {released:.0}, today {}", beside(today, released));
    }
    Ok(())
}

/// At four frames a second, it takes about ten minutes.
pub fn hour() -> Result<()> {
    let [early, late, _] = c_host("today", "triangles 0 hour 60")?;
    println!("the square's most resident memory: {early} kB after five minutes, and {late} kB after an hour");
    Ok(())
}
