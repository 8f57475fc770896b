//! Reading files within a limit, and writing them whole or not at all.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::{PathPersistError, TempPath};

use crate::{Error, Place, Replace, Result, limits};

/// The first line of a seal's secret. Nothing ever replaces a file that starts with it.
pub(crate) const SECRET_MARK: &str =
    "// Furlong secret. Never publish this file: it holds the seed of every race that it seals.";
/// The waits between tries of a rename, while an antivirus or a syncing program holds the file.
const RENAME_WAITS_MS: [u64; 8] = [5, 10, 25, 50, 100, 200, 400, 800];

/// A file's bytes, unless there are more than [`limits::FILE_BYTES`].
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let failed = Error::io("read", path);
    if path.is_dir() {
        return Err(Error::invalid("this is a folder: name a file in it").in_file(path));
    }
    let file = File::open(path).map_err(&failed)?;
    let stated_size = file.metadata().map_err(&failed)?.len();
    check_size(stated_size, limits::FILE_BYTES).map_err(|error| error.in_file(path))?;
    // A pipe states no size.
    let mut bytes = Vec::with_capacity(stated_size as usize + 1);
    file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(&failed)?;
    check_size(bytes.len() as u64, limits::FILE_BYTES).map_err(|error| error.in_file(path))?;
    Ok(bytes)
}

/// A text file in UTF-8, or in UTF-16 with a byte-order mark.
pub fn read_text(path: &Path) -> Result<String> {
    decode_text(&read_bytes(path)?).map(Into::into).map_err(|error| error.in_file(path))
}

pub(crate) fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (encoding, mark) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((encoding_rs::UTF_8, 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    text.map(with_line_feeds).ok_or_else(|| {
        let readable = String::from_utf8_lossy(&bytes[..encoding_rs::Encoding::utf8_valid_up_to(bytes)]);
        Error::invalid("this is not UTF-8 text: if it is a text file, save it again as UTF-8")
            .at(Place::of_offset(&readable, readable.len()))
    })
}

/// Text whose lines end in a carriage return alone gets line feeds, at which a comment ends.
pub(crate) fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.trim_end().contains('\n') || !text.contains('\r') {
        text
    } else {
        text.replace('\r', "\n").into()
    }
}

pub(crate) fn check_size(bytes: u64, limit: usize) -> Result<()> {
    if bytes > limit as u64 {
        return Err(Error::Invalid(format!(
            "this is too large: the limit for its kind is {} MB",
            limit >> 20
        )));
    }
    Ok(())
}

/// Unpacks gzip, up to [`limits::UNPACKED_BYTES`]. `what` names the data in an error.
pub fn gunzip(packed: &[u8], what: &str) -> Result<Vec<u8>> {
    gunzip_within(limits::UNPACKED_BYTES, packed, what)
}

pub(crate) fn gunzip_within(limit: usize, packed: &[u8], what: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (flate2::read::GzDecoder::new(packed).take(limit as u64 + 1)).read_to_end(&mut bytes).map_err(
        |cause| Error::Invalid(format!("{what} is damaged or cut short ({cause}): get it again, whole")),
    )?;
    if bytes.len() > limit {
        let limit = limit >> 20;
        return Err(Error::Invalid(format!(
            "{what} is too large: it unpacks to more than the limit of {limit} MB"
        )));
    }
    Ok(bytes)
}

/// Replaces `path` with `bytes`. After a crash or a failure the old file is still there, whole.
pub fn write_atomic(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_atomic_with(path, |file| file.write_all(bytes.as_ref()))
}

/// As [`write_atomic`], for a card or a course. If the file that it replaces has comments, which the
/// new text would lose, that file is kept beside it, with `.orig` added to its name.
pub fn write_hand_written(path: &Path, text: &str) -> Result<()> {
    check_size(text.len() as u64, limits::HAND_WRITTEN_BYTES).map_err(|error| error.in_file(path))?;
    let old = path.is_file().then(|| read_bytes(path).ok()).flatten().unwrap_or_default();
    if decode_text(&old).is_ok_and(|old| old.contains("//") || old.contains("/*")) {
        let name =
            |copy| path.with_added_extension(if copy == 1 { "orig".into() } else { format!("{copy}.orig") });
        let is_free = |kept: &PathBuf| !kept.exists() || read_bytes(kept).is_ok_and(|kept| kept == old);
        write_atomic(&(1..).map(name).find(is_free).expect("some name is free"), &old)?;
    }
    write_atomic(path, text)
}

/// As [`write_atomic`], for content that is streamed. Missing folders are made.
pub fn write_atomic_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> std::io::Result<()>,
) -> Result<()> {
    let write = |file: &File| {
        let mut buffered = BufWriter::new(file);
        fill(&mut buffered).and_then(|()| buffered.flush())
    };
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        // A device or a pipe must be written to, never replaced.
        return File::options()
            .write(true)
            .open(path)
            .and_then(|file| write(&file))
            .map_err(Error::io("write", path));
    }
    let pending = PendingFile::beside(path)?;
    File::create(pending.path()).and_then(|file| write(&file)).map_err(Error::io("write", path))?;
    pending.commit()
}

/// Refuses a target that no write may or can replace.
pub(crate) fn check_replaceable(target: &Path) -> std::io::Result<()> {
    let nearest = target.ancestors().find_map(|path| Some((path, path.metadata().ok()?)));
    let problem = match nearest {
        Some((path, found)) if path != target && !found.is_dir() => {
            "a file stands where its folder should be"
        }
        Some((path, found)) if path == target && found.is_dir() => "it is a folder",
        Some((path, found)) if path == target && found.permissions().readonly() => "it is read-only",
        _ if is_secret(target) => "it is the secret of a sealed race, which is never replaced",
        _ => return Ok(()),
    };
    Err(std::io::Error::other(problem))
}

fn is_secret(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = || File::open(path)?.take(256).read_to_end(&mut start);
    path.is_file() && { read }().is_ok() && is_secret_text(&String::from_utf8_lossy(&start))
}

pub(crate) fn is_secret_text(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').starts_with(SECRET_MARK)
}

/// A file under a temporary name, which takes its real one only when it is whole. Dropped, it is removed.
pub struct PendingFile {
    /// Closed, since an export may have thousands pending.
    draft: TempPath,
    target: PathBuf,
}

impl PendingFile {
    /// An empty file in the folder of `target`, with the permissions of any file that it is to replace.
    pub fn beside(target: &Path) -> Result<Self> {
        let create = || {
            // Through a link, the file that it points at is the one to replace.
            let target = fs::canonicalize(target).or_else(|_| std::path::absolute(target))?;
            check_replaceable(&target)?;
            let permissions = fs::metadata(&target).ok().map(|existing| existing.permissions());
            let folder = target.parent().unwrap_or(&target);
            fs::create_dir_all(folder)?;
            let draft = tempfile::Builder::new()
                .prefix(".furlong-")
                .make_in(folder, |draft| File::create_new(draft))?;
            permissions.map(|permissions| draft.as_file().set_permissions(permissions)).transpose()?;
            Ok(Self { draft: draft.into_temp_path(), target })
        };
        create().map_err(Error::io("write", target))
    }

    /// Where to write, for another program or a library that wants a path.
    pub fn path(&self) -> &Path {
        &self.draft
    }

    /// Finds out, before long work, whether the system will take this name and let go of a file that has it.
    pub fn try_name(target: &Path) -> Result<()> {
        if !target.exists() {
            Self::beside(target)?.commit_new()?;
            return fs::remove_file(target).map_err(Error::io("write", target));
        }
        let mut options = File::options();
        // Sharing it with nobody fails while a player has it open, as replacing it would.
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0);
        options.write(true).open(target).map(drop).map_err(Error::io("replace", target))
    }

    /// Gives it its real name, in place of any file of that name.
    pub fn commit(self) -> Result<()> {
        self.finish(|draft, target| draft.persist(target))
    }

    /// Gives it its real name, unless a file has that name by now.
    pub fn commit_new(self) -> Result<()> {
        self.finish(|draft, target| draft.persist_noclobber(target))
    }

    /// Commits work too dear to lose. If it cannot have its name it takes a free one in the same folder, such as
    /// `clip (2).mp4`, which is returned.
    pub fn commit_or_keep(self, replace: Replace) -> Result<Option<PathBuf>> {
        let target = self.target.clone();
        let mut refused = match replace {
            Replace::Anything => self.rename(|draft, target| draft.persist(target))?,
            Replace::OwnKind => self.rename(|draft, target| draft.persist_noclobber(target))?,
        };
        let extension = &target.extension().unwrap_or_default().display();
        // The second stem is for when the first is what the system refuses.
        let stems = [target.file_stem().unwrap_or_default(), "furlong".as_ref()];
        let names = stems
            .iter()
            .flat_map(|stem| (2..100).map(move |copy| format!("{} ({copy}).{extension}", stem.display())));
        let mut kept_as = None;
        for other in names.map(|name| target.with_file_name(name)) {
            let Some(draft) = refused.take() else { break };
            refused = draft.path.persist_noclobber(&other).err();
            kept_as = Some(other);
        }
        refused.map_or(Ok(kept_as), |refused| Err(Error::io("write", &target)(refused.error)))
    }

    fn finish(self, rename: impl Fn(TempPath, &Path) -> Result<(), PathPersistError>) -> Result<()> {
        let target = self.target.clone();
        self.rename(rename)?.map_or(Ok(()), |refused| Err(Error::io("write", &target)(refused.error)))
    }

    /// Returns the last refusal, which holds the draft, if the name could not be had.
    fn rename(
        self,
        rename: impl Fn(TempPath, &Path) -> Result<(), PathPersistError>,
    ) -> Result<Option<PathPersistError>> {
        let synced = File::options().write(true).open(&self.draft).and_then(|file| file.sync_all());
        synced.map_err(Error::io("write", &self.target))?;
        let mut draft = self.draft;
        let mut waits = RENAME_WAITS_MS.into_iter();
        while let Err(refused) = rename(draft, &self.target) {
            let Some(wait_ms) = waits.next().filter(|_| may_pass(&refused.error)) else {
                return Ok(Some(refused));
            };
            std::thread::sleep(Duration::from_millis(wait_ms));
            draft = refused.path;
        }
        Ok(None)
    }
}

/// Whether this is how a system says that another program has the file open.
fn may_pass(error: &std::io::Error) -> bool {
    // Windows' sharing and lock violations have no kind of their own.
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy)
        || cfg!(windows) && matches!(error.raw_os_error(), Some(32 | 33))
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_rename_is_tried_again_only_while_the_file_is_held() {
        for (kind, tries_made, content) in
            [(ErrorKind::PermissionDenied, 3, "new"), (ErrorKind::NotFound, 1, "old")]
        {
            let folder = tempfile::tempdir().unwrap();
            let target = folder.path().join("kept");
            let tries = Cell::new(0);
            fs::write(&target, "old").unwrap();
            let pending = PendingFile::beside(&target).unwrap();
            fs::write(pending.path(), "new").unwrap();
            let done = pending.finish(|path, target| match tries.replace(tries.get() + 1) {
                0 | 1 => Err(PathPersistError { error: kind.into(), path }),
                _ => path.persist(target),
            });
            assert_eq!((done.is_ok(), tries.get()), (content == "new", tries_made));
            assert_eq!(fs::read_to_string(&target).unwrap(), content);
        }
    }
}
