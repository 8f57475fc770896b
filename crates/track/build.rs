fn main() {
    // `include_dir!` embeds the venues, but cannot tell Cargo to watch them.
    println!("cargo::rerun-if-changed=../../courses");
}
