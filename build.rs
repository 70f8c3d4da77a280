//! Rebuilds the built-in pack when its folders change, and names the shared library.

fn main() {
    // `include_dir!` does not notice new files by itself.
    println!("cargo::rerun-if-changed=effects");
    println!("cargo::rerun-if-changed=assets");
    // Otherwise programs would look for it in the folder where it was built.
    let is_apple = std::env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple");
    if is_apple && std::env::var_os("CARGO_FEATURE_CAPI").is_some() {
        println!("cargo::rustc-link-arg=-Wl,-install_name,@rpath/libmizzle.dylib");
    }
}
