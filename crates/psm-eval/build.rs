//! Builds the crate again when a `std` grammar is added or changed.

fn main() {
    println!("cargo::rerun-if-changed=src/stdlib");
}
