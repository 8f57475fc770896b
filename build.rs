//! Gives the Windows program its manifest.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=assets/windows.manifest");
    if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc") {
        let root = env::var("CARGO_MANIFEST_DIR").expect("Cargo sets it");
        println!("cargo::rustc-link-arg-bin=furlong=/MANIFEST:EMBED");
        println!("cargo::rustc-link-arg-bin=furlong=/MANIFESTINPUT:{root}/assets/windows.manifest");
    }
}
