//! Each command, from the start of the program to its end.

use std::time::Instant;

use crate::{Job, Timings};

const COMMANDS: &[(&str, &str)] = &[
    ("`run --save`", "run card.ron --seed 1 --save again.furlong"),
    ("`show` a replay", "show race.furlong"),
    ("`show` a capture", "show capture.json"),
    ("`show` a folder of captures", "show captures"),
    ("`verify`", "verify race.furlong"),
    ("`what-if`", "what-if race.furlong --gate 3 --set stamina=1100"),
    ("`explain` a replay", "explain race.furlong --gate 3"),
    ("`explain` a capture", "explain capture.json --gate 3"),
    ("`explain` a folder of captures", "explain captures"),
    (
        "`what-if` on a capture, 1,000 re-runs",
        "what-if capture.json --gate 3 --set stamina=1100 --races 1000",
    ),
    ("`what-if --suggest` on a capture", "what-if capture.json --gate 3 --suggest"),
    ("`share`", "share card.ron --seed 1"),
    ("`seal open`", "seal open day.secret"),
    ("`seal lock`", "seal lock card.ron --secret day.secret --out race.lock"),
    ("`seal reveal`", "seal reveal race.lock --secret day.secret --public 426 --save sealed.furlong"),
    ("`cup new`", "cup new Bench --course 10606"),
    ("`cup add`", "cup add Bench entries.txt"),
    ("`cup close`", "cup close Bench"),
    ("`cup run`, the first round", "cup run Bench --public 426"),
    ("`cup reveal`", "cup reveal Bench --save bench.cup"),
    ("`verify` a cup", "verify bench.cup"),
    ("`plan rivals`", "plan rivals captures --out rivals.json"),
    ("`plan team`", "plan team roster.json --course 10606 --rivals rivals.json"),
    ("`plan skills`, 1,500 points", "plan skills shopper.ron --points 1500"),
    ("`odds`, 1,000 races", "odds card.ron --races 1000 --seed 1"),
    ("`compare builds`, 1,000 pairs", "compare builds card.ron --runner 3 --set stamina=+100 --races 1000"),
    ("`compare stamina`, 100 races a level", "compare stamina card.ron --runner 3 --races 100"),
    ("`compare skills`, every candidate", "compare skills card.ron --runner 3"),
    ("`import` a roster", "import roster.json"),
    ("`courses`", "courses"),
    ("`skills`", "skills"),
    ("`capture` a still", "capture race.furlong --at 1000m --out still.png"),
    (
        "`capture` 60 frames of MP4, low",
        "capture race.furlong --from 50 --to 52 --quality low --out clip.mp4",
    ),
    (
        "`capture` the same within 100 kB",
        "capture race.furlong --from 50 --to 52 --quality low --max-size 100kB --out small.mp4",
    ),
    ("`capture` a whole race's sound", "capture race.furlong --out race.wav"),
];

pub fn time(job: &Job) -> Timings<1> {
    let sandbox = job.files();
    let time = |&(name, line)| {
        let began = Instant::now();
        sandbox.ok(line);
        (name, [began.elapsed()])
    };
    COMMANDS.iter().map(time).collect()
}
