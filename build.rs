//! The library needs nothing from here. With the `generate` feature it fails if a generated file is
//! stale, or rewrites the file if `STAGELINK_GENERATE` is set, as `scripts/generate` does.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The tests need it to find a C compiler.
    println!("cargo::rustc-env=STAGELINK_HOST={}", std::env::var("HOST").expect("Cargo sets it"));
    #[cfg(feature = "generate")]
    generate::run();
}

#[cfg(feature = "generate")]
mod generate {
    use std::{env, fs};

    pub fn run() {
        for input in ["include", "src/ffi", "cbindgen.toml"] {
            println!("cargo::rerun-if-changed={input}");
        }
        println!("cargo::rerun-if-env-changed=STAGELINK_GENERATE");
        update("src/ffi/bindings.rs", bindings().as_bytes());
        update("include/stagelink.h", &header());
    }

    /// The Rust side of the hand-written structs, the same for every target.
    fn bindings() -> String {
        let bindings = bindgen::builder()
            .header("include/stagelink_shader.h")
            // Rust has its own names for the other numbers, and a test keeps the two equal.
            .allowlist_item("slk_(shader_desc|type_kind|length|location_kind|has)|SLK_FLOATING")
            .rust_target("1.85".parse().expect("a Rust version"))
            .prepend_enum_name(false)
            .translate_enum_integer_types(true)
            .derive_default(true)
            .derive_debug(false)
            .layout_tests(false)
            .generate_comments(false)
            .disable_header_comment()
            .formatter(bindgen::Formatter::Prettyplease)
            .raw_line("// Generated from include/stagelink_shader.h by scripts/generate. Do not edit.")
            .generate();
        bindings.expect("bindgen reads include/stagelink_shader.h").to_string()
    }

    fn header() -> Vec<u8> {
        let config = cbindgen::Config::from_file("cbindgen.toml").expect("cbindgen.toml is valid");
        let builder = cbindgen::Builder::new().with_config(config).with_src("src/ffi/mod.rs");
        let mut header = Vec::new();
        builder.generate().expect("cbindgen reads src/ffi").write(&mut header);
        header
    }

    fn update(path: &str, fresh: &[u8]) {
        if fs::read(path).is_ok_and(|old| old == fresh) {
            return;
        }
        if env::var_os("STAGELINK_GENERATE").is_some() {
            fs::write(path, fresh).expect("the checkout is writable");
        } else {
            println!("cargo::error={path} is stale: run scripts/generate");
        }
    }
}
