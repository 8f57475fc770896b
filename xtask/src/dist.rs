//! The release archive: the program, its manual and licences, sample races and shell completions.

use std::env;
use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Result, built_program, cargo, packages, repository, run, target_folder};

const SHIPPED: [&str; 6] =
    ["README.md", "CHANGELOG.md", "LICENSE-MIT", "LICENSE-APACHE", "docs", "assets/races"];
const COMPLETIONS: [(&str, &str); 4] =
    [("bash", "furlong.bash"), ("zsh", "_furlong"), ("fish", "furlong.fish"), ("powershell", "_furlong.ps1")];

pub fn make_archive() -> Result {
    packages::install(packages::TO_BUILD)?;
    run(&mut cargo("build --locked --release --package furlong"))?;
    let program = built_program("release")?;
    let name = format!("furlong-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let dist = target_folder()?.join("dist");
    let folder = dist.join(&name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(folder.join("completions"))?;

    copy_into(&program, &folder)?;
    for shipped in SHIPPED {
        copy_into(&repository().join(shipped), &folder)?;
    }
    // The fonts are inside the program, so their licences must travel with it.
    for file in fs::read_dir(repository().join("assets/fonts"))? {
        let path = file?.path();
        if path.extension().is_some_and(|extension| extension == "txt" || extension == "md") {
            copy_into(&path, &folder.join("font-licences"))?;
        }
    }
    for (shell, file) in COMPLETIONS {
        let script = fs::File::create(folder.join("completions").join(file))?;
        run(Command::new(&program).args(["completions", shell]).stdout(script))?;
    }

    // Windows' own tar makes zip files; one that came with Git does not.
    let (tar, archive) = match env::var_os("SystemRoot").filter(|_| cfg!(windows)) {
        Some(windows) => (Path::new(&windows).join("System32/tar.exe"), format!("{name}.zip")),
        None => ("tar".into(), format!("{name}.tar.gz")),
    };
    run(Command::new(tar).current_dir(&dist).args(["-a", "-c", "-f", &archive, &name]))?;
    println!("{}", dist.join(archive).display());
    Ok(())
}

/// Copies a file, or a folder with all that it holds.
fn copy_into(source: &Path, folder: &Path) -> Result {
    let copy = folder.join(source.file_name().ok_or("a shipped path has no name")?);
    if source.is_dir() {
        return fs::read_dir(source)?.try_for_each(|item| copy_into(&item?.path(), &copy));
    }
    fs::create_dir_all(folder)?;
    fs::copy(source, copy).map_err(|cause| format!("could not copy {}: {cause}", source.display()))?;
    Ok(())
}
