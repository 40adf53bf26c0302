//! Writes the files that the command line names, without harm to those that are there.
//!
//! A file is written under a temporary name and then renamed, so a full disk leaves the old one whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::ending::Failure;
use crate::session::Session;
use crate::signals::EndSignals;

/// How far into a file the sign of its kind is looked for.
const LONGEST_PROLOGUE_BYTES: u64 = 4096;

/// Fails if the file `out` is one of `inputs`, under any name or as standard input.
pub fn refuse_if_input<'a>(
    out: &Path,
    inputs: impl Iterator<Item = &'a Path>,
) -> Result<(), Failure> {
    // Opening a named pipe to compare it would wait for its other end.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(file) = open(out) else { return Ok(()) };
    let mut inputs = inputs
        .filter_map(|path| if path == Path::new("-") { Handle::stdin().ok() } else { open(path) });
    match inputs.any(|input| input == file) {
        true => Err(Failure::in_file(out, "the output would overwrite this input")),
        false => Ok(()),
    }
}

/// A whole file that does not have its name yet. If it is dropped, nothing has changed.
pub struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    pub fn write(
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Self, Failure> {
        let attempt = || {
            let folder = path.parent().unwrap_or(path);
            // `File` gives the permissions of any new file, where tempfile's own are private.
            let mut file = tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?;
            if let Some(old) = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file) {
                file.as_file().set_permissions(old.permissions())?;
            }
            fill(file.as_file_mut(), write)?;
            file.as_file().sync_all()?;
            io::Result::Ok(Self { file, path: path.into() })
        };
        attempt().map_err(|error| Failure::in_file(path, error))
    }

    /// Gives the file its name. A link of that name is replaced, and not what it leads to.
    pub fn publish(self, may_replace: bool) -> Result<(), Failure> {
        let Self { file, path } = self;
        let named = if may_replace { file.persist(&path) } else { file.persist_noclobber(&path) };
        named.map(drop).map_err(|error| Failure::in_file(&path, error.error))
    }
}

/// A kind of file that `show` writes. One replaces only another of its kind.
#[derive(Clone, Copy)]
pub enum Picture {
    Svg,
    Page,
}

impl Picture {
    /// Fails if the file at `path` is of any other kind.
    fn recognise(self, path: &Path) -> io::Result<()> {
        let mut head = Vec::new();
        File::open(path)?.take(LONGEST_PROLOGUE_BYTES).read_to_end(&mut head)?;
        let head = String::from_utf8_lossy(&head);
        let other =
            |kind| io::Error::other(format!("this file is no {kind}, so it is not replaced"));
        match self {
            Self::Svg if !is_svg(&head) => Err(other("SVG picture")),
            Self::Page if !is_our_page(&head) => Err(other("page that `show` wrote")),
            _ => Ok(()),
        }
    }
}

/// What a picture would be written over.
pub enum PictureTarget {
    StandardOutput,
    Nothing,
    /// A pipe, a device or an empty file: it has nothing to lose, and may be open elsewhere.
    Stream,
    /// An earlier picture, at this path once links are followed.
    Picture(PathBuf),
}

impl PictureTarget {
    /// Fails if `path` holds anything else.
    pub fn at(path: &Path, kind: Picture) -> Result<Self, Failure> {
        let look = || match fs::metadata(path) {
            _ if path == Path::new("-") => Ok(Self::StandardOutput),
            Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => {
                Ok(Self::Nothing)
            }
            Err(error) => Err(error),
            Ok(old) if old.is_dir() => Err(ErrorKind::IsADirectory.into()),
            Ok(old) if !old.is_file() || old.len() == 0 => Ok(Self::Stream),
            Ok(old) if old.permissions().readonly() => Err(ErrorKind::PermissionDenied.into()),
            Ok(_) => kind.recognise(path).and_then(|()| fs::canonicalize(path)).map(Self::Picture),
        };
        look().map_err(|error| Failure::in_file(path, error))
    }
}

/// Has `write` fill the picture at `path`, or standard output for `-`.
pub fn save_picture(
    session: &Session,
    (path, kind): (&Path, Picture),
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    let (path, may_replace) = match PictureTarget::at(path, kind)? {
        PictureTarget::StandardOutput => return Ok(fill(io::stdout().lock(), write)?),
        PictureTarget::Stream => {
            let filled = File::create(path).and_then(|file| fill(file, write));
            return filled.map_err(|error| Failure::in_file(path, error));
        }
        PictureTarget::Nothing => (path.to_owned(), false),
        PictureTarget::Picture(path) => (path, true),
    };
    // From here a signal waits, so that it leaves no draft behind.
    EndSignals::catch()?;
    session.attend(|| Draft::write(&path, write)?.publish(may_replace))
}

fn is_our_page(head: &str) -> bool {
    head.starts_with("<!doctype html>")
        && head.contains(r#"<meta name="generator" content="halloween">"#)
}

/// Whether the file is XML whose first element is `svg`. A web page or a note that holds one is not.
fn is_svg(head: &str) -> bool {
    let Some(tags) = head.trim_start_matches('\u{feff}').trim_start().strip_prefix('<') else {
        return false;
    };
    let is_prologue = |tag: &&str| tag.starts_with(['?', '!']) && tag.trim_end().ends_with('>');
    let first = tags.split('<').find(|tag| !is_prologue(tag));
    first.and_then(|tag| tag.split([' ', '\t', '\r', '\n', '/', '>']).next()) == Some("svg")
}

fn fill(out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    write(&mut out).and_then(|()| out.flush())
}
