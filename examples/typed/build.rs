//! Builds the sample game's pack, and the types that read it.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let compiled = lorepack_compiler::Compiler::new("../../testdata/game").build_script("pack")?;
    Ok(lorepack_codegen::build_script(
        &compiled.pack.data,
        "data.rs",
    )?)
}
