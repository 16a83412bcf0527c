//! Writes a clip's frames in each format.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Seek, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use anyhow::{Context, Result, anyhow, bail};
use image::RgbaImage;

use super::clip::Format;
use crate::{view::audio::RATE, world::units::TICKS_PER_SECOND};

pub(super) trait Encoder {
    fn add_picture(&mut self, picture: RgbaImage) -> Result<()>;

    /// Left and right.
    fn add_sound(&mut self, _samples: &[[f32; 2]]) -> Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()>;
}

pub(super) fn open(format: Format, size: [u32; 2], path: &Path) -> Result<Box<dyn Encoder>> {
    Ok(match format {
        Format::Png => Box::new(Still(path.to_owned())),
        Format::Gif => Box::new(Gif::new(size, path)?),
        Format::Mp4 | Format::Webm => Box::new(Video::new(format, size, path)?),
    })
}

struct Still(PathBuf);

impl Encoder for Still {
    fn add_picture(&mut self, picture: RgbaImage) -> Result<()> {
        Ok(picture.save_with_format(&self.0, image::ImageFormat::Png)?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}

struct Gif {
    encoder: gif::Encoder<BufWriter<File>>,
    /// Each pixel as it was last written.
    written: Option<RgbaImage>,
}

impl Gif {
    fn new([width, height]: [u32; 2], path: &Path) -> Result<Self> {
        let file = BufWriter::new(File::create(path)?);
        let mut encoder = gif::Encoder::new(file, width as u16, height as u16, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self {
            encoder,
            written: None,
        })
    }
}

impl Encoder for Gif {
    /// A pixel that has hardly changed is left transparent, which makes the file several times smaller.
    fn add_picture(&mut self, mut picture: RgbaImage) -> Result<()> {
        const UNNOTICED: u8 = 3;
        /// From 1, the best and slowest choice of colours, to 30.
        const QUANTISER_SPEED: i32 = 15;
        match &mut self.written {
            None => self.written = Some(picture.clone()),
            Some(written) => {
                for (new, old) in picture.pixels_mut().zip(written.pixels_mut()) {
                    if (0..3).all(|channel| new[channel].abs_diff(old[channel]) <= UNNOTICED) {
                        *new = image::Rgba([0; 4]);
                    } else {
                        *old = *new;
                    }
                }
            }
        }
        let (width, height) = picture.dimensions();
        let mut frame =
            gif::Frame::from_rgba_speed(width as u16, height as u16, &mut picture, QUANTISER_SPEED);
        frame.delay = (100 * Format::Gif.frame_ticks() / TICKS_PER_SECOND) as u16;
        frame.dispose = gif::DisposalMethod::Keep;
        Ok(self.encoder.write_frame(&frame)?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(self.encoder.into_inner()?.flush()?)
    }
}

pub(super) fn has_ffmpeg() -> bool {
    let run = Command::new("ffmpeg").arg("-version").output();
    run.is_ok_and(|output| output.status.success())
}

/// A run of ffmpeg. Dropping it ends that.
struct Ffmpeg {
    child: Child,
    log: File,
}

impl Ffmpeg {
    fn start(arguments: impl FnOnce(&mut Command) -> &mut Command) -> Result<Self> {
        let log = tempfile::tempfile()?;
        let mut command = Command::new("ffmpeg");
        arguments(command.args(["-y", "-loglevel", "error"]))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(log.try_clone()?);
        match command.spawn() {
            Ok(child) => Ok(Self { child, log }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                bail!("a video needs ffmpeg, which is not installed here; a .gif needs nothing")
            }
            Err(error) => Err(error).context("cannot start ffmpeg"),
        }
    }

    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        let input = self.child.stdin.as_mut().context("ffmpeg has ended")?;
        // If it has stopped reading, its own words say why.
        input
            .write_all(bytes)
            .or_else(|error| self.wait().and(Err(error.into())))
    }

    fn wait(&mut self) -> Result<()> {
        if self.child.wait()?.success() {
            return Ok(());
        }
        let mut words = Vec::new();
        self.log.rewind()?;
        self.log.read_to_end(&mut words)?;
        Err(anyhow!(
            "ffmpeg failed: {}",
            String::from_utf8_lossy(&words).trim()
        ))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The pictures are encoded as they come, and the sound is joined to them at the end.
struct Video {
    ffmpeg: Ffmpeg,
    silent: tempfile::TempPath,
    sound: BufWriter<tempfile::NamedTempFile>,
    format: Format,
    path: PathBuf,
}

impl Video {
    fn new(format: Format, [width, height]: [u32; 2], path: &Path) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new("."));
        let silent = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
        let quality = match format {
            Format::Webm => "-deadline realtime -cpu-used 6 -b:v 5M",
            _ => "-preset veryfast -crf 20",
        };
        let ffmpeg = Ffmpeg::start(|command| {
            command
                .args("-f rawvideo -pixel_format rgba -video_size".split(' '))
                .arg(format!("{width}x{height}"))
                .args(["-framerate", &TICKS_PER_SECOND.to_string(), "-i", "-"])
                // Players want this pixel format, and that wants even sides.
                .args([
                    "-vf",
                    "pad=ceil(iw/2)*2:ceil(ih/2)*2",
                    "-pix_fmt",
                    "yuv420p",
                ])
                .args(quality.split(' '))
                .args(["-f", format.extension()])
                .arg(&silent)
        })?;
        Ok(Self {
            ffmpeg,
            silent,
            sound: BufWriter::new(tempfile::NamedTempFile::new_in(folder)?),
            format,
            path: path.to_owned(),
        })
    }
}

impl Encoder for Video {
    fn add_picture(&mut self, picture: RgbaImage) -> Result<()> {
        self.ffmpeg.feed(&picture)
    }

    fn add_sound(&mut self, samples: &[[f32; 2]]) -> Result<()> {
        for sample in samples.as_flattened() {
            self.sound.write_all(&sample.to_le_bytes())?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.ffmpeg.wait()?;
        self.sound.flush()?;
        let mut joining = Ffmpeg::start(|command| {
            command
                .arg("-i")
                .arg(&self.silent)
                .args(["-f", "f32le", "-ac", "2", "-ar", &RATE.to_string(), "-i"])
                .arg(self.sound.get_ref().path())
                .args(["-c:v", "copy", "-f", self.format.extension()])
                .arg(&self.path)
        })?;
        joining.wait()
    }
}
