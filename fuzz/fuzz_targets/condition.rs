#![no_main]

use furlong_engine::skill::Condition;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(condition) = text.parse::<Condition>() {
        assert_eq!(condition.to_string().parse(), Ok(condition));
    }
});
