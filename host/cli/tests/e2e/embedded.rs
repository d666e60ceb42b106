use nix::sys::signal::Signal;
use reqwest::Method;
use serde_json::json;

use crate::harness::{FAULTY, GAME, HTTP, Process, SHARED, Server, Tls, eventually, is_alive, playout, send};

#[test]
fn the_databases_stop_however_the_server_does_and_keep_their_runs() {
    let mut server = Server::start(&[]);
    let run = server.run(json!({"worlds": 20, "contexts": [GAME]}));
    let values = server.values(&run, GAME);
    for signal in [Signal::SIGKILL, Signal::SIGTERM] {
        let children = ["postgres", "embedded-clickhouse"].map(|name| server.process.child(name));
        server.process.signal(signal);
        eventually("all have stopped", || {
            (!children.into_iter().chain([server.process.id()]).any(is_alive)).then_some(())
        });
        server = Server::start_in(server.data, &[]);
        assert!(server.values(&run, GAME) == values);
    }
}

#[test]
fn the_clickhouse_user_with_no_password_may_free_memory_and_read_nothing() {
    let url = format!("http://127.0.0.1:{}/", SHARED.file("clickhouse/port").trim());
    let answer = |query: &'static str| send(HTTP.post(&url).body(query)).text();
    assert_eq!(answer("SYSTEM JEMALLOC PURGE"), "");
    assert!(answer("SELECT count() FROM playout.commits").contains("ACCESS_DENIED"));
}

#[test]
fn two_servers_cannot_share_a_data_directory() {
    let second = playout(SHARED.data.path()).args(["serve", "--listen", "127.0.0.1:0"]).output().unwrap();
    assert!(String::from_utf8(second.stderr).unwrap().contains("another Playout server is using"));
}

#[test]
fn two_servers_starting_together_migrate_outside_databases_once() {
    let host = Server::start(&[("PLAYOUT_THREADS", "0")]);
    let [postgres, clickhouse] = host.databases();
    // Both are empty: Postgres's other database, and a ClickHouse one that does not exist yet.
    let settings = [
        (postgres.0, postgres.1.replace("///postgres", "///template1")),
        (clickhouse.0, clickhouse.1 + "_other"),
    ];
    let settings = settings.each_ref().map(|(name, url)| (*name, &**url));
    let [first, second] = std::thread::scope(|scope| {
        [0, 1].map(|_| scope.spawn(|| Server::start(&settings))).map(|start| start.join().unwrap())
    });
    let run = first.run(json!({"worlds": 5, "contexts": [GAME]}));
    assert!(second.values(&run, GAME) == first.values(&run, GAME));
    assert_eq!(host.sql("SELECT count() = uniqExact(version) FROM playout_other.migrations"), json!([[1]]));
    assert_eq!(host.get("/runs").ok()["items"], json!([]));
    assert_eq!(
        std::fs::read_dir(first.data.path())
            .unwrap()
            .filter(|entry| entry.as_ref().unwrap().file_name() == "postgres")
            .count(),
        0
    );
}

#[test]
fn with_postgres_alone_reruns_give_the_same_values_and_events() {
    let server = Server::start(&[("PLAYOUT_THREADS", "0")]);
    let worker = server.worker(&[]);
    let draft = send(server.request(Method::POST, "/plugins?draft=true").body(FAULTY.clone())).ok();
    let draft = format!("faulty@{}", draft["version"].as_str().unwrap());
    let runs = [("american-football", GAME), (&draft, "first")].map(|(plugin, context)| {
        (server.run(json!({"plugin": plugin, "worlds": 5, "contexts": [context], "events": "all"})), context)
    });
    drop(worker);

    let empty = server.file("clickhouse.url") + "_empty";
    let restored = server.sibling(&[("PLAYOUT_CLICKHOUSE_URL", &empty), ("PLAYOUT_THREADS", "1")]);
    for (run, context) in runs {
        let rerun = restored.post(&format!("{run}/rerun"), json!({})).ok();
        let rerun = format!("/runs/{}", rerun["id"].as_str().unwrap());
        restored.succeeded(&rerun);
        let events = |server: &Server, run| server.get(&format!("{run}/events")).ok()["items"].take();
        assert!(restored.values(&rerun, context) == server.values(&run, context));
        assert!(events(&restored, &rerun) == events(&server, &run));
    }
    let plays =
        |database| server.sql(&format!("SELECT count() FROM {database}.play_by_play_american_football"));
    assert_eq!(plays("playout_empty"), plays("playout"));
}

#[test]
fn outside_databases_are_reached_over_verified_tls() {
    let tls = Tls::in_front_of(&SHARED);
    let settings = [
        ("PLAYOUT_POSTGRES_URL", &*tls.postgres),
        ("PLAYOUT_CLICKHOUSE_URL", &tls.clickhouse),
        ("PLAYOUT_THREADS", "0"),
    ];
    let server = Server::start(&[&settings[..], &[("SSL_CERT_FILE", &tls.certificate)]].concat());
    let run = server.run(json!({"worlds": 5, "contexts": [GAME]}));
    assert!(server.values(&run, GAME) == SHARED.values(&run, GAME));

    let mut distrustful = playout(server.data.path());
    distrustful.arg("worker").envs(settings).env("PLAYOUT_THREADS", "1");
    Process::spawn(distrustful).wait_for("certificate");
}
