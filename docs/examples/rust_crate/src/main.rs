//! Builds a patch of terrain on the GPU, and checks it against the same function on the CPU.
use std::{env, error::Error, fs, process, process::Command};

#[path = "../shaders/terrain.umb"]
mod terrain;

mod shader {
    include!(concat!(env!("OUT_DIR"), "/shader.rs"));
    pub const SPIRV: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/shader.spv"));
}
use shader::{build_patch, bytes_of, bytes_of_mut, Patch, SIDE};

/// An engine would hand the module to Vulkan here. To do without crates, this has `umber run` dispatch it.
fn heights_from_gpu(patch: &Patch) -> Result<Vec<f32>, Box<dyn Error>> {
    let mut heights = vec![0.0f32; (SIDE * SIDE) as usize];
    let folder = env::temp_dir().join(format!("terrain-{}", process::id()));
    fs::create_dir(&folder)?;
    fs::write(folder.join("shader.spv"), shader::SPIRV)?;
    fs::write(folder.join("patch.bin"), bytes_of(patch))?;

    let [width, height, _] = build_patch::WORKGROUP_SIZE;
    Command::new(env!("UMBER"))
        .current_dir(&folder)
        .args(["run", "shader.spv", "--in", "patch=patch.bin"])
        .arg(format!("--groups={},{}", SIDE / width, SIDE / height))
        .arg(format!("--out=heights=heights.bin:{}", bytes_of(&heights[..]).len()))
        .status()?;
    let bytes = fs::read(folder.join("heights.bin"));
    fs::remove_dir_all(&folder)?;
    bytes_of_mut(&mut heights[..]).copy_from_slice(&bytes.map_err(|_| "the shader did not run")?);
    Ok(heights)
}

fn main() -> Result<(), Box<dyn Error>> {
    let patch = Patch { seed: 7, spacing: 0.125, origin: [-1.5, 2.0] };
    let heights = heights_from_gpu(&patch)?;

    for (index, &on_gpu) in (0..).zip(&heights) {
        let x = patch.origin[0] + (index % SIDE) as f32 * patch.spacing;
        let y = patch.origin[1] + (index / SIDE) as f32 * patch.spacing;
        let on_cpu = terrain::height(x, y, patch.seed);
        if (on_gpu - on_cpu).abs() > 1e-4 {
            return Err(format!("at {x}, {y} the GPU gives {on_gpu} and the CPU {on_cpu}").into());
        }
    }
    let peak = heights.iter().copied().fold(0.0, f32::max);
    println!("the GPU and the CPU agree on {} heights, up to {peak:.3}", heights.len());
    Ok(())
}
