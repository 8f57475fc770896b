#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| furlong_fuzz::follow(furlong_formats::open_text(text)));
