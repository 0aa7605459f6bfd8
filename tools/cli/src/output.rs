//! Files that are replaced whole or not at all, so that a crash or a full disk leaves the old one as it was.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

/// Refuses a file that could not be written, before the work of making it.
pub fn check(path: &Path) -> Result<()> {
    open(path).and_then(|file| Ok(file.discard()?)).with_context(|| cannot_write(path))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let mut file = open(path)?;
        file.write_all(bytes)?;
        anyhow::Ok(file.commit()?)
    };
    write().with_context(|| cannot_write(path))
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Whether `path` ends in `ending`, in any letter case.
pub fn ends_in(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// The file that `path` leads to, through any links.
pub fn resolve(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

fn open(path: &Path) -> Result<AtomicWriteFile> {
    ensure!(path.is_file() || !path.exists(), "it is not a regular file");
    Ok(AtomicWriteFile::open(resolve(path))?)
}
