//! Generates the sample game's types, which also read the larger games that are made up like it.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let compiled = lorepack_compiler::Compiler::new("../testdata/game").build_script("pack")?;
    Ok(lorepack_codegen::build_script(
        &compiled.pack.data,
        "data.rs",
    )?)
}
