//! What `browse` serves, and to whom. `tools/browse/tests` has the page itself in a browser.

mod common;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use common::Workspace;
use serde_json::{Value, json};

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

    /// The head and the body of the response to a request that has the token.
    fn request(&self, first_line: &str, headers: &str) -> (String, String) {
        self.request_without_token(
            first_line,
            &format!("{headers}Authorization: Bearer {}\r\n", self.token),
        )
    }

    fn request_without_token(&self, first_line: &str, headers: &str) -> (String, String) {
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        write!(
            stream,
            "{first_line} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n"
        )
        .unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
            .split_once("\r\n\r\n")
            .map(|(head, body)| (head.to_owned(), body.to_owned()))
            .unwrap()
    }

    fn ask(&self, question: &str) -> Value {
        serde_json::from_str(
            &self
                .request(&format!("GET /api/{question}"), "Host: localhost\r\n")
                .1,
        )
        .unwrap()
    }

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
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[test]
fn only_the_page_is_served_and_only_to_this_machine() {
    let workspace = Workspace::new();
    let server = Server::start(&workspace, "browse testdata/game --port 0");
    assert!(server.host.starts_with("127.0.0.1:"));
    let status =
        |first_line, headers: &str| server.request(first_line, headers).0[9..12].to_owned();
    let own = format!("Host: {}\r\n", server.host);
    for host in [&server.host, "localhost", "LOCALHOST:1"] {
        assert_eq!(
            status("GET /api/status", &format!("Host: {host}\r\n")),
            "200",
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
        assert_eq!(
            ["GET /", "GET /api/status"].map(|it| status(it, &format!("Host: {host}\r\n"))),
            ["403"; 2],
            "{host}"
        );
    }
    assert_eq!(status("GET /", ""), "403");
    // A link from elsewhere opens the page, but nothing elsewhere can ask questions.
    let foreign = format!("{own}Sec-Fetch-Site: cross-site\r\n");
    assert_eq!(
        ["GET /", "GET /api/status"].map(|it| status(it, &foreign)),
        ["200", "403"]
    );
    for path in [
        "GET /testdata/game/items.csv",
        "GET /lorepack.toml",
        "GET /../Cargo.toml",
        "GET /api/..%2fapp.js",
    ] {
        assert_eq!(status(path, &own), "404", "{path}");
    }
    assert_eq!(status("POST /api/status", &own), "405");
    assert!(
        server
            .request("GET /", &own)
            .0
            .contains("content-security-policy: default-src 'none'")
    );

    let taken = workspace.run(&format!(
        "browse testdata/game --port {}",
        &server.host["127.0.0.1:".len()..]
    ));
    assert!(
        taken.status == 1 && taken.stderr.contains("cannot listen"),
        "{}",
        taken.stderr
    );
}

#[test]
fn questions_are_answered_only_with_this_runs_token() {
    let workspace = Workspace::new();
    let server = Server::start(&workspace, "browse testdata/game --port 0");
    let other = Server::start(&workspace, "browse testdata/game --port 0");
    let head = |path: &str| {
        server
            .request_without_token(&format!("GET {path}"), "Host: localhost\r\n")
            .0
    };
    for topic in ["version", "status", "bytes", "search", "rows", "record"] {
        for query in [
            "",
            "?token=",
            &format!("?token={}", other.token),
            &format!("?token={}", &server.token[..47]),
        ] {
            assert!(
                head(&format!("/api/{topic}{query}")).starts_with("HTTP/1.1 403"),
                "{topic}{query}"
            );
        }
        assert!(
            head(&format!("/api/{topic}?token={}", server.token)).starts_with("HTTP/1.1 200"),
            "{topic}"
        );
    }
    assert!(head(&format!("/?token={}", other.token)).starts_with("HTTP/1.1 403"));
    // A cookie would also be sent to every other server on this machine.
    let page = head(&format!("/?token={}", server.token));
    assert!(
        page.starts_with("HTTP/1.1 200") && !page.contains("set-cookie"),
        "{page}"
    );
}

#[test]
fn the_banner_and_the_command_line_count_repeated_errors() {
    let workspace = Workspace::new();
    let rows: String = (100..400)
        .map(|id| format!("{id},n{id},n{id},n{id},weapon,high,,,,,\n"))
        .collect();
    workspace.edit("items.csv", "2,Écorce", &format!("{rows}2,Écorce"));
    workspace.assert_says("check testdata/game", 1, "failed with 300 errors");
    Server::start(&workspace, "browse testdata/game --port 0").wait_for(
        "status",
        "/errorCount",
        json!(300),
    );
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
fn a_built_pack_is_followed_in_every_language() {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o pack");
    let (server, question) = (
        Server::start(&workspace, "browse pack --port 0"),
        "record?table=item&key=1&lang=en",
    );
    workspace.edit("items.csv", "Fresh Resin", "Dry Resin");
    workspace.output("build testdata/game -o pack");
    server.wait_for(question, "/link/label/text", json!("Dry Resin"));

    for file in ["text.fr.lore", "data.lore"] {
        fs::write(
            workspace.path().join("pack").join(file),
            "overwritten in place",
        )
        .unwrap();
        server.wait_for(
            "status",
            "/problems/0/message",
            json!(format!("pack/{file} is not a lorepack file")),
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
    let nodes = r#"[{ "id": 1, "prize": ["gold", 1] }, { "id": 2, "prize": ["gift", 1] }, { "id": 3, "by key": { "1": 9 } }]"#;
    fs::write(workspace.path().join("lorepack.toml"), manifest).unwrap();
    fs::write(workspace.path().join("nodes.json"), nodes).unwrap();
    workspace.output("build -o pack");
    let record = Server::start(&workspace, "browse pack --port 0").ask("record?table=node&key=1");
    let found = record["referrers"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["filter"], it["count"], it["links"][0]["key"]]));
    let expected = json!([
        ["prize[kind in [\"gift\"] and what = 1]", 1, ["2"]],
        ["`by key`.key = 1", 1, ["3"]]
    ]);
    assert_eq!(Value::from_iter(found), expected);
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
    let filters = record["referrers"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["filter"].clone());
    assert_eq!(
        Value::from_iter(filters),
        json!(["`not` = 1", "`Not` = 1", "`NOT` = 1", "And = 1"])
    );
}

#[test]
fn the_bytes_of_tables_are_within_those_of_their_files() {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o pack");
    let bytes = Server::start(&workspace, "browse pack --port 0").ask("bytes");
    for (file, kind) in [(0, "value blocks"), (1, "texts")] {
        let file = &bytes["files"][file];
        let of_tables = file["tables"]
            .as_object()
            .unwrap()
            .values()
            .filter_map(|table| table[kind].as_u64());
        assert_eq!(Some(of_tables.sum()), file["blocks"][kind].as_u64());
    }
    let has =
        |file: usize, table: &str, kind: &str| bytes["files"][file]["tables"][table][kind].is_u64();
    assert!(has(0, "ornament", "strings") && !has(0, "title", "strings"));
    assert!(has(1, "ornament", "texts") && !has(1, "affinity", "texts"));
}

#[test]
fn the_examples_in_its_help_start() {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o pack");
    let help = workspace.output("browse --help");
    let examples = Vec::from_iter(
        help.lines()
            .filter_map(|line| line.strip_prefix("  lorepack ")),
    );
    assert_eq!(examples.len(), 2);
    for example in examples {
        Server::start(&workspace, example).wait_for("status", "/pack/name", json!("sylvambre"));
    }
}
