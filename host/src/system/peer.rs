//! Whose process is at the other end of a loopback connection. Only Linux tells.

/// Root is nobody else: it can read everything anyway, and forwards ports for others.
pub fn is_another_user(from_port: u16, to_port: u16) -> bool {
    ["/proc/net/tcp", "/proc/net/tcp6"].into_iter().any(|table| {
        let table = std::fs::read_to_string(table).unwrap_or_default();
        owner(&table, from_port, to_port)
            .is_some_and(|id| id != 0 && id != super::process::user_id())
    })
}

fn owner(table: &str, from_port: u16, to_port: u16) -> Option<u32> {
    const ESTABLISHED: &str = "01";
    let (from, to) = (format!(":{from_port:04X}"), format!(":{to_port:04X}"));
    table.lines().find_map(|row| match Vec::from_iter(row.split_whitespace())[..] {
        [_, local, remote, ESTABLISHED, _, _, _, user, ..]
            if local.ends_with(&from) && remote.ends_with(&to) =>
        {
            user.parse().ok()
        }
        _ => None,
    })
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::net::{TcpListener, TcpStream};

    #[test]
    fn the_owner_of_a_real_connection_is_found() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let stream = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let (from, to) = (stream.local_addr().unwrap().port(), stream.peer_addr().unwrap().port());
        let table = std::fs::read_to_string("/proc/net/tcp").unwrap();
        assert_eq!(super::owner(&table, from, to), Some(crate::system::process::user_id()));
        assert_eq!(super::owner(&table, from, 1), None);
    }
}
