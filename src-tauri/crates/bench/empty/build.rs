//! `generate_context!` needs an `OUT_DIR`, which only a package with a build script has.

fn main() {
    println!("cargo::rerun-if-changed=empty/tauri.conf.json");
}
