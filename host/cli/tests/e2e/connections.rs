//! Clients that are silent, slow or without a key must not stop the others.
//!
//! These tests probe `/live`, since `/health` also fails when a busy machine keeps a database from answering in time.

use std::io::{BufRead, BufReader, Write};
use std::process::Command;

use nix::sys::signal::Signal;
use reqwest::Method;
use serde_json::json;

use crate::harness::{
    FAULTY, HTTP, KEY, Process, SHARED, Server, eventually, playout, read_until_closed, request_head, send,
};

#[track_caller]
fn assert_ok(reply: &str) {
    assert!(reply.starts_with("HTTP/1.1 200"), "{reply}");
}

#[test]
fn silent_connections_make_way_for_new_ones_and_spare_a_stream() {
    let server = Server::start(&[("PLAYOUT_THREADS", "0"), ("PLAYOUT_MAX_CONNECTIONS", "16")]);
    server.upload(&FAULTY).ok();
    let run = server.submit(json!({"plugin": "faulty", "worlds": 1}));
    let stream = server.request(Method::GET, &format!("{run}/progress")).send().unwrap();
    assert_eq!(stream.status(), 200);

    let mut silent: Vec<_> = (0..100).map(|_| server.connect()).collect();
    assert_ok(&read_until_closed(server.unread("GET /live", "")));
    assert_eq!(read_until_closed(silent.remove(0)), "");

    assert_ok(&read_until_closed(server.unread(&format!("POST {run}/cancel"), "")));
    let events = stream.text().unwrap();
    assert!(events.contains("event: end"), "{events}");

    // Requests that never end cannot keep a new one out either.
    let waiting = server.submit(json!({"plugin": "faulty", "worlds": 1}));
    let follow = || {
        let mut stream = BufReader::new(server.unread(&format!("GET {waiting}/progress"), ""));
        let mut status = String::new();
        stream.read_line(&mut status).unwrap();
        assert_ok(&status);
        stream
    };
    let _streams: Vec<_> = (0..40).map(|_| follow()).collect();
    assert_ok(&read_until_closed(server.unread("GET /me", "")));
}

#[test]
fn a_low_limit_on_descriptors_does_not_stop_the_server() {
    for (limit, expects_warning) in [("-Sn", false), ("-n", true)] {
        let data = tempfile::tempdir().unwrap();
        let program = playout(data.path());
        let mut command = Command::new("bash");
        command.args(["-c", &format!(r#"ulimit {limit} 128; exec "$0" serve --listen 127.0.0.1:0"#)]);
        command.arg(program.get_program()).env_clear().envs(SHARED.databases());
        command.envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.envs([("PLAYOUT_THREADS", "0"), ("PLAYOUT_MAX_CONNECTIONS", "300")]);
        let process = Process::spawn(command);
        let line = process.wait_for("listening on ");
        let url = line.split_whitespace().find(|word| word.starts_with("http")).unwrap().into();
        let server = Server { process, url, data };

        let _silent: Vec<_> = (0..200).map(|_| server.connect()).collect();
        server.get("/live").ok();
        assert_eq!(server.process.log().contains("raise `ulimit -n`"), expects_warning);
    }
}

#[test]
fn a_client_that_falls_silent_is_dropped() {
    let server = SHARED.sibling(&[("PLAYOUT_CLIENT_SECONDS", "2")]);
    let silent = server.connect();
    let mut half_a_header = server.connect();
    half_a_header.write_all(b"GET /live HTTP/1.1\r\nhost").unwrap();
    let mut idle = server.connect();
    idle.write_all(b"GET /live HTTP/1.1\r\nhost: test\r\n\r\n").unwrap();
    let mut half_a_body = server.begin("POST /runs", 1 << 20);
    half_a_body.write_all(b"{").unwrap();

    assert_eq!(read_until_closed(silent), "");
    assert_eq!(read_until_closed(half_a_header), "");
    assert_ok(&read_until_closed(idle));
    let refusal = read_until_closed(half_a_body);
    assert!(refusal.starts_with("HTTP/1.1 408") && refusal.contains("body_timeout"), "{refusal}");
    server.wait_until_free("bodies");
}

#[test]
fn wrong_keys_share_a_query_and_lock_no_good_key_out() {
    const GUESSES: usize = 300;
    let owner = Server::start(&[("PLAYOUT_THREADS", "0")]);
    let server = owner.sibling(&[]);
    let mut streams: Vec<_> = (0..=GUESSES).map(|_| server.connect()).collect();
    let made_elsewhere = owner.post("/keys", json!({"name": "new", "scopes": ["read"]})).ok();
    let secret = made_elsewhere["key"].as_str().unwrap();

    // Every request is there when the server next looks, however slowly they were sent.
    server.process.signal(Signal::SIGSTOP);
    for (index, stream) in streams.iter_mut().enumerate() {
        let key = if index == GUESSES { secret.to_owned() } else { format!("{KEY}-{index}") };
        stream.write_all(request_head("GET /me", &key, 0).as_bytes()).unwrap();
    }
    server.process.signal(Signal::SIGCONT);

    assert_ok(&read_until_closed(streams.pop().unwrap()));
    assert!(streams.into_iter().all(|stream| read_until_closed(stream).starts_with("HTTP/1.1 401")));

    owner.delete(&format!("/keys/{}", made_elsewhere["id"].as_str().unwrap())).ok();
    send(HTTP.get(format!("{}/me", server.url)).bearer_auth(secret)).refused(401, "unauthorized", "revoked");

    // A connection's counts are published at the latest when it closes.
    let stopped_at = owner.postgres_numbers("SELECT extract(epoch FROM now())::bigint + 1")[0];
    drop(server);
    let close_all = format!(
        "SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
         WHERE application_name = 'playout' AND extract(epoch FROM backend_start) < {stopped_at}"
    );
    eventually("the connections close", || (owner.postgres_numbers(&close_all) == [0]).then_some(()));
    let scans = "SELECT seq_scan + idx_scan FROM pg_stat_user_tables WHERE relname = 'api_keys'";
    let scans = owner.postgres_numbers(scans)[0] as usize;
    assert!((1..GUESSES / 2).contains(&scans), "{scans}");
}
