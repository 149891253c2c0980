//! `--link`, for `run` and `fly`: reaching a vehicle, and opening a flight with it.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use super::fly::Flags;
use crate::input::Problem;
use crate::mission::{self, Mission, Opened};
use crate::session::{Session, Setup};
use crate::vehicle::link::{Address, Linked, Radio, Survey};

#[derive(Clone, Debug, Default, clap::Args)]
pub struct LinkFlag {
    /// Supervise the MAVLink vehicle at tcp:HOST:PORT, or that sends to udp:HOST:PORT. With no
    /// mission, its own route is flown. Only a simulated ArduPlane is ever commanded
    #[arg(long, value_name = "ADDRESS", conflicts_with_all = ["airframe", "autopilot"])]
    pub link: Option<Address>,
}

/// A vehicle that has been reached.
pub struct Reached {
    radio: Radio,
    pub survey: Survey,
    pub opened: Opened,
}

impl Reached {
    /// Says on stderr what it is waiting for.
    pub fn at(address: &Address, files: &[PathBuf], flags: &Flags) -> anyhow::Result<Self> {
        files.iter().try_for_each(|file| mission::read(file).map(drop))?;
        let (radio, mut said) = (Radio::open(address)?, String::new());
        let survey = radio.survey(|doing| {
            if std::mem::replace(&mut said, doing.into()) != doing {
                let _ = writeln!(io::stderr(), "{address}: {doing}");
            }
        })?;
        let opened = survey.mission(files, &flags.loading.overrides())?;
        Ok(Self { radio, survey, opened })
    }

    /// The flight, which is watching the vehicle from now on.
    pub fn session(self, mission: Arc<Mission>, setup: Setup) -> Result<Session, Problem> {
        let vehicle = Linked::new(self.radio, &self.survey, &mission);
        Session::watching(mission, setup, Box::new(vehicle))
    }
}
