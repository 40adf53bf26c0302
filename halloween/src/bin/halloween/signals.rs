//! Signals to end: catching them while there is something to put right, and then ending by them.
//!
//! A shell stops a script's loop only if the program died of Ctrl-C's signal. An exit status does
//! not do that, not even 130.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::{fs, io};

use signal_hook::consts::{SIGINT, TERM_SIGNALS};
use signal_hook::flag;

use crate::ending::Failure;

/// The last signal that was caught, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Notices every signal to end, from now on.
pub struct EndSignals(Arc<AtomicBool>);

impl EndSignals {
    pub fn catch() -> Result<Self, Failure> {
        let has_come = Arc::default();
        TERM_SIGNALS.iter().try_for_each(|&signal| catch(signal, &has_come))?;
        #[cfg(unix)]
        catch(signal_hook::consts::SIGHUP, &has_come)?;
        Ok(Self(has_come))
    }

    pub fn has_come(&self) -> bool {
        self.0.load(SeqCst)
    }
}

/// Makes Ctrl-C set `has_come`, or end the program at once while `is_idle` is set.
pub fn catch_interrupt(
    has_come: &Arc<AtomicBool>,
    is_idle: Arc<AtomicBool>,
) -> Result<(), Failure> {
    if !is_ignored(SIGINT) {
        #[cfg(unix)]
        flag::register_conditional_default(SIGINT, is_idle).map_err(cannot_catch)?;
        // On Windows that would give status 3, which means a limit.
        #[cfg(not(unix))]
        flag::register_conditional_shutdown(SIGINT, crate::ending::INTERRUPTED.into(), is_idle)
            .map_err(cannot_catch)?;
    }
    catch(SIGINT, has_come)
}

/// Does what the terminal does on Ctrl-C when it is not in raw mode: it interrupts the whole job,
/// and so also a script that runs this program.
pub fn interrupt_job() {
    CAUGHT.store(SIGINT as usize, SeqCst);
    #[cfg(unix)]
    if let Ok(job) = rustix::termios::tcgetpgrp(io::stdout())
        && job == rustix::process::getpgrp()
    {
        let _ = rustix::process::kill_process_group(job, rustix::process::Signal::INT);
    }
}

/// Returns only if no signal was caught, or the system has no way to die of one.
pub fn die_if_caught() {
    if let signal @ 1.. = CAUGHT.load(SeqCst)
        && cfg!(unix)
    {
        let _ = io::Write::flush(&mut io::stdout());
        let _ = signal_hook::low_level::emulate_default_handler(signal as c_int);
    }
}

/// A signal that is ignored stays so. That is how `nohup` and a script's `&` protect a program.
fn catch(signal: c_int, has_come: &Arc<AtomicBool>) -> Result<(), Failure> {
    if !is_ignored(signal) {
        flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize).map_err(cannot_catch)?;
        flag::register(signal, Arc::clone(has_come)).map_err(cannot_catch)?;
    }
    Ok(())
}

fn cannot_catch(error: io::Error) -> Failure {
    Failure::Message(format!("cannot catch Ctrl-C: {error}"))
}

/// Linux lists the ignored signals. Elsewhere a hang-up is taken to be one, so that `nohup` holds.
fn is_ignored(signal: c_int) -> bool {
    // Catching a signal never changes this set, so it is read once.
    static IGNORED: LazyLock<Option<u128>> = LazyLock::new(|| {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
        u128::from_str_radix(mask.trim(), 16).ok()
    });
    match *IGNORED {
        Some(mask) => mask >> (signal - 1) & 1 == 1,
        None => !TERM_SIGNALS.contains(&signal),
    }
}
