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
    for topic in [
        "version",
        "status",
        "bytes",
        "search",
        "rows",
        "record",
        "translations",
    ] {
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

/// The rows of the first page of one list of the translator's view.
fn listed(server: &Server, language: &str, kind: &str) -> Vec<Value> {
    let answer = server.ask(&format!("translations?lang={language}&kind={kind}"));
    let rows = answer["chosen"]["found"]["rows"].as_array();
    rows.unwrap_or_else(|| panic!("{answer}")).clone()
}

fn json_rows(workspace: &Workspace, arguments: &str) -> Vec<Value> {
    let output = workspace.output(&format!("{arguments} --format json"));
    serde_json::from_str(&output).unwrap()
}

fn field_of(row: &Value) -> String {
    let table = row["table"].as_str().unwrap();
    let field = row["field"].as_str().unwrap();
    format!("{table}.{field}")
}

/// Starts `browse` on a manifest, and waits for its first pack.
fn browse_sources(workspace: &Workspace, arguments: &str) -> Server {
    let server = Server::start(workspace, &format!("browse {arguments} --port 0"));
    server.wait_for("translations", "/basis", json!("sources"));
    server
}

#[test]
fn the_translators_counts_and_lists_are_those_of_texts_status() {
    let workspace = Workspace::new();
    workspace.edit("items.csv", "{amount}</color>回復", "{量}</color>回復");
    workspace.edit(
        "lorepack.toml",
        "[languages]",
        "catalog = \"main\"\n[catalogs]\nmain = \"{lang}.po\"\n[languages]",
    );
    let catalog = r#"
        #, fuzzy
        msgid "Impossible à déplier."
        msgstr "開けない。"

        msgid "Disparu"
        msgstr "消えた"
    "#;
    fs::write(workspace.path().join("testdata/game/ja.po"), catalog).unwrap();
    let server = browse_sources(&workspace, "testdata/game");

    let mut fields = Vec::new();
    for row in json_rows(&workspace, "texts status testdata/game --lang ja") {
        if row["table"].is_null() {
            continue;
        }
        let counts = json!({
            "texts": row["texts"],
            "missing": row["missing"],
            "fuzzy": row["fuzzy"],
            "placeholders": row["placeholders"],
        });
        fields
            .push(json!({ "field": field_of(&row), "catalog": row["catalog"], "counts": counts }));
    }
    let chosen = server.ask("translations?lang=ja")["chosen"].take();
    assert_eq!(chosen["fields"], json!(fields));
    assert_eq!(chosen["unused"], json!([["main", 1]]));

    let details = json_rows(&workspace, "texts status testdata/game --lang ja --details");
    for (kind, count) in [("missing", 6), ("fuzzy", 1), ("placeholders", 1)] {
        let mut expected = Vec::new();
        for row in details.iter().filter(|row| row["kind"] == kind) {
            expected.push(json!([
                field_of(row),
                row["key"],
                row["text"],
                row["place"]
            ]));
        }
        let mut found = Vec::new();
        for row in listed(&server, "ja", kind) {
            found.push(json!([
                row["field"],
                row["key"],
                row["source"],
                row["place"]
            ]));
        }
        assert_eq!(found, expected);
        assert_eq!(found.len(), count, "{kind}");
    }
    assert_eq!(
        listed(&server, "ja", "fuzzy")[0]["translation"],
        "開けない。"
    );
    let mismatched = &listed(&server, "ja", "placeholders")[0];
    assert_eq!(
        mismatched["translation"],
        "体力を<color=green>{量}</color>回復する。"
    );
    assert_eq!(mismatched["detail"], "lacks {amount}; adds {量}");
}

#[test]
fn the_translators_view_follows_rebuilds_and_outlasts_a_failed_one() {
    let workspace = Workspace::new();
    let server = browse_sources(&workspace, "testdata/game");
    let question = "translations?lang=ja";
    server.wait_for(question, "/chosen/total/missing", json!(7));
    workspace.edit("items.csv", "Letter,,", "Letter,手紙,");
    server.wait_for(question, "/chosen/total/missing", json!(6));

    workspace.edit("items.csv", "resource,5,", "resource,five,");
    server.wait_for("status", "/isStale", json!(true));
    let answer = server.ask(question);
    assert_eq!(answer["basis"], "sources");
    assert_eq!(answer["chosen"]["total"]["missing"], 6);
}

#[test]
fn sources_that_no_longer_build_are_not_surveyed() {
    let workspace = Workspace::new();
    let server = Server::start(&workspace, "browse testdata/game --port 0");
    server.wait_for("status", "/pack/name", json!("sylvambre"));
    // A build now needs a target. A survey does not, and would have the texts of both.
    workspace.edit(
        "lorepack.toml",
        "[languages]",
        "targets = [\"client\", \"server\"]\n[languages]",
    );
    server.wait_for("status", "/isStale", json!(true));
    let answer = server.ask("translations?lang=ja");
    assert_eq!(answer["basis"], "stalePack");
    assert_eq!(answer["chosen"]["total"]["missing"], 7);
}

#[test]
fn the_translators_view_has_no_texts_of_another_target() {
    let workspace = Workspace::empty();
    let manifest = r#"
        pack = { name = "quests", default_language = "en", targets = ["client", "server"], catalog = "main" }
        languages = { en = {}, fr = { fallback = "en" } }
        catalogs.main = "{lang}.po"
        [tables.quest]
        source = "quests.json"
        key = "id"
        fields = { id = "u8", name = "text", answer = { type = "text", only = ["server"] } }
        [tables.trap]
        source = "traps.json"
        key = "id"
        only = ["server"]
        fields = { id = "u8", name = "text" }
    "#;
    let write = |name, text| fs::write(workspace.path().join(name), text).unwrap();
    write("lorepack.toml", manifest);
    write(
        "quests.json",
        r#"[{ "id": 1, "name": "Riddle", "answer": "Secret word" }]"#,
    );
    write("traps.json", r#"[{ "id": 1, "name": "Secret pit" }]"#);
    write(
        "fr.po",
        "msgid \"Secret of old\"\nmsgstr \"Secret d'antan\"\n",
    );

    let client = browse_sources(&workspace, "--target client");
    assert_eq!(listed(&client, "fr", "missing").len(), 1);
    for kind in ["missing", "fuzzy", "placeholders", "unused"] {
        let answer = client.ask(&format!("translations?lang=fr&kind={kind}"));
        for secret in ["Secret", "answer", "trap"] {
            assert!(!answer.to_string().contains(secret), "{answer}");
        }
    }
    let server = browse_sources(&workspace, "--target server");
    assert_eq!(listed(&server, "fr", "missing").len(), 3);

    let no_target = Server::start(&workspace, "browse --port 0");
    no_target.wait_for("status", "/errorCount", json!(1));
    let answer = no_target.ask("translations?lang=fr&kind=missing");
    assert_eq!(answer, json!({ "error": "there is no pack to show yet" }));
}

#[test]
fn a_text_links_to_its_record_whatever_the_key_and_the_field() {
    let workspace = Workspace::empty();
    let manifest = r#"
        pack = { name = "keys", default_language = "en" }
        languages = { en = {}, fr = { fallback = "en" } }
        enums.side = ["left", "right"]
        structs.line = { say = "text" }
        [tables.word]
        source = { path = "game.json", rows = "words" }
        key = "id"
        fields = { id = "string", lines = "list<line>", by = "map<side, text>" }
        [tables.pair]
        source = { path = "game.json", rows = "pairs" }
        key = ["word", "other", "side"]
        fields = { word = "ref<word>", other = "string", side = "side", name = "text" }
        [tables.note]
        source = { path = "game.json", rows = "notes" }
        key = "$row"
        fields = { name = "text" }
    "#;
    let game = r#"{
        "words": [
            { "id": "007", "lines": [{ "say": "Nested" }], "by": {} },
            { "id": "a,b", "lines": [], "by": { "left": "Mapped" } },
            { "id": "a", "lines": [], "by": {} }
        ],
        "pairs": [
            { "word": "007", "other": "", "side": "left", "name": "Plain" },
            { "word": "007", "other": "x,y", "side": "left", "name": "Comma" },
            { "word": "a,b", "other": "c", "side": "right", "name": "Namesake" },
            { "word": "a", "other": "b,c", "side": "right", "name": { "en": "Done", "fr": "Fait" } }
        ],
        "notes": [{ "name": { "en": "Done", "fr": "Fait" } }, { "name": "Second" }]
    }"#;
    fs::write(workspace.path().join("lorepack.toml"), manifest).unwrap();
    fs::write(workspace.path().join("game.json"), game).unwrap();
    workspace.output("build -o pack");

    let expected = json!({
        "Nested": ["word.lines.say", [["007"]]],
        "Mapped": ["word.by.value", [["a,b"]]],
        "Plain": ["pair.name", [["007", "", "left"]]],
        "Comma": ["pair.name", [["007", "x,y", "left"]]],
        "Namesake": ["pair.name", [["a", "b,c", "right"], ["a,b", "c", "right"]]],
        "Second": ["note.name", [["1"]]],
    });
    let of_sources = browse_sources(&workspace, ".");
    let of_pack = Server::start(&workspace, "browse pack --port 0");
    for server in [of_sources, of_pack] {
        let mut found = json!({});
        for row in listed(&server, "fr", "missing") {
            let links = row["links"].as_array().unwrap();
            let keys = Vec::from_iter(links.iter().map(|link| &link["key"]));
            let source = row["source"].as_str().unwrap();
            found[source] = json!([row["field"], keys]);
        }
        assert_eq!(found, expected);
    }
}

#[test]
fn a_built_pack_lists_the_texts_that_fall_back() {
    let workspace = Workspace::new();
    workspace.give_the_boar_a_nickname();
    workspace.output("build testdata/game -o pack");
    let server = Server::start(&workspace, "browse pack --port 0");
    let question = "translations?lang=ja&kind=missing&field=item.name";
    let answer = server.ask(question);
    assert_eq!(answer["basis"], "pack");
    assert_eq!(answer["chosen"]["total"]["texts"], 63);
    assert_eq!(answer["chosen"]["total"]["missing"], 7);
    let found = &answer["chosen"]["found"];
    assert_eq!(found["count"], 1);
    assert_eq!(found["rows"][0]["source"], "Lettre tachée de résine");
    assert_eq!(found["rows"][0]["translation"], "Resin-Stained Letter");

    // A game can be installed without its default language.
    fs::remove_file(workspace.path().join("pack/text.fr.lore")).unwrap();
    server.wait_for(question, "/chosen/found/rows/0/source", Value::Null);
    assert_eq!(server.ask(question)["chosen"]["total"]["missing"], 7);
}

#[test]
fn a_search_without_a_match_names_the_languages_that_have_one() {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o pack");
    let server = Server::start(&workspace, "browse pack --port 0");
    let elsewhere = |query| server.ask(&format!("search?{query}"))["elsewhere"].take();
    let in_english = json!([{ "tag": "en", "count": 1 }]);
    assert_eq!(elsewhere("q=vault&table=item"), in_english);
    assert_eq!(elsewhere("q=vault&table=title"), json!([]));
    assert_eq!(elsewhere("q=vault&lang=en"), json!([]));
    // This is only near a French name.
    assert_eq!(server.ask("search?q=heron+egg")["isNear"], true);
    assert_eq!(elsewhere("q=heron+egg&table=item"), in_english);
    // This is only near an English one.
    assert_eq!(server.ask("search?q=brambel&lang=en")["isNear"], true);
    assert_eq!(elsewhere("q=brambel"), json!([]));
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
