#![no_main]

use furlong_formats::capture::Recording;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(recording) = Recording::decode(bytes) {
        for (runner, result) in recording.results.iter().enumerate() {
            for time_s in [0.0, result.time_s.into(), recording.last_time_s()] {
                assert!(recording.sample(runner, time_s).distance_m.is_finite());
            }
        }
    }
});
