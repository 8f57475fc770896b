#![no_main]

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use furlong_formats::{open, open_text};
use furlong_fuzz::{follow, gzip};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.first().is_some_and(|first| !first.is_ascii()) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        return follow(open(file.path()));
    }
    let packed = URL_SAFE_NO_PAD.encode(gzip(bytes));
    for start in ["furlong2:", "rs1:"] {
        follow(open_text(&format!("{start}{packed}")));
    }
});
