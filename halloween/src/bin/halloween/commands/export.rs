//! `halloween export`.

use std::io::{self, IsTerminal};
use std::path::{self, PathBuf};

use halloween::{write_map, write_scenario};

use crate::args::Export;
use crate::ending::{Failure, name_of, say};
use crate::input;
use crate::output::{self, Draft};
use crate::signals::EndSignals;

pub fn run(args: &Export) -> Result<(), Failure> {
    let (source, prefix) = &args.source.and_last(args.prefix.as_deref(), "PREFIX")?;
    let text = prefix.to_string_lossy();
    if text == "-" || matches!(text.rsplit(path::is_separator).next(), Some("" | "." | "..")) {
        return Err(Failure::Message("PREFIX must end in a name for the two files".into()));
    } else if source.file.is_none()
        && source.map.is_none()
        && prefix.is_file()
        && io::stdin().is_terminal()
    {
        return Err(Failure::Message("PREFIX is missing after the floor file".into()));
    }
    // `with_extension` would take the `2` of `floor.2` for one.
    let [map, scen] = [".map", ".scen"].map(|extension| {
        let mut path = prefix.clone().into_os_string();
        path.push(extension);
        PathBuf::from(path)
    });
    for path in [&map, &scen] {
        output::refuse_if_input(path, input::paths(source, None))?;
        if path.is_dir() {
            return Err(Failure::in_file(path, "this is a folder"));
        } else if !args.force && path.symlink_metadata().is_ok() {
            return Err(Failure::in_file(path, "this file exists; --force replaces it"));
        }
    }
    let task = input::pick(input::tasks(source, None)?, args.floor)?;
    let map_name = map.file_name().unwrap_or_default().to_string_lossy();
    // Its lengths take a search for each ghost, which Ctrl-C must be able to end.
    let mut rows = Vec::new();
    write_scenario(&mut rows, &task.floor, &map_name).map_err(|it| Failure::in_file(&scen, it))?;
    // From here a signal waits, so that it leaves neither a draft nor one file of the two.
    EndSignals::catch()?;
    let drafts = [
        Draft::write(&map, |out| write_map(out, &task.floor))?,
        Draft::write(&scen, |out| out.write_all(&rows))?,
    ];
    drafts.into_iter().try_for_each(|draft| draft.publish(args.force))?;
    say(format!("floor {}: wrote {} and {}", task.number, name_of(&map), name_of(&scen)));
    Ok(())
}
