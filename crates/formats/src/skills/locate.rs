//! Where the game's installers put `master.mdb`.

use std::path::{Path, PathBuf};

use crate::read_text;

/// Under an account's home folder. Windows keeps Steam among its programs instead.
const STEAM_FOLDERS: [&str; 4] = [
    ".local/share/Steam",
    ".steam/steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
    "snap/steam/common/.local/share/Steam",
];
const JAPANESE_STEAM: &str = "steamapps/common/UmamusumePrettyDerby_Jpn/UmamusumePrettyDerby_Jpn_Data";
const DMM_SETTINGS: &str = "AppData/Roaming/dmmgameplayer5/dmmgame.cnf";

/// Every place where this account's database may be, whether or not it is there.
pub(super) fn databases(account: &Path) -> Vec<PathBuf> {
    let programs = ["ProgramFiles(x86)", "ProgramFiles"].into_iter().filter_map(std::env::var_os);
    let steams = (STEAM_FOLDERS.iter().map(|steam| account.join(steam)))
        .chain(programs.map(|programs| Path::new(&programs).join("Steam")));
    let libraries: Vec<PathBuf> = steams.flat_map(steam_libraries).collect();
    let prefixes = (libraries.iter())
        .filter_map(|library| library.join("steamapps/compatdata").read_dir().ok())
        .flat_map(|games| games.flatten().map(|game| game.path().join("pfx/drive_c/users/steamuser")));
    let in_profiles = std::iter::once(account.to_owned()).chain(prefixes).flat_map(|profile| {
        ["Umamusume", "umamusume"].map(|game| profile.join("AppData/LocalLow/Cygames").join(game))
    });
    let beside_game = (libraries.iter().map(|library| library.join(JAPANESE_STEAM)))
        .chain(dmm_games(account).into_iter().map(|game| game.join("umamusume_Data")))
        .map(|data| data.join("Persistent"));
    in_profiles.chain(beside_game).map(|folder| folder.join("master/master.mdb")).collect()
}

/// Steam's own folder, and those that its `libraryfolders.vdf` lists in lines of `"path" "D:\\Games"`.
fn steam_libraries(steam: PathBuf) -> Vec<PathBuf> {
    let lists =
        ["steamapps", "config"].map(|folder| read_text(&steam.join(folder).join("libraryfolders.vdf")));
    let lines = lists.iter().flatten().flat_map(|list| list.lines());
    let listed = lines.filter_map(|line| line.trim().strip_prefix("\"path\""));
    listed
        .map(|path| path.trim().trim_matches('"').replace(r"\\", r"\").into())
        .chain([steam.clone()])
        .collect()
}

/// The folders of the games that DMM's player has installed.
fn dmm_games(account: &Path) -> Vec<PathBuf> {
    let text = read_text(&account.join(DMM_SETTINGS)).unwrap_or_default();
    let settings: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
    let games = settings["contents"].as_array().into_iter().flatten();
    games.filter_map(|game| game["detail"]["path"].as_str()).map(PathBuf::from).collect()
}
