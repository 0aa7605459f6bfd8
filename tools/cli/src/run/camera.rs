//! `--image`: a PNG of the end of a run, or a GIF of all of it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use emberfield_render::{Animation, Options, View, draw};
use emberfield_scene::Stage;

use crate::{console, output};

const FRAME_TIME: Duration = Duration::from_millis(80);
const LAST_FRAME_TIME: Duration = Duration::from_millis(1500);

#[derive(Args)]
pub struct Image {
    /// Draws the end of the run as a .png, or all of it as a .gif
    #[arg(long = "image", value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// isometric, above, slice or heat; the last two take a plane, as in slice:z=12 [default: isometric]
    #[arg(long, requires = "file")]
    view: Option<View>,
    /// The picture's greatest size [default: 1280x960, or 640x480 for a GIF]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = pixels, requires = "file")]
    image_size: Option<[u32; 2]>,
    /// The most frames in a GIF
    #[arg(long, value_name = "N", default_value_t = 80, value_parser = clap::value_parser!(u64).range(2..=10_000))]
    frames: u64,
}

pub struct Camera<'a> {
    path: &'a Path,
    options: Options,
    film: Option<Film>,
}

struct Film {
    animation: Animation<Vec<u8>>,
    /// The ticks of the frames that are still to come, the next one last.
    cues: Vec<u64>,
}

impl Image {
    pub fn check(&self) -> Result<()> {
        self.file.iter().try_for_each(|path| {
            let is_known = output::ends_in(path, "png") || output::ends_in(path, "gif");
            ensure!(is_known, "{}: a picture is written as .png or .gif; end the name in one of those", path.display());
            Ok(())
        })
    }

    pub fn set_up(&self, stage: &mut Stage) -> Result<Option<Camera<'_>>> {
        let Some(path) = &self.file else { return Ok(None) };
        let (is_film, view) = (output::ends_in(path, "gif"), self.view.unwrap_or_default());
        let usual = if is_film { Options::animation(view) } else { Options::still(view) };
        let options = Options { size: self.image_size.unwrap_or(usual.size), ..usual };
        options.check(emberfield_render::Source::bounds(stage))?;
        if !is_film {
            return Ok(Some(Camera { path, options, film: None }));
        }
        let (start, between) = (stage.world.tick(), self.frames - 2);
        let ticks = stage.ticks.unwrap_or_else(|| rehearse(stage));
        let every = ticks.div_ceil(between + 1).max(1);
        let cues = (1..=between).rev().map(|frame| start.saturating_add(frame.saturating_mul(every))).collect();
        let animation = Animation::start(Vec::new(), stage, options, FRAME_TIME)?;
        Ok(Some(Camera { path, options, film: Some(Film { animation, cues }) }))
    }
}

/// Runs to rest and back again, to learn for how many ticks there is something to see.
fn rehearse(stage: &mut Stage) -> u64 {
    let (start, progress) = (stage.world.snapshot(), console::progress("timing the animation", None));
    let mut last_change = start.tick();
    while !stage.is_finished() && stage.world.try_step().is_ok() {
        if !stage.world.changed_chunks().is_empty() || !stage.world.events().is_empty() {
            last_change = stage.world.tick();
        }
        progress.inc(1);
    }
    stage.world.restore(&start);
    last_change - start.tick()
}

impl Camera<'_> {
    pub fn watch(&mut self, stage: &Stage) -> Result<()> {
        if let Some(Film { animation, cues }) = &mut self.film
            && cues.pop_if(|cue| *cue <= stage.world.tick()).is_some()
            && !stage.is_finished()
        {
            animation.add_frame(stage)?;
        }
        Ok(())
    }

    pub fn finish(self, stage: &Stage) -> Result<()> {
        let mut bytes = Vec::new();
        match self.film {
            Some(Film { mut animation, .. }) => {
                animation.add_frame(stage)?;
                bytes = animation.finish(LAST_FRAME_TIME)?;
            }
            None => draw(stage, self.options)?.write_png(&mut bytes)?,
        }
        output::write(self.path, &bytes)
    }
}

fn pixels(text: &str) -> Result<[u32; 2], &'static str> {
    let sides =
        text.split_once(['x', 'X', ',']).and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    sides.map(Into::into).ok_or("expected a width and a height in pixels, as in 800x600")
}
