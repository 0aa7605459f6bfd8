//! `--events`: JSON Lines, written as the run goes, so that the file may be a pipe.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use emberfield::Event;

use crate::output::cannot_write;

pub struct EventLog<'a> {
    path: &'a Path,
    out: BufWriter<File>,
}

impl<'a> EventLog<'a> {
    pub fn create(path: &'a Path) -> Result<Self> {
        Ok(Self { path, out: BufWriter::new(File::create(path).with_context(|| cannot_write(path))?) })
    }

    pub fn write(&mut self, events: &[Event]) -> Result<()> {
        let line = |event| -> io::Result<()> {
            serde_json::to_writer(&mut self.out, event)?;
            self.out.write_all(b"\n")
        };
        events.iter().try_for_each(line).with_context(|| cannot_write(self.path))
    }

    pub fn finish(mut self) -> Result<()> {
        self.out.flush().with_context(|| cannot_write(self.path))
    }
}
