//! `fsmcp serve`: one server, with one session on standard input and output, or with many over HTTP.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::sync::watch;

use super::server::{ClientLink, Server};
use super::session::Session;
use super::tools::table;
use super::transport::connection::Connection;
use super::transport::executor::{self, Executor};
use super::transport::http::{self, Gate, Token};
use super::transport::stdio::{self, Input, Output};
use crate::display::Shown;
use crate::error::{Code, Error, Result};
use crate::interrupt;
use crate::sandbox::Sandbox;
use crate::settings::Settings;

/// How long a change that nobody waits for any more may take to roll back, once the input has ended.
const EXIT_GRACE: Duration = Duration::from_secs(60);

fn broken(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::Io, format!("The server cannot run: {cause}"))
}

/// Serves until the input ends.
pub fn serve(settings: Arc<Settings>, sandbox: Arc<Sandbox>) -> Result<()> {
    run(settings, sandbox, on_stdio)
}

/// Serves until the process is stopped. `announce` is given each thing that the person who started it needs to know.
pub fn serve_http(
    settings: Arc<Settings>,
    sandbox: Arc<Sandbox>,
    address: SocketAddr,
    mut announce: impl FnMut(String),
) -> Result<()> {
    let gate = Gate { token: Token::load(&settings)?, hosts: settings.http_hosts.clone() };
    let listener = std::net::TcpListener::bind(address).map_err(|cause| {
        Error::new(Code::Io, format!("Cannot listen on {address}: {cause}"))
            .hint("Give --http another port, or an address of this machine.")
    })?;
    announce(format!("serving http://{}{}", listener.local_addr().map_err(broken)?, http::PATH));
    announce(format!("clients must send the bearer token in {}", gate.token.source));
    if !address.ip().is_loopback() {
        announce("other machines can connect, and nothing is encrypted; put a proxy with TLS in front".to_owned());
    }
    run(settings, sandbox, |server| async move {
        let listener = listener
            .set_nonblocking(true)
            .and_then(|()| tokio::net::TcpListener::from_std(listener))
            .map_err(broken)?;
        // These never change over HTTP: a client that goes has its requests cancelled, and replies share no backlog.
        let (_open, closing) = watch::channel(false);
        let (_draining, is_draining) = watch::channel(true);
        let link = ClientLink { closing, is_draining };
        let stateless = Some(Arc::default());
        let session = move || Session::new(server.clone(), link.clone(), stateless.clone());
        match http::serve(listener, gate, session).await {}
    })
}

fn run<F: Future<Output = Result<()>> + Send + 'static>(
    settings: Arc<Settings>,
    sandbox: Arc<Sandbox>,
    transport: impl FnOnce(Arc<Server>) -> F,
) -> Result<()> {
    for root in sandbox.roots() {
        if root.is_available() {
            tracing::info!("serving {}", root.path.shown());
        } else {
            tracing::warn!("{} is unavailable, and will be served once it appears", root.path.shown());
        }
    }
    let offered: Vec<_> = table::offered(&settings).collect();
    // The handshake needs neither of these, so they run concurrently with it.
    let prepare = || {
        for row in offered {
            row.parameters();
        }
        interrupt::on_signal(|| {
            stdio::restore();
            std::process::exit(0);
        });
    };
    let served = executor::drive(prepare, move |executor: Executor| {
        transport(Arc::new(Server::new(settings, sandbox, executor)))
    });
    interrupt::wind_down(EXIT_GRACE);
    stdio::restore();
    served.map_err(broken)?
}

async fn on_stdio(server: Arc<Server>) -> Result<()> {
    let output = Output::open();
    let (closer, closing) = watch::channel(false);
    let transport = Connection::new(Input::open().map_err(broken)?, output.clone(), closer);
    let session = Session::new(server, ClientLink { closing, is_draining: output.is_draining() }, None);
    // Boxed, since a request's future is many kilobytes, which rmcp would otherwise copy several times.
    let outcome = match session.into_dyn().serve(transport).await {
        Ok(service) => service.waiting().await.map(drop).map_err(broken),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(ServerInitializeError::InitializeFailed(refusal)) => {
            Err(Error::new(Code::InvalidSettings, refusal.message))
        }
        Err(cause) => Err(broken(cause)),
    };
    output.drained_to(0).await;
    outcome
}
