//! A loopback port that is kept for a child, which takes a while to listen and may have to start again.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use socket2::{Domain, SockAddr, Socket, Type};

/// Binding to this port asks the system for a free one.
const ANY_PORT: u16 = 0;

/// While this lives, the system hands its port to nobody who asks for a free one, and nobody else can reserve it.
#[derive(Debug)]
pub(crate) struct ReservedPort {
    /// It is bound but does not listen, so a child that also sets `SO_REUSEADDR` may listen there.
    _socket: Socket,
    /// A copy of the data directory prefers the same port, and could bind it too. An abstract name has one holder.
    _claim: Socket,
    number: u16,
}

impl ReservedPort {
    /// Reserves the `preferred` port if it is free, and otherwise any.
    pub fn new(preferred: Option<u16>) -> io::Result<Self> {
        Self::at(preferred.unwrap_or(ANY_PORT)).or_else(|_| Self::at(ANY_PORT))
    }

    pub fn number(&self) -> u16 {
        self.number
    }

    fn at(port: u16) -> io::Result<Self> {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None)?;
        socket.set_reuse_address(true)?;
        socket.bind(&SocketAddr::from((Ipv4Addr::LOCALHOST, port)).into())?;
        let number = socket.local_addr()?.as_socket().expect("the socket is an IPv4 one").port();

        let claim = Socket::new(Domain::UNIX, Type::STREAM, None)?;
        claim.bind(&SockAddr::unix(format!("\0playout-port-{number}"))?)?;
        Ok(Self { _socket: socket, _claim: claim, number })
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::net::TcpListener;

    use super::*;

    fn listen(port: u16) -> TcpListener {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).unwrap()
    }

    fn port_of(listener: &TcpListener) -> u16 {
        listener.local_addr().unwrap().port()
    }

    #[test]
    fn a_reserved_port_is_not_handed_out_but_can_be_listened_on() {
        // Linux picks among about 7,000 ports, so without the reservations about 70 picks would be one of them.
        let reserved: Vec<_> = (0..100).map(|_| ReservedPort::new(None).unwrap()).collect();
        for _ in 0..5_000 {
            let picked = port_of(&listen(ANY_PORT));
            assert!(reserved.iter().all(|port| port.number() != picked), "{picked}");
        }

        let number = reserved[0].number();
        assert_eq!(port_of(&listen(number)), number);
    }

    #[test]
    fn the_preferred_port_is_taken_unless_it_is_reserved_or_in_use() {
        let reserve = |port| ReservedPort::new(Some(port)).unwrap().number();
        let ReservedPort { _socket, _claim: claim, number } = ReservedPort::new(None).unwrap();
        assert_ne!(reserve(number), number);

        drop(claim);
        assert_eq!(reserve(number), number);

        let _listener = listen(number);
        assert_ne!(reserve(number), number);
    }
}
