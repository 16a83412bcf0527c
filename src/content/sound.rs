//! Decodes recordings, within the limits, whoever sent them.

use std::{io::Cursor, sync::Arc};

use symphonia::core::{
    audio::SampleBuffer,
    codecs::{CODEC_TYPE_OPUS, Decoder},
    errors::Error,
    formats::FormatReader,
    io::MediaSourceStream,
    probe::Hint,
};

/// The samples a second of all that the game plays.
pub const RATE: u32 = 44_100;

const MAX_SECONDS: u32 = 600;
const TOO_LONG: &str =
    "this recording is too long, so its end is not played\nthe limit is 10 minutes";
const FORMATS: &str = "save it as WAV, Ogg Vorbis, FLAC or MP3";

/// Mono samples at [`RATE`].
pub struct Recording {
    pub samples: Vec<f32>,
    /// Why some of it is missing, if it is.
    pub flaw: Option<String>,
}

struct PacketReader {
    container: Box<dyn FormatReader>,
    decoder: Box<dyn Decoder>,
    track: u32,
    rate: u32,
}

fn undecodable(error: &Error) -> String {
    format!("this recording cannot be decoded: {error}\n{FORMATS}")
}

impl PacketReader {
    fn open(bytes: Arc<[u8]>) -> Result<Self, String> {
        let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
        let probed = symphonia::default::get_probe().format(
            &Hint::new(),
            source,
            &Default::default(),
            &Default::default(),
        );
        let container = probed.map_err(|error| undecodable(&error))?.format;
        let track = container
            .default_track()
            .ok_or_else(|| format!("this file holds no sound\n{FORMATS}"))?;
        let params = &track.codec_params;
        if params.codec == CODEC_TYPE_OPUS {
            return Err(format!(
                "this recording is in Opus, which the game cannot decode\n{FORMATS}"
            ));
        }
        let rate = params
            .sample_rate
            .filter(|rate| *rate > 0)
            .ok_or("this recording has no sample rate")?;
        let decoder = symphonia::default::get_codecs().make(params, &Default::default());
        let decoder = decoder.map_err(|error| undecodable(&error))?;
        Ok(Self {
            track: track.id,
            container,
            decoder,
            rate,
        })
    }

    /// The next packet's samples, in mono and at the recording's own rate, or nothing at the end.
    fn next_packet(&mut self) -> Result<Option<Vec<f32>>, Error> {
        let packet = loop {
            match self.container.next_packet() {
                Ok(packet) if packet.track_id() == self.track => break packet,
                Ok(_) => {}
                Err(Error::IoError(error)) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
                    return Ok(None);
                }
                Err(error) => return Err(error),
            }
        };
        let decoded = self.decoder.decode(&packet)?;
        let channels = decoded.spec().channels.count();
        if decoded.frames() == 0 || channels == 0 {
            return Ok(Some(Vec::new()));
        }
        let mut interleaved = SampleBuffer::<f32>::new(decoded.frames() as u64, *decoded.spec());
        interleaved.copy_interleaved_ref(decoded);
        let mix = |frame: &[f32]| {
            frame
                .iter()
                .filter(|sample| sample.is_finite())
                .sum::<f32>()
                / channels as f32
        };
        Ok(Some(
            interleaved.samples().chunks(channels).map(mix).collect(),
        ))
    }
}

/// Changes the rate of a stream of samples to [`RATE`], along straight lines between them.
struct Resampler {
    /// The input's samples for each of the output's.
    stride: f64,
    /// Where the next output lies, from 0 at the previous input to 1 at the coming one.
    position: f64,
    previous: f32,
    output: Vec<f32>,
}

impl Resampler {
    fn push(&mut self, sample: f32) {
        while self.position < 1.0 && !self.is_full() {
            self.output
                .push(self.previous + (sample - self.previous) * self.position as f32);
            self.position += self.stride;
        }
        self.position -= 1.0;
        self.previous = sample;
    }

    fn is_full(&self) -> bool {
        self.output.len() > (MAX_SECONDS * RATE) as usize
    }
}

/// Whether a file says that it is a WAV or an Ogg, whatever is inside.
pub(super) fn has_signature(bytes: &[u8]) -> bool {
    bytes.starts_with(b"RIFF") || bytes.starts_with(b"OggS")
}

/// Whether a recording begins as one that can be decoded. It is quick, since it leaves the rest unread.
pub fn check(bytes: Arc<[u8]>) -> Result<(), String> {
    let mut reader = PacketReader::open(bytes)?;
    reader
        .next_packet()
        .map(drop)
        .map_err(|error| undecodable(&error))
}

/// As much of a recording as can be decoded.
pub fn decode(bytes: Arc<[u8]>) -> Result<Recording, String> {
    let mut reader = PacketReader::open(bytes)?;
    let stride = f64::from(reader.rate) / f64::from(RATE);
    let mut resampler = Resampler {
        stride,
        position: 1.0,
        previous: 0.0,
        output: Vec::new(),
    };
    let mut flaw = None;
    // A small file can claim any rate, and so any number of samples.
    let mut samples_left = 8 * (MAX_SECONDS * RATE) as usize;
    loop {
        match reader.next_packet() {
            Ok(Some(samples)) => {
                samples_left = samples_left.saturating_sub(samples.len());
                for sample in samples {
                    resampler.push(sample);
                }
            }
            Ok(None) => break,
            Err(error) => {
                flaw = Some(format!(
                    "a part of this recording is damaged, and is not played: {error}\nexport it again"
                ));
                // After one bad packet the next may be good. After any other error, there is no next.
                if !matches!(error, Error::DecodeError(_)) {
                    break;
                }
                samples_left = samples_left.saturating_sub(RATE as usize);
            }
        }
        if resampler.is_full() || samples_left == 0 {
            flaw = flaw.or(Some(TOO_LONG.into()));
            break;
        }
    }
    Ok(Recording {
        samples: resampler.output,
        flaw,
    })
}
