//! The packs, the code that reads them, and a match over a real socket.

mod common;

use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;
use std::{fs, thread};

use arena::data::{Label, build_and_watch, server};
use arena::game::Action;
use arena::protocol::{ToClient, ToServer, receive, send};
use arena::server::{Lobby, serve};
use common::{CLIENT, pack};
use lorepack_codegen::{Model, rust};

#[test]
fn the_generated_code_is_up_to_date() {
    for target in ["client", "server"] {
        let (path, code) = (
            format!("src/data/{target}.rs"),
            rust(&Model::new(&pack(target)).unwrap()),
        );
        let kept = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        assert!(
            kept == code,
            "run `lorepack gen rust data --target {target} -o {path}`"
        );
    }
}

#[test]
fn a_client_has_every_phrase_in_both_languages_and_no_secret() {
    let french = CLIENT.with_language("fr").unwrap();
    assert!(
        Label::ALL
            .iter()
            .all(|&label| french.phrase().get(label).unwrap().is_some())
    );
    assert_eq!(
        french
            .phrase()
            .require(Label::Bestiary)
            .unwrap()
            .text()
            .unwrap(),
        "Bestiaire"
    );
    let refusal = server::Tables::new(pack("client")).unwrap_err().to_string();
    assert!(refusal.ends_with("`bot.weights` is missing"), "{refusal}");
}

#[test]
fn two_clients_meet_over_loopback() {
    let (home, (notify, _notices)) = (tempfile::tempdir().unwrap(), mpsc::channel());
    let folder = build_and_watch("data".as_ref(), "server", home.path(), notify.clone()).unwrap();
    let lobby = Lobby::open(
        &folder,
        &home.path().join("ledger.json"),
        fastrand::Rng::with_seed(1),
    )
    .unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || serve(listener, lobby, &notify));

    let players = ["Ann", "Bob"].map(|name| {
        thread::spawn(move || {
            let stream = TcpStream::connect(address).unwrap();
            let say = |message| send(&stream, &message).unwrap();
            say(ToServer::Hello {
                name: name.to_owned(),
            });
            say(ToServer::Join {
                players: 2,
                fingerprints: CLIENT.pack().fingerprints().unwrap(),
            });
            for message in receive(stream.try_clone().unwrap()) {
                match message {
                    ToClient::Offer { .. } => say(ToServer::Accept),
                    ToClient::Start { .. } => say(ToServer::Act(Action::Bomb)),
                    ToClient::Confirmed(actions) => return actions,
                    _ => {}
                }
            }
            Vec::new()
        })
    });
    assert_eq!(
        players.map(|player| player.join().unwrap()),
        [[Action::Bomb; 2]; 2]
    );
}
