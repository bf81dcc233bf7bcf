//! What `browse` serves, and to whom. `tools/browse/tests` has the page itself in a browser.

mod common;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use common::{Workspace, assert_contains};
use serde_json::{Value, json};

const LOCALHOST: &str = "Host: localhost\r\n";

struct Response {
    /// The status line and the headers.
    head: String,
    body: String,
}

impl Response {
    fn status(&self) -> u16 {
        let after_version = self.head.strip_prefix("HTTP/1.1 ").unwrap();
        after_version[..3].parse().unwrap()
    }
}

/// A running `lorepack browse`, which is stopped when this is dropped.
struct Server {
    child: Child,
    host: String,
    token: String,
}

impl Server {
    fn start(workspace: &Workspace, arguments: &str) -> Self {
        let mut child = workspace
            .command(arguments)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let line = lines.find(|line| line.contains("http://")).unwrap();
        let address = line
            .split(' ')
            .find_map(|word| word.strip_prefix("http://"))
            .unwrap();
        let (host, token) = address.split_once("/?token=").unwrap();
        Self {
            child,
            host: host.to_owned(),
            token: token.to_owned(),
        }
    }

    /// Sends a request with the token. Each of the `headers` ends with a line break.
    fn request(&self, first_line: &str, headers: &str) -> Response {
        self.request_without_token(
            first_line,
            &format!("{headers}Authorization: Bearer {}\r\n", self.token),
        )
    }

    fn request_without_token(&self, first_line: &str, headers: &str) -> Response {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(
            stream,
            "{first_line} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n"
        )
        .unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        Response {
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }

    fn ask(&self, question: &str) -> Value {
        let response = self.request(&format!("GET /api/{question}"), LOCALHOST);
        serde_json::from_str(&response.body).unwrap()
    }

    /// Asks again and again, until the answer has `expected` at the JSON pointer.
    #[track_caller]
    fn wait_for(&self, question: &str, pointer: &str, expected: Value) {
        let start = Instant::now();
        while self.ask(question).pointer(pointer) != Some(&expected) {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "{}",
                self.ask(question)
            );
            thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn only_the_page_is_served_and_only_to_this_machine() {
    let workspace = Workspace::new();
    let server = Server::start(&workspace, "browse testdata/game --port 0");
    assert!(server.host.starts_with("127.0.0.1:"));
    let status = |first_line, headers: &str| server.request(first_line, headers).status();
    let own = format!("Host: {}\r\n", server.host);
    for host in [&server.host, "localhost", "LOCALHOST:1"] {
        assert_eq!(
            status("GET /api/status", &format!("Host: {host}\r\n")),
            200,
            "{host}"
        );
    }
    for host in [
        "game.example",
        "localhost.example",
        "127.0.0.1.example:80",
        "game.example@localhost",
        "",
    ] {
        let header = format!("Host: {host}\r\n");
        assert_eq!(status("GET /", &header), 403, "{host}");
        assert_eq!(status("GET /api/status", &header), 403, "{host}");
    }
    assert_eq!(status("GET /", ""), 403);
    // A link from elsewhere opens the page, but nothing elsewhere can ask questions.
    let foreign = format!("{own}Sec-Fetch-Site: cross-site\r\n");
    assert_eq!(status("GET /", &foreign), 200);
    assert_eq!(status("GET /api/status", &foreign), 403);
    for path in [
        "GET /testdata/game/items.csv",
        "GET /lorepack.toml",
        "GET /../Cargo.toml",
        "GET /api/..%2fapp.js",
    ] {
        assert_eq!(status(path, &own), 404, "{path}");
    }
    assert_eq!(status("POST /api/status", &own), 405);
    let page = server.request("GET /", &own);
    assert_contains(&page.head, "content-security-policy: default-src 'none'");

    let taken_port = server.host.strip_prefix("127.0.0.1:").unwrap();
    let second_server = format!("browse testdata/game --port {taken_port}");
    workspace.assert_says(&second_server, 1, "cannot listen");
}

#[test]
fn questions_are_answered_only_with_this_runs_token() {
    let workspace = Workspace::new();
    let server = Server::start(&workspace, "browse testdata/game --port 0");
    let other = Server::start(&workspace, "browse testdata/game --port 0");
    let get = |path: &str| server.request_without_token(&format!("GET {path}"), LOCALHOST);
    let right_token = format!("?token={}", server.token);
    let other_token = format!("?token={}", other.token);
    let cut_token = format!("?token={}", &server.token[..47]);
    for topic in ["version", "status", "bytes", "search", "rows", "record"] {
        for query in ["", "?token=", &other_token, &cut_token] {
            let path = format!("/api/{topic}{query}");
            assert_eq!(get(&path).status(), 403, "{path}");
        }
        let path = format!("/api/{topic}{right_token}");
        assert_eq!(get(&path).status(), 200, "{path}");
    }
    assert_eq!(get(&format!("/{other_token}")).status(), 403);

    let page = get(&format!("/{right_token}"));
    assert_eq!(page.status(), 200);
    // A cookie would also be sent to every other server on this machine.
    assert!(!page.head.contains("set-cookie"), "{}", page.head);
}

#[test]
fn the_banner_and_the_command_line_count_repeated_errors() {
    let workspace = Workspace::new();
    let rows: String = (100..400)
        .map(|id| format!("{id},n{id},n{id},n{id},weapon,high,,,,,\n"))
        .collect();
    workspace.edit("items.csv", "2,Écorce", &format!("{rows}2,Écorce"));
    workspace.assert_says("check testdata/game", 1, "failed with 300 errors");
    let server = Server::start(&workspace, "browse testdata/game --port 0");
    server.wait_for("status", "/errorCount", json!(300));
}

#[test]
fn a_tables_tab_lists_no_near_spellings_when_another_table_has_exact_hits() {
    let workspace = Workspace::new();
    workspace.edit("titles.csv", "Gemmeur", "Bouclire");
    workspace.output("build testdata/game -o pack");
    let server = Server::start(&workspace, "browse pack --port 0");
    assert_eq!(server.ask("search?q=bouclire&table=item")["count"], 0);
    assert_eq!(server.ask("search?q=courone&table=item")["count"], 1);
}

#[test]
fn hits_can_be_sorted_by_name() {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o pack");
    let server = Server::start(&workspace, "browse pack --port 0");
    let first_name = |question| server.ask(question)["hits"][0]["link"]["label"]["text"].take();
    assert_eq!(first_name("search?q=ambre&table=monster"), "Le Vieux Chêne");
    assert_eq!(
        first_name("search?q=ambre&table=monster&order=name"),
        "Golem de résine"
    );
}

#[test]
fn aliases_are_searched_and_shown_on_a_record_but_are_no_column() {
    let workspace = Workspace::new();
    workspace.give_the_boar_a_nickname();
    workspace.output("build testdata/game -o pack");
    let server = Server::start(&workspace, "browse pack --port 0");
    let found = server.ask("search?q=groink&table=monster");
    assert_eq!(found["hits"][0]["link"]["key"], json!(["sap-boar"]));
    assert_eq!(found["isNear"], false);
    assert_contains(
        &server.ask("record?table=monster&key=sap-boar").to_string(),
        "Groink",
    );
    let rows = server.ask("rows?table=monster").to_string();
    assert_contains(&rows, "Sanglier de sève");
    assert!(!rows.contains("nicknames"), "{rows}");
}

#[test]
fn a_built_pack_is_followed_in_every_language() {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o pack");
    let server = Server::start(&workspace, "browse pack --port 0");
    let question = "record?table=item&key=1&lang=en";
    workspace.edit("items.csv", "Fresh Resin", "Dry Resin");
    workspace.output("build testdata/game -o pack");
    server.wait_for(question, "/link/label/text", json!("Dry Resin"));

    for file in ["text.fr.lore", "data.lore"] {
        let path = Path::new("pack").join(file);
        fs::write(workspace.path().join(&path), "overwritten in place").unwrap();
        server.wait_for(
            "status",
            "/problems/0/message",
            json!(format!("{} is not a lorepack file", path.display())),
        );
        assert_eq!(
            server.ask("record?table=item&key=1")["link"]["label"]["text"],
            "Résine fraîche"
        );
    }
}

#[test]
fn referrers_are_found_through_every_type_and_no_namesake() {
    let workspace = Workspace::empty();
    let manifest = r#"
        pack = { name = "refs", default_language = "en" }
        structs = { gift = { what = "ref<node>" }, gold = { what = "u8" } }
        unions.prize = { tag = "kind", variants = { gift = "gift", gold = "gold" } }
        [tables.node]
        source = "nodes.json"
        key = "id"
        fields = { id = "u8", prize = "prize?", "by key" = "map<ref<node>, u8>", from = { backref = "node.by key.key" } }
    "#;
    let nodes = r#"[
        { "id": 1, "prize": ["gold", 1] },
        { "id": 2, "prize": ["gift", 1] },
        { "id": 3, "by key": { "1": 9 } }
    ]"#;
    fs::write(workspace.path().join("lorepack.toml"), manifest).unwrap();
    fs::write(workspace.path().join("nodes.json"), nodes).unwrap();
    workspace.output("build -o pack");
    let record = Server::start(&workspace, "browse pack --port 0").ask("record?table=node&key=1");
    let mut found = Vec::new();
    for referrer in record["referrers"].as_array().unwrap() {
        let first_key = &referrer["links"][0]["key"];
        found.push(json!([referrer["filter"], referrer["count"], first_key]));
    }
    let expected = json!([
        ["prize[kind in [\"gift\"] and what = 1]", 1, ["2"]],
        ["`by key`.key = 1", 1, ["3"]]
    ]);
    assert_eq!(Value::Array(found), expected);
}

#[test]
fn a_ref_named_as_a_keyword_has_referrers_in_any_case() {
    let workspace = Workspace::empty();
    let manifest = r#"
        pack = { name = "gates", default_language = "en" }
        [tables.gate]
        source = "gates.json"
        key = "id"
        fields = { id = "u8", not = "ref<gate>", Not = "ref<gate>", NOT = "ref<gate>", And = "ref<gate>" }
    "#;
    fs::write(workspace.path().join("lorepack.toml"), manifest).unwrap();
    fs::write(
        workspace.path().join("gates.json"),
        r#"[{ "id": 1, "not": 1, "Not": 1, "NOT": 1, "And": 1 }]"#,
    )
    .unwrap();
    workspace.output("build -o pack");
    let record = Server::start(&workspace, "browse pack --port 0").ask("record?table=gate&key=1");
    assert_eq!(record["error"], Value::Null);
    let mut filters = Vec::new();
    for referrer in record["referrers"].as_array().unwrap() {
        filters.push(referrer["filter"].as_str().unwrap());
    }
    assert_eq!(filters, ["`not` = 1", "`Not` = 1", "`NOT` = 1", "And = 1"]);
}

#[test]
fn the_bytes_of_tables_are_within_those_of_their_files() {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o pack");
    let bytes = Server::start(&workspace, "browse pack --port 0").ask("bytes");
    let data_file = &bytes["files"][0];
    let text_file = &bytes["files"][1];
    for (file, kind) in [(data_file, "value blocks"), (text_file, "texts")] {
        let mut total = 0;
        for table in file["tables"].as_object().unwrap().values() {
            total += table[kind].as_u64().unwrap_or(0);
        }
        assert_eq!(file["blocks"][kind], total);
    }
    assert!(data_file["tables"]["ornament"]["strings"].is_u64());
    assert!(!data_file["tables"]["title"]["strings"].is_u64());
    assert!(text_file["tables"]["ornament"]["texts"].is_u64());
    assert!(!text_file["tables"]["affinity"]["texts"].is_u64());
}

#[test]
fn the_examples_in_its_help_start() {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o pack");
    let help = workspace.output("browse --help");
    let examples: Vec<&str> = help
        .lines()
        .filter_map(|line| line.strip_prefix("  lorepack "))
        .collect();
    assert_eq!(examples.len(), 2);
    for example in examples {
        Server::start(&workspace, example).wait_for("status", "/pack/name", json!("sylvambre"));
    }
}
