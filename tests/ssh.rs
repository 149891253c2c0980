//! A flight over a real OpenSSH connection, to a server of the test's own on loopback.

#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod common;

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use common::{Pty, WILCO, command, eventually};
use rustix::process::Signal;
use wilco::log::{Log, is_live};
use wilco::session::Outcome;

/// A server that takes one throwaway key, and ends with the test.
struct Server<'a> {
    home: &'a Path,
    port: u16,
    process: Child,
}

impl<'a> Server<'a> {
    fn start(home: &'a Path) -> Self {
        for key in ["host", "client"] {
            let mut keygen = Command::new("ssh-keygen");
            keygen.args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(home.join(key));
            assert!(keygen.status().expect("install openssh-client").success());
        }
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let at = home.display();
        let config = format!(
            "ListenAddress 127.0.0.1:{port}\nHostKey {at}/host\nAuthorizedKeysFile {at}/client.pub\n\
             PidFile none\nStrictModes no\nUsePAM no\nAuthenticationMethods publickey\n\
             DisableForwarding yes\nPermitUserRC no\n"
        );
        fs::write(home.join("sshd_config"), config).unwrap();
        let host_key = fs::read_to_string(home.join("host.pub")).unwrap();
        fs::write(home.join("known_hosts"), format!("[127.0.0.1]:{port} {host_key}")).unwrap();
        // Run as root, sshd wants the empty folder that its service would have made.
        if rustix::process::geteuid().is_root() {
            fs::create_dir_all("/run/sshd").unwrap();
        }
        let mut sshd = Command::new("/usr/sbin/sshd");
        sshd.args(["-D", "-e", "-f"]).arg(home.join("sshd_config")).stdin(Stdio::null());
        let server = Self { home, port, process: sshd.spawn().expect("install openssh-server") };
        eventually("sshd to listen", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        server
    }

    fn wilco(&self, args: &str) -> Pty {
        let at = self.home.display();
        let options = format!(
            "-t -F none -p {} -i client -o IdentitiesOnly=yes -o IdentityAgent=none \
             -o BatchMode=yes -o UserKnownHostsFile={at}/known_hosts 127.0.0.1",
            self.port
        );
        let remote = format!("cd {at} && XDG_DATA_HOME={at} exec {WILCO} {args}");
        let args: Vec<_> = options.split(' ').chain([remote.as_str()]).collect();
        Pty::spawn(command("ssh", &args, self.home), 80, 24)
    }
}

impl Drop for Server<'_> {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
#[ignore = "needs Debian's openssh-server"]
fn ssh_dropped_mid_prompt_loses_nothing() {
    let home = tempfile::tempdir().unwrap();
    let mission = "window_s = 600\n[uav]\nposition_km = [0, 0]\nheading_deg = 180\n\
                   [[waypoint]]\nposition_km = [20, 300]\nradius_km = 10\n\
                   [[event]]\nat_s = 1\ntarget = { position_km = [0, -400] }";
    fs::write(home.path().join("about.toml"), mission).unwrap();
    let server = Server::start(home.path());

    // The new target brings a second prompt as soon as the first leg has begun.
    let mut pty = server.wilco("run about.toml --log flight.jsonl");
    pty.wait_for("space start").send(" ").wait_for("y accept").send("y").wait_for("new target");
    let screen = pty.wait_for("no answer: straight on").text();
    pty.signal(Signal::KILL).wait_for_exit();

    let path = home.path().join("flight.jsonl");
    eventually("the console to end", || !is_live(&path));
    let log = Log::open(&path).unwrap();
    let last = log.last();
    assert_eq!((last.outcome, last.tally().accepted), (Some(Outcome::Interrupted), 1));
    let question = format!("to {},", last.selected().proposal.as_ref().unwrap().heading());
    assert!(screen.contains(&question), "{screen}");

    let mut pty = server.wilco("review flight.jsonl");
    pty.wait_for("q quit").send("\x1b[F").wait_for("INTERRUPTED").wait_for(&question).send("q");
    assert!(pty.wait_for_exit().success());

    let mut pty = server.wilco("run --resume flight.jsonl");
    pty.wait_for(&question);
    // An answer is refused while it may have been meant for the last prompt, so it is given again.
    eventually("the answer", || {
        pty.send("y").listen(Duration::from_millis(300));
        pty.text().contains("Accepted")
    });
    pty.send("qy");
    assert!(pty.wait_for_exit().success());
    assert_eq!(Log::open(&path).unwrap().last().tally().accepted, 2);
}
