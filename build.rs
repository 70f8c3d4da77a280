//! Rebuilds the built-in pack when its folders change, sets `cfg(gpu)`, and names the shared library.

fn has_feature(name: &str) -> bool {
    std::env::var_os(format!("CARGO_FEATURE_{name}")).is_some()
}

fn main() {
    // `include_dir!` does not notice new files by itself.
    println!("cargo::rerun-if-changed=effects");
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=sounds");
    // Set where any renderer is built, and so the plan that they share.
    println!("cargo::rustc-check-cfg=cfg(gpu)");
    if ["WGPU_29", "WGPU_30", "WGPU_31", "GL", "GODOT"].into_iter().any(has_feature) {
        println!("cargo::rustc-cfg=gpu");
    }
    // Otherwise programs would look for it in the folder where it was built.
    let is_apple = std::env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple");
    if is_apple && has_feature("CAPI") {
        println!("cargo::rustc-link-arg=-Wl,-install_name,@rpath/libmizzle.dylib");
    }
}
