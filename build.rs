//! Rebuilds when a mission is added or edited, which `include_dir!` cannot ask for by itself.

fn main() {
    println!("cargo::rerun-if-changed=missions");
}
