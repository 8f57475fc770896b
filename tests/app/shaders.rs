//! The shaders, through the translations that DirectX 12 and Metal need, which no test here can run.

use naga::back::{hlsl, msl, pipeline_constants};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::floors::files_in;

/// The HLSL and MSL of each entry point.
fn translate(source: &str) -> Result<Vec<[String; 2]>, Box<dyn std::error::Error>> {
    let module = naga::front::wgsl::parse_str(source)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module)?;
    let mut translations = Vec::new();
    for entry in &module.entry_points {
        let (module, info) = pipeline_constants::process_overrides(
            &module,
            &info,
            Some((entry.stage, &entry.name)),
            &Default::default(),
        )?;
        let entry_point = Some((entry.stage, entry.name.clone()));
        // Shader model 5.1 is the oldest that wgpu asks for, and Metal 2.1 came with macOS 10.14.
        let options = hlsl::Options { shader_model: hlsl::ShaderModel::V5_1, ..Default::default() };
        let mut direct_x = String::new();
        let pipeline = hlsl::PipelineOptions { entry_point: entry_point.clone() };
        let written = hlsl::Writer::new(&mut direct_x, &options, &pipeline).write(&module, &info, None)?;
        written.entry_point_names.into_iter().collect::<Result<Vec<_>, _>>()?;
        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (metal, written) = msl::write_string(
            &module,
            &info,
            &options,
            &msl::PipelineOptions { entry_point, ..Default::default() },
        )?;
        written.entry_point_names.into_iter().collect::<Result<Vec<_>, _>>()?;
        translations.push([direct_x, metal]);
    }
    Ok(translations)
}

#[test]
fn every_shader_translates_to_hlsl_and_msl() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let shaders = [files_in(&root.join("src"), "wgsl"), files_in(&root.join("assets"), "wgsl")].concat();
    assert!(shaders.len() >= 2);
    for path in shaders {
        let source = std::fs::read_to_string(&path).unwrap();
        let entries = translate(&source).unwrap_or_else(|error| panic!("{}: {error:?}", path.display()));
        assert!(
            entries.len() >= 2 && entries.iter().flatten().all(|text| text.contains("return")),
            "{}",
            path.display()
        );
    }
    assert!(translate("@fragment fn main() -> @location(0) vec4<f32> { return 1; }").is_err());
}
