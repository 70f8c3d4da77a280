//! Rebuilds the built-in pack when its folders change.

fn main() {
    // `include_dir!` does not notice new files by itself.
    println!("cargo::rerun-if-changed=effects");
    println!("cargo::rerun-if-changed=assets");
}
