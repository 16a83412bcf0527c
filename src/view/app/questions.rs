//! The dialogs that hold up the screen until they are answered.

use anyhow::Result;

use super::{Arcade, Launch};
use crate::{
    client::Ending,
    net::Key,
    runtime::{KnownServers, invite::Invite},
    view::{
        lang::{self, t, tf},
        theme,
    },
};

pub(super) enum Question {
    /// The server wants a password. This is what has been typed so far.
    Password(String),
    /// Whether to trust a server whose key has changed to this.
    NewKey(Key),
    /// Whether to contact the relay of this invite.
    NewRelay(Invite),
    /// Whether to end a game that others are playing, in order to do this.
    EndGame(Launch),
    /// Whether to leave the game that is being played, in order to do this.
    LeaveGame(Launch),
}

impl Arcade {
    /// Shows the open question, or else the oldest message, and acts on the answer.
    pub(super) fn show_question(&mut self, egui: &egui::Context) -> Result<()> {
        let Some(mut question) = self.question.take() else {
            self.show_message(egui);
            return Ok(());
        };
        let agreed = match &mut question {
            Question::Password(typed) => ask_for_password(egui, typed),
            Question::NewKey(key) => ask_to_trust(egui, *key),
            Question::EndGame(_) => ask_to_end_game(egui, self.guest_count()),
            Question::NewRelay(invite) => ask_to_use_relay(egui, invite),
            Question::LeaveGame(_) => ask_to_leave_game(egui),
        };
        match agreed {
            Some(true) => return self.proceed(question),
            Some(false) => {}
            None => self.question = Some(question),
        }
        Ok(())
    }

    fn show_message(&mut self, egui: &egui::Context) {
        if let Some(message) = self.context.messages.first()
            && theme::dialog(egui, message, &[&t("OK")], |_| ()).is_some()
        {
            self.context.messages.remove(0);
        }
    }

    /// Does what the player has agreed to.
    fn proceed(&mut self, question: Question) -> Result<()> {
        match (question, &self.remote) {
            (Question::EndGame(launch) | Question::LeaveGame(launch), _) => self.carry_out(launch),
            (Question::NewRelay(invite), _) => {
                self.context
                    .settings
                    .known_relays
                    .insert(invite.relay.clone());
                self.launch(Launch::join(invite.to_string()))
            }
            (Question::Password(password), Some(remote)) => self.launch(Launch::Join {
                address: remote.address.clone(),
                password,
            }),
            (Question::NewKey(key), Some(remote)) => {
                KnownServers::trust(&self.context.repository.home, &remote.address, key)?;
                self.launch(Launch::Join {
                    address: remote.address.clone(),
                    password: remote.password.clone(),
                })
            }
            (Question::Password(_) | Question::NewKey(_), None) => Ok(()),
        }
    }
}

// Each of these returns whether the player agreed, once they have answered.

fn ask_for_password(egui: &egui::Context, typed: &mut String) -> Option<bool> {
    let mut entered = false;
    let text = lang::own(&Ending::Password.text());
    let button = theme::dialog(egui, &text, &[&t("Join"), &t("Cancel")], |ui| {
        let field = ui
            .vertical_centered(|ui| theme::field(ui, typed, &t("Password"), true))
            .inner;
        entered = theme::was_entered(&field);
        theme::first_in(ui, &field);
    });
    if entered {
        Some(true)
    } else {
        button.map(|index| index == 0)
    }
}

fn ask_to_trust(egui: &egui::Context, key: Key) -> Option<bool> {
    let text = format!("{}\n\n{key}", lang::own(&Ending::KeyChanged(key).text()));
    // The first button has the focus, and Escape gives the last, so both are safe answers.
    let button = theme::dialog(
        egui,
        &text,
        &[&t("Cancel"), &t("Trust the new key"), &t("Main menu")],
        |_| (),
    )?;
    Some(button == 1)
}

fn ask_to_end_game(egui: &egui::Context, guests: usize) -> Option<bool> {
    let text = tf(
        "Others are playing in your game: {1}. End it for them?",
        &[&guests.to_string()],
    );
    let button = theme::dialog(egui, &text, &[&t("End the game"), &t("Cancel")], |_| ())?;
    Some(button == 0)
}

fn ask_to_leave_game(egui: &egui::Context) -> Option<bool> {
    let text = t("Leave this game to open the file?");
    let button = theme::dialog(egui, &text, &[&t("Leave"), &t("Cancel")], |_| ())?;
    Some(button == 0)
}

fn ask_to_use_relay(egui: &egui::Context, invite: &Invite) -> Option<bool> {
    let text = tf(
        "This invite goes through a relay that you have not used: {1} It will learn your address, and cannot read the game.",
        &[&format!("\n{}\n", invite.relay)],
    );
    let button = theme::dialog(egui, &text, &[&t("Join"), &t("Cancel")], |_| ())?;
    Some(button == 0)
}
