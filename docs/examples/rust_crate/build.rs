//! Compiles the shader into `OUT_DIR`, and has Cargo do so again when a file that it read changes.
use std::{env, fs, path::PathBuf, process::Command};

fn main() {
    let umber = env::var("UMBER").unwrap_or_else(|_| "umber".into());
    println!("cargo:rerun-if-env-changed=UMBER");
    println!("cargo:rustc-env=UMBER={umber}");

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let status = Command::new(&umber)
        .args(["build", "shaders/main.umb", "-MT", "shader"])
        .arg("-o")
        .arg(out.join("shader.spv"))
        .arg("--host-rust")
        .arg(out.join("shader.rs"))
        .arg("-MF")
        .arg(out.join("shader.d"))
        .status()
        .unwrap_or_else(|error| panic!("cannot run {umber}: {error}; put it on PATH or set UMBER"));
    assert!(status.success(), "the shader does not compile");

    // The depfile reads `shader: a.umb b\ c.umb`, and may continue its line with a backslash.
    let depfile = fs::read_to_string(out.join("shader.d")).expect("umber wrote the depfile");
    for file in depfile.replace("\\\n", " ").replace("\\ ", "\0").split_whitespace().skip(1) {
        println!("cargo:rerun-if-changed={}", file.replace('\0', " "));
    }
}
