//! `fsmcp serve`: one server, with one session on standard input and output.

use std::sync::Arc;
use std::time::Duration;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::sync::watch;

use super::server::{ClientLink, Server};
use super::session::Session;
use super::tools::table;
use super::transport::connection::Connection;
use super::transport::executor;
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
    let served = executor::drive(prepare, move |executor| on_stdio(Arc::new(Server::new(settings, sandbox, executor))));
    interrupt::wind_down(EXIT_GRACE);
    stdio::restore();
    served.map_err(broken)?
}

async fn on_stdio(server: Arc<Server>) -> Result<()> {
    let (output, (closer, closing)) = (Output::open(), watch::channel(false));
    let transport = Connection::new(Input::open().map_err(broken)?, output.clone(), closer);
    let session = Session::new(server, ClientLink { closing, is_draining: output.is_draining() });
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
