//! The `emberfield` program, run as a user would run it, each test in a folder of its own.

mod bad_input;
mod builtin_scenes;
mod files;
mod rulesets;
mod scene_files;

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// The program, with arguments that are split at spaces.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_emberfield"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command
    }

    /// Standard output and standard error of a run that ends with `status`.
    fn expect(&self, status: i32, line: &str) -> (String, String) {
        let Output { status: ended, stdout, stderr } = self.command(line).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(ended.code(), Some(status), "emberfield {line}\n{stdout}{stderr}");
        (stdout, stderr)
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.expect(0, &format!("{line} --json")).0).unwrap()
    }
}

/// The first tick at which a probe or a body had a state.
fn first(subject: &Value, state: &str) -> Option<u64> {
    subject["first"].as_object().expect("a probe or a body").get(state)?.as_u64()
}

fn count(counts: &Value, name: &str) -> u64 {
    counts[name].as_u64().unwrap_or(0)
}
