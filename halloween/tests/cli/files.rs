//! What `export` and `show` do to the files that are already there.

use std::fs::{self, File};
use std::process::Command;

use tempfile::TempDir;

use crate::run::{PROGRAM, TEE};

const PRECIOUS: &str = "precious\n";

/// A folder that holds the floor file `tee`.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("tee", TEE)].iter().chain(files) {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Self(folder)
    }

    /// The exit status, with `tee` as standard input.
    fn run(&self, line: &str) -> i32 {
        self.finish(Command::new(PROGRAM).args(line.split(' ')))
    }

    fn finish(&self, command: &mut Command) -> i32 {
        let input = File::open(self.0.path().join("tee")).unwrap();
        command.current_dir(&self.0).stdin(input).output().unwrap().status.code().unwrap()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }
}

#[test]
fn export_needs_force_to_replace_either_file() {
    for name in ["out.map", "out.scen"] {
        let folder = Folder::with(&[(name, PRECIOUS)]);
        assert_eq!(folder.run("export tee out"), 2);
        assert_eq!((&*folder.read(name), folder.count()), (PRECIOUS, 2));
        assert_eq!(folder.run("export --force tee out"), 0);
        assert_eq!((folder.run("--map out.map --scen out.scen"), folder.count()), (0, 3));
    }
}

#[test]
fn even_force_replaces_no_input_and_no_half_of_a_pair() {
    let folder = Folder::with(&[("folder.map", PRECIOUS)]);
    fs::hard_link(folder.0.path().join("tee"), folder.0.path().join("link.scen")).unwrap();
    fs::create_dir(folder.0.path().join("folder.scen")).unwrap();
    for words in ["link.scen link", "tee link", "link", "tee folder"] {
        assert_eq!(folder.run(&format!("export --force {words}")), 2, "{words}");
    }
    assert_eq!([folder.read("link.scen"), folder.read("folder.map")], [TEE, PRECIOUS]);
    assert_eq!(folder.count(), 4);
}

#[test]
fn a_picture_replaces_only_a_picture() {
    for (old, code) in [
        (PRECIOUS, 2),
        (TEE, 2),
        ("<!DOCTYPE html>\n<html><svg></svg></html>", 2),
        ("<!-- notes -->\nOn <svg> files", 2),
        ("<svgs/>", 2),
        ("", 0),
        ("<svg/>", 0),
        ("\u{feff}<?xml version=\"1.0\"?>\n<!-- drawn -->\n<svg\nwidth=\"1\"/>", 0),
    ] {
        let folder = Folder::with(&[("old.svg", old)]);
        assert_eq!(folder.run("show --svg old.svg"), code, "{old}");
        let now = folder.read("old.svg");
        assert!(if code == 0 { now.contains("step 5 of 5") } else { now == old }, "{old}");
        assert_eq!((folder.run("show tee --svg tee"), folder.count()), (2, 2));
    }
}

#[test]
fn a_page_replaces_only_a_page_of_ours() {
    let old =
        [("index.html", "<!doctype html>\n<html>mine</html>"), ("old.svg", "<svg/>"), ("tee", TEE)];
    let folder = Folder::with(&old);
    for (name, text) in old {
        assert_eq!((folder.run(&format!("show --html {name}")), &*folder.read(name)), (2, text));
    }
    let lines = ["show --html page", "show tee --gap 5 --html page", "show --svg page"];
    assert_eq!(lines.map(|line| folder.run(line)), [0, 0, 2]);
    assert!(folder.read("page").contains(r#""title":"tee, floor 1""#));
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn no_file_is_lost_through_a_link() {
        let folder = Folder::with(&[("kept", PRECIOUS), ("picture", "<svg/>")]);
        let links =
            [("kept", "a.map"), ("absent", "b.scen"), ("kept", "a.svg"), ("picture", "b.svg")];
        for (target, link) in links {
            symlink(target, folder.0.path().join(link)).unwrap();
        }
        let lines =
            ["export a", "export b", "show --svg a.svg", "export --force a", "show --svg b.svg"];
        assert_eq!(lines.map(|line| folder.run(line)), [2, 2, 2, 0, 0]);
        assert_eq!(folder.read("kept"), PRECIOUS);
        assert!(folder.read("picture").contains("step 5 of 5"));
    }

    #[test]
    fn a_write_that_fails_leaves_the_old_files_whole() {
        let old = [("out.map", PRECIOUS), ("out.scen", PRECIOUS), ("out.svg", "<svg/>")];
        let folder = Folder::with(&old);
        for line in ["export --force out", "show --svg out.svg", "show --svg new.svg"] {
            let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {line}");
            assert_eq!(folder.finish(Command::new("sh").args(["-c", &script, PROGRAM])), 2);
        }
        assert!(old.iter().all(|(name, text)| folder.read(name) == *text) && folder.count() == 4);
    }

    #[test]
    fn a_new_picture_is_like_any_new_file_and_an_old_one_keeps_its_permissions() {
        let folder = Folder::with(&[("old.svg", "<svg/>")]);
        let path = |name| folder.0.path().join(name);
        let mode = |name| fs::metadata(path(name)).unwrap().permissions().mode() & 0o777;
        fs::set_permissions(path("old.svg"), fs::Permissions::from_mode(0o600)).unwrap();
        for name in ["old.svg", "new.svg", "/dev/stdout"] {
            assert_eq!(folder.run(&format!("show --svg {name}")), 0);
        }
        assert_eq!([mode("old.svg"), mode("new.svg")], [0o600, mode("tee")]);
    }
}
