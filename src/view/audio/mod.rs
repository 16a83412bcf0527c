//! Sound: which clip an event plays. With no device, the game is silent.

mod device;
mod mixer;
mod synth;

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, OnceLock, mpsc},
};

pub use crate::content::sound::RATE;
pub use mixer::Mixer;
use synth::Clip;

use super::draw::{Hearing, MatchRenderer};
use crate::{
    content::{BASE, Bundle, Hash, Id, Sound, View, sound},
    frame::{Event, Frame},
    runtime::{crash, lock},
    world::{Outcome, Seat, Winner},
};

/// For a sound that comes from no place.
const CENTRED: Hearing = Hearing {
    volume: 1.0,
    pan: 0.0,
};

type AudioJob = Box<dyn FnOnce() + Send>;

fn decode(bytes: Arc<[u8]>) -> Clip {
    let recording = sound::decode(bytes)
        .inspect_err(|problem| tracing::warn!("a sound is left out: {problem}"));
    recording
        .map(|recording| recording.samples.into())
        .unwrap_or_default()
}

pub struct Audio {
    pub mixer: Arc<Mutex<Mixer>>,
    bundle: Arc<Bundle>,
    /// By the hash of the recording or the notes. Each is filled once it has been rendered.
    clips: BTreeMap<Hash, Arc<OnceLock<Clip>>>,
    /// By sound of `bundle`.
    hashes: Vec<Hash>,
    /// Renders clips in the background, if there is a device. Without it they are rendered on the spot.
    worker: Option<mpsc::Sender<AudioJob>>,
}

impl Audio {
    /// Mixes for whoever fills buffers from [`Self::mixer`].
    pub fn offline() -> Self {
        Self {
            mixer: Arc::default(),
            bundle: Arc::default(),
            clips: BTreeMap::new(),
            hashes: Vec::new(),
            worker: None,
        }
    }

    /// Plays on the default device, which is opened in the background.
    pub fn open() -> Self {
        let (worker, jobs) = mpsc::channel::<AudioJob>();
        let audio = Self::offline();
        let mixer = Arc::downgrade(&audio.mixer);
        std::thread::spawn(move || device::run(&mixer));
        std::thread::spawn(move || {
            for job in jobs {
                // The crash is logged, and costs one sound.
                _ = crash::catch(job);
            }
        });
        Self {
            worker: Some(worker),
            ..audio
        }
    }

    /// Makes sounds mean this bundle's, and gets its short ones ready.
    pub fn show(&mut self, bundle: &Arc<Bundle>) {
        if self.bundle.id == bundle.id {
            return;
        }
        let sounds = || bundle.catalog.sounds.all.iter().zip(&bundle.recordings);
        self.hashes = sounds()
            .map(|(notes, recording)| {
                recording.as_ref().map_or_else(
                    || Hash::of(&postcard::to_stdvec(notes).unwrap_or_default()),
                    |asset| asset.hash,
                )
            })
            .collect();
        self.clips.retain(|hash, _| self.hashes.contains(hash));
        self.bundle = bundle.clone();
        if self.worker.is_none() {
            return;
        }
        const MAX_PREPARED: usize = 300;
        let short = (0..)
            .zip(sounds())
            .filter(|(_, (notes, recording))| match recording {
                Some(recording) => recording.bytes.len() < 200_000,
                None => notes.length().is_ok_and(|seconds| seconds < 4.0),
            });
        for (index, _) in short.take(MAX_PREPARED) {
            self.clip(Id::new(index));
        }
    }

    /// A sound's samples, if they are ready.
    fn clip(&mut self, sound: Id<Sound>) -> Option<Clip> {
        const MAX_SAMPLES: usize = 1200 * RATE as usize;
        let hash = *self.hashes.get(sound.index())?;
        if !self.clips.contains_key(&hash) {
            if self
                .clips
                .values()
                .filter_map(|clip| clip.get())
                .map(|clip| clip.len())
                .sum::<usize>()
                > MAX_SAMPLES
            {
                self.clips.clear();
            }
            let slot = Arc::downgrade(self.clips.entry(hash).or_default());
            let bundle = self.bundle.clone();
            let job = move || {
                let Some(slot) = slot.upgrade() else { return };
                let clip = match &bundle.recordings[sound.index()] {
                    Some(blob) => decode(blob.bytes.clone()),
                    None => synth::render(&bundle.catalog.sounds[sound]),
                };
                _ = slot.set(clip);
            };
            match &self.worker {
                Some(worker) => _ = worker.send(Box::new(job)),
                None => job(),
            }
        }
        self.clips.get(&hash)?.get().cloned()
    }

    fn play(&mut self, sound: Option<Id<Sound>>, Hearing { volume, pan }: Hearing) {
        if let Some(clip) = sound.and_then(|sound| self.clip(sound)) {
            lock(&self.mixer).play(clip, volume, pan);
        }
    }

    /// One of the stock game's sounds, by its stem.
    pub fn stock(&self, name: &str) -> Option<Id<Sound>> {
        self.bundle.catalog.names.find(name, BASE)
    }

    pub fn click(&mut self) {
        self.play(self.stock("click"), CENTRED);
    }

    pub fn music(&mut self, sound: Option<Id<Sound>>) {
        let clip = sound.and_then(|sound| self.clip(sound));
        lock(&self.mixer).set_music(clip);
    }

    /// Sounds an event as the player in the seat `own` hears it.
    pub fn handle_event(
        &mut self,
        event: &Event,
        frame: &Frame,
        renderer: &MatchRenderer,
        own: Option<Seat>,
    ) {
        let own = own.and_then(|seat| frame.participant(seat));
        let facing = own
            .filter(|_| frame.scene.view == View::FirstPerson)
            .map(|own| own.aim);
        match *event {
            Event::Effect { effect, pos, .. } => self.play(
                frame.catalog.effects[effect].sound,
                renderer.hearing(pos, facing),
            ),
            Event::Sound { sound, pos } => self.play(
                Some(sound),
                pos.map_or(CENTRED, |pos| renderer.hearing(pos, facing)),
            ),
            Event::Ended(outcome) => {
                let has_won = match outcome {
                    Outcome::Won(Winner::Everyone | Winner::EveryoneWithHelp) => true,
                    Outcome::Won(Winner::Player(seat)) => own.is_some_and(|own| own.seat == seat),
                    Outcome::Won(Winner::Team(team)) => {
                        own.is_some_and(|own| own.player.team == Some(team))
                    }
                    _ => false,
                };
                self.play(self.stock(if has_won { "win" } else { "lose" }), CENTRED);
            }
            _ => {}
        }
    }
}
