//! A local socket at a path: a Unix socket, or a file that names a Windows pipe.

#[cfg(unix)]
pub use unix::{Listener, connect};
#[cfg(windows)]
pub use windows::{Listener, connect};

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::io;
    use std::os::unix::fs::PermissionsExt;
    use std::path::Path;

    use tokio::net::{UnixListener, UnixStream};

    use crate::link::Pipe;

    pub struct Listener(UnixListener);

    impl Listener {
        /// The caller holds the lock, so a socket that is already there is a dead one.
        pub fn bind(path: &Path) -> io::Result<Listener> {
            _ = fs::remove_file(path);
            let listener = UnixListener::bind(path)?;
            fs::set_permissions(path, Permissions::from_mode(0o600))?;
            Ok(Listener(listener))
        }

        pub async fn accept(&mut self) -> io::Result<Box<dyn Pipe>> {
            Ok(Box::new(self.0.accept().await?.0))
        }
    }

    pub async fn connect(path: &Path) -> io::Result<Box<dyn Pipe>> {
        Ok(Box::new(UnixStream::connect(path).await?))
    }
}

#[cfg(windows)]
mod windows {
    use std::path::Path;
    use std::{fs, io};

    use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeServer, ServerOptions};

    use crate::link::Pipe;
    use crate::token::Token;

    const PIPES: &str = r"\\.\pipe\";

    pub struct Listener {
        name: String,
        next: NamedPipeServer,
    }

    impl Listener {
        /// Pipes share one namespace, so the name is one that no other user could have taken.
        pub fn bind(path: &Path) -> io::Result<Listener> {
            let name = format!("{PIPES}askback-{}", Token::random());
            let next = ServerOptions::new().first_pipe_instance(true).create(&name)?;
            fs::write(path, &name)?;
            Ok(Listener { name, next })
        }

        pub async fn accept(&mut self) -> io::Result<Box<dyn Pipe>> {
            let connected = self.next.connect().await;
            let pipe = std::mem::replace(&mut self.next, ServerOptions::new().create(&self.name)?);
            connected?;
            Ok(Box::new(pipe))
        }
    }

    pub async fn connect(path: &Path) -> io::Result<Box<dyn Pipe>> {
        let name = match path.to_str().filter(|path| path.starts_with(PIPES)) {
            Some(name) => name.to_owned(),
            None => fs::read_to_string(path)?,
        };
        Ok(Box::new(ClientOptions::new().open(name)?))
    }
}
