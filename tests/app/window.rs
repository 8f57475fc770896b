//! The real window, on a virtual X display, and what happens without one.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use crate::capture::Studio;

const FURLONG: &str = env!("CARGO_BIN_EXE_furlong");

/// Ends its process when the test does, however the test ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A display of our own, and its name.
fn virtual_display() -> (Running, String) {
    let mut xvfb = Command::new("Xvfb");
    xvfb.args("-displayfd 1 -noreset -nolisten tcp -screen 0 1280x720x24".split(' ')).stdout(Stdio::piped());
    let mut server = Running(xvfb.stderr(Stdio::null()).spawn().expect("this test needs Xvfb"));
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, format!(":{number}"))
}

#[test]
fn without_a_display_or_a_driver_the_race_is_printed_with_what_is_missing() {
    let studio = Studio::new();
    let (_server, display) = virtual_display();
    let mut no_driver = studio.command(FURLONG);
    no_driver.env("DISPLAY", &display).env("VK_ICD_FILENAMES", studio.path("absent.json"));
    let mut no_such_adapter = studio.command(FURLONG);
    no_such_adapter.env("DISPLAY", &display).env("WGPU_ADAPTER_NAME", "no such card");
    for (mut command, missing) in [
        (studio.command(FURLONG), "no display"),
        (no_driver, "no graphics driver"),
        (no_such_adapter, "WGPU_ADAPTER_NAME"),
    ] {
        let output = command.args(["--seed", "1"]).output().unwrap();
        let (result, note) =
            (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        assert!(output.status.success() && note.contains(missing) && !note.contains("panic"), "{note}");
        let starters = crate::harness::demo_race(1).timeline.starters;
        assert!(starters.iter().all(|starter| result.contains(&starter.name)), "{result}");
    }
}

struct Window {
    process: Running,
    display: String,
}

impl Window {
    fn open(studio: &Studio, display: String) -> Self {
        Self { process: Running(studio.command(FURLONG).env("DISPLAY", &display).spawn().unwrap()), display }
    }

    /// Runs an xdotool script on the window until it has had its effect, or the app exits with a status.
    fn repeat_until(&mut self, script: &str, is_done: impl Fn() -> bool) -> Option<ExitStatus> {
        for _ in 0..100 {
            let mut xdotool = Command::new("xdotool");
            xdotool.args(["search", "--onlyvisible", "--name", "Furlong"]).args(script.split(' '));
            xdotool.env("DISPLAY", &self.display).output().expect("this test needs xdotool");
            for _ in 0..5 {
                std::thread::sleep(Duration::from_millis(100));
                let status = self.process.0.try_wait().unwrap();
                if status.is_some() || is_done() {
                    return status;
                }
            }
        }
        panic!("nothing came of `{script}`");
    }
}

fn remembers(studio: &Studio, file: &str) -> bool {
    studio.0.path().join("home/settings").join(file).exists()
}

#[test]
fn the_window_takes_keys_survives_shrinking_and_quits() {
    let studio = Studio::new();
    let (_server, display) = virtual_display();
    let mut app = Window::open(&studio, display);
    assert_eq!(app.repeat_until("windowfocus key space v", || remembers(&studio, "view.ron")), None);
    let size =
        || std::fs::read_to_string(studio.0.path().join("home/settings/window.ron")).unwrap_or_default();
    assert!(size().contains("1264.0, 624.0"), "it should have shrunk to fit the display: {}", size());
    let shrink_and_grow = "windowsize 1 1 sleep 0.5 windowsize 1000 600";
    assert_eq!(app.repeat_until(shrink_and_grow, || size().contains("1000.0, 600.0")), None);
    assert!(
        app.repeat_until("windowfocus key --delay 0 ctrl+q", || false).is_some_and(|status| status.success())
    );
}

#[test]
fn a_window_at_rest_still_obeys_a_request_to_stop() {
    let studio = Studio::new();
    let (_server, display) = virtual_display();
    let mut app = Window::open(&studio, display);
    // The Set up tab has no picture, so the app comes to rest there.
    assert_eq!(app.repeat_until("windowfocus key v ctrl+4", || remembers(&studio, "view.ron")), None);
    std::thread::sleep(Duration::from_secs(1));
    Command::new("sh").args(["-c", &format!("kill {}", app.process.0.id())]).status().unwrap();
    assert!(app.repeat_until("getwindowname", || false).is_some_and(|status| status.success()));
}
