//! `emberfield run`: steps a world, and writes whatever was asked for, even if the run is cut short.

mod camera;
mod events;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use camera::{Camera, Image};
use clap::Args;
use emberfield::EventKind;
use emberfield_import::{Format, Model};
use emberfield_scene::Stage;
use events::EventLog;

use crate::options::{Changes, Machine, WORLD};
use crate::times::TickTimes;
use crate::{Outcome, console, output, summary};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Args)]
pub struct Run {
    #[arg(help = WORLD)]
    world: PathBuf,
    /// How many ticks to run [default: the scene's, or until at rest]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    changes: Changes,
    /// Prints the report as JSON
    #[arg(long)]
    json: bool,
    /// Writes every event, as JSON Lines
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    #[command(flatten)]
    image: Image,
    /// Saves the world at the end, or on Ctrl-C; run the file to continue
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Records the run for `emberfield replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Writes the world at the end as a .schem or .vox model
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
}

impl Run {
    pub fn execute(self) -> Result<Outcome> {
        let mut scene = self.changes.open(&self.world)?;
        self.check_outputs(scene.is_save())?;
        if self.events.is_some() {
            scene.want_cell_events();
        }
        let mut stage = scene.build(self.machine.threads(), self.machine.simd)?;
        stage.ticks = self.ticks.or(stage.ticks);
        console::warn(&stage.warnings);
        if let Some(path) = &self.export {
            Model::empty(stage.bounds().size().map(|edge| edge as u32)).with_context(|| output::cannot_write(path))?;
        }
        let mut camera = self.image.set_up(&mut stage)?;
        let mut log = self.events.as_deref().map(EventLog::create).transpose()?;
        if self.record.is_some() {
            stage.world.start_recording(1)?;
        }
        ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(Outcome::Interrupted as i32);
            }
        })?;

        let mut times = TickTimes::default();
        let ran = self.play(&mut stage, &mut times, &mut camera, &mut log);
        // Each is tried, so that one failure loses nothing else.
        let results = [
            self.save.as_deref().map_or(Ok(()), |path| output::write(path, &stage.world.save()?)),
            self.record
                .iter()
                .zip(stage.world.stop_recording())
                .try_for_each(|(path, run)| output::write(path, &run.to_bytes())),
            self.export.as_deref().map_or(Ok(()), |path| export(&stage, path)),
            log.map_or(Ok(()), EventLog::finish),
            camera.map_or(Ok(()), |camera| camera.finish(&stage)),
            ran,
        ];
        results.into_iter().collect::<Result<()>>()?;
        summary::print(&stage, &times, self.json)?;
        if INTERRUPTED.load(Ordering::Relaxed) {
            console::note(format_args!("interrupted at tick {}", stage.world.tick()));
            return Ok(Outcome::Interrupted);
        }
        Ok(Outcome::Done)
    }

    fn check_outputs(&self, continues_a_save: bool) -> Result<()> {
        self.image.check()?;
        self.export.as_ref().map(Format::for_path).transpose()?;
        let whole = [&self.save, &self.record, &self.export, &self.image.file];
        whole.into_iter().flatten().try_for_each(|path| output::check(path))?;

        let may_be_replaced =
            continues_a_save && self.save.as_deref().map(output::resolve) == Some(output::resolve(&self.world));
        let mut taken =
            Vec::from_iter((self.world.is_file() && !may_be_replaced).then(|| output::resolve(&self.world)));
        for path in whole.into_iter().chain([&self.events]).flatten() {
            let file = output::resolve(path);
            ensure!(!taken.contains(&file), "{}: it is the input, or another output", output::cannot_write(path));
            taken.push(file);
        }
        Ok(())
    }

    fn play(
        &self,
        stage: &mut Stage,
        times: &mut TickTimes,
        camera: &mut Option<Camera>,
        log: &mut Option<EventLog>,
    ) -> Result<()> {
        let progress = console::progress(self.world.display().to_string(), stage.ticks);
        while !stage.is_finished() && !INTERRUPTED.load(Ordering::Relaxed) {
            let start = Instant::now();
            stage.world.try_step().with_context(|| format!("stopped at tick {}", stage.world.tick()))?;
            times.add(start.elapsed());
            stage.observe();
            for event in stage.world.events() {
                if let EventKind::Failed { command, error } = &event.kind {
                    progress
                        .suspend(|| console::warn(&[format!("`{command}` failed at tick {}: {error}", event.tick)]));
                }
            }
            log.iter_mut().try_for_each(|log| log.write(stage.world.events()))?;
            camera.iter_mut().try_for_each(|camera| camera.watch(stage))?;
            progress.inc(1);
        }
        Ok(())
    }
}

fn export(stage: &Stage, path: &Path) -> Result<()> {
    let format = Format::for_path(path)?;
    let file = stage.export().and_then(|model| model.to_bytes(format)).with_context(|| output::cannot_write(path))?;
    console::warn(&file.warnings.iter().map(ToString::to_string).collect::<Vec<_>>());
    output::write(path, &file.bytes)
}
