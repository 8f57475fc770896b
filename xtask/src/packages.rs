//! The system packages that Furlong needs, by their Debian names.

use std::process::Command;

use crate::{Result, output_of, run, succeeds};

/// Sound links against ALSA, which the build finds through pkg-config.
pub const TO_BUILD: &[&str] = &["libasound2-dev", "pkg-config"];
/// The X11 libraries that the window loads, and Vulkan with drivers that include a software one.
pub const TO_RUN: &[&str] = &[
    "libx11-6",
    "libx11-xcb1",
    "libxcursor1",
    "libxi6",
    "libxkbcommon-x11-0",
    "libvulkan1",
    "mesa-vulkan-drivers",
];
pub const TO_TEST: &[&str] = &["ffmpeg", "fonts-noto-cjk", "xvfb", "xdotool"];

/// Installs those that are missing on Debian and Ubuntu. Elsewhere it says what is needed.
pub fn install(packages: &[&str]) -> Result {
    if !cfg!(target_os = "linux") {
        if packages.contains(&"ffmpeg") && !succeeds(Command::new("ffmpeg").arg("-version")) {
            return Err("the tests need ffmpeg: run `winget install ffmpeg` or `brew install ffmpeg`".into());
        }
        return Ok(());
    }
    if !succeeds(Command::new("apt-get").arg("--version")) {
        eprintln!("note: Furlong needs your distribution's equivalents of {}", packages.join(", "));
        return Ok(());
    }
    let missing: Vec<&str> = packages.iter().copied().filter(|package| !is_installed(package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    // One unreachable source fails the update, though the others may serve.
    if let Err(error) = run(apt_get().arg("update")) {
        eprintln!("warning: {error}");
    }
    run(apt_get().args(["install", "--yes", "--no-install-recommends"]).args(&missing))
        .map_err(|error| format!("{error}. Ask an administrator to install {}", missing.join(", ")).into())
}

fn is_installed(package: &str) -> bool {
    // Debian now gives it as `pkgconf`.
    if package == "pkg-config" {
        return succeeds(Command::new(package).arg("--version"));
    }
    let states =
        output_of(Command::new("dpkg-query").args(["--show", "--showformat=${db:Status-Status}\n", package]));
    states.lines().any(|state| state == "installed")
}

fn apt_get() -> Command {
    let is_root = output_of(Command::new("id").arg("-u")).trim() == "0";
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]);
    command
}
