//! `halloween generate`.

use std::io::{self, BufWriter, Write};

use halloween::{Generator, write_floor};

use crate::args::Generate;
use crate::ending::Failure;

pub fn run(args: &Generate) -> Result<(), Failure> {
    let mut generator =
        Generator::new(args.seed).size(args.width, args.height).ghosts(args.ghosts).hard(args.hard);
    let mut out = BufWriter::new(io::stdout().lock());
    for _ in 0..args.count.get() {
        let floor = generator.generate().map_err(|error| Failure::Message(error.to_string()))?;
        write_floor(&mut out, &floor)?;
    }
    writeln!(out, "0 0 0")?;
    out.flush()?;
    Ok(())
}
