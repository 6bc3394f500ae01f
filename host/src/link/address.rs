//! Where one person's askbacks at one screen meet.

use std::io;
use std::path::PathBuf;

use super::VERSION;
use crate::settings::DialogSettings;
use crate::system::{self, Session};
use crate::token::digest;

/// A socket's path stops at 104 bytes on macOS.
const LONGEST_PATH: usize = 103;

/// A private folder that holds one inbox's lock and sockets.
#[derive(Clone)]
pub struct Address(pub PathBuf);

impl Address {
    /// It follows from the home folder alone, since clients strip `XDG_RUNTIME_DIR`.
    pub fn of(settings: &DialogSettings, session: &Session) -> io::Result<Address> {
        let state =
            system::state_folder().ok_or_else(|| io::Error::other("there is no home folder"))?;
        system::make_private(&state)?;
        // A home folder may be shared between machines.
        let name = digest([
            &*state.to_string_lossy(),
            &system::machine_name(),
            &session.screen(),
            settings.browser.as_setting(),
            &settings.port.to_string(),
        ]);
        let name = format!("{VERSION}-{}", &name[..12]);
        let mut parent = state.join("run");
        if cfg!(unix) && Address(parent.join(&name)).guest_socket().as_os_str().len() > LONGEST_PATH
        {
            parent = format!("/tmp/askback-{}", system::process::user_id()).into();
        }
        system::make_private(&parent)?;
        let address = Address(parent.join(name));
        system::make_private(&address.0)?;
        Ok(address)
    }

    pub fn socket(&self) -> PathBuf {
        self.0.join("socket")
    }

    /// For askers elsewhere, who get no link. It is alone in its folder, so that can be mounted.
    pub fn guest_socket(&self) -> PathBuf {
        self.0.join("guests").join("socket")
    }

    /// The running inbox holds a lock on this file, which has its process id.
    pub fn lock(&self) -> PathBuf {
        self.0.join("lock")
    }

    /// The last port, which lets a browser keep its cache and its permissions.
    pub fn port(&self) -> PathBuf {
        self.0.join("port")
    }

    /// The secret of a window that may come back.
    pub fn resume(&self) -> PathBuf {
        self.0.join("resume")
    }
}
