//! Streamable HTTP. rmcp speaks the protocol; this accepts connections, and keeps strangers and slow clients out.

mod body;
mod gate;
mod token;

use std::collections::{HashMap, VecDeque};
use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONNECTION, CONTENT_TYPE, HeaderMap, HeaderValue, WWW_AUTHENTICATE};
use hyper::server::conn::http1;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use rmcp::ServerHandler;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{SessionManager, StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::task::AbortHandle;

pub use self::gate::{Gate, PATH};
pub use self::token::Token;
use super::framing::{INVALID_REQUEST, refusal};
use crate::job::lock;
use crate::limits::{HTTP_CLIENTS, MESSAGE_BYTES};

/// How long a connection may go without progress in sending a request or taking a reply.
const PATIENCE: Duration = Duration::from_secs(30);
const IDLE_SESSION: Duration = Duration::from_secs(3600);
const MOST_CONNECTIONS: usize = 4096;
/// Past this many connections that have not shown the token yet, the oldest is closed. Node opens one for each call of a
/// burst before it sends any, so this is more than the calls that one client may have.
const MOST_STRANGERS: usize = 768;

type Refusal = (StatusCode, &'static str);
type Response = hyper::Response<BoxBody<Bytes, Infallible>>;

/// Where a request came from, among its extensions.
#[derive(Clone, Copy)]
pub struct PeerAddress(pub IpAddr);

/// Among a request's extensions: it turns true when its session is ended.
#[derive(Clone)]
pub struct Ending(pub watch::Receiver<bool>);

struct Activity {
    /// How many requests the session has sent, counted only as far as a handshake's three.
    requests: u8,
    last_request: Instant,
    ending: watch::Sender<bool>,
}

struct Endpoint<S> {
    gate: Gate,
    protocol: StreamableHttpService<S, LocalSessionManager>,
    sessions: Arc<LocalSessionManager>,
    activity: Mutex<HashMap<Arc<str>, Activity>>,
    bodies: Arc<Semaphore>,
}

/// Serves until the process ends. `session` makes the handler of a session, or of one stateless request.
pub async fn serve<S: ServerHandler>(
    listener: TcpListener,
    gate: Gate,
    session: impl Fn() -> S + Send + Sync + 'static,
) -> Infallible {
    let mut sessions = LocalSessionManager::default();
    sessions.session_config.keep_alive = Some(IDLE_SESSION);
    // A reply that is kept for a client to resume is a file's content in memory, and rmcp scans all those at each message.
    sessions.session_config.completed_cache_ttl = Duration::ZERO;
    sessions.session_config.sse_retry = None;
    let config =
        StreamableHttpServerConfig::default().disable_allowed_hosts().with_max_request_body_bytes(MESSAGE_BYTES);
    let sessions = Arc::new(sessions);
    let protocol = StreamableHttpService::new(
        move || Ok(session()),
        sessions.clone(),
        config.with_json_response(true).with_sse_retry(None),
    );
    let endpoint = Arc::new(Endpoint { gate, protocol, sessions, activity: Mutex::default(), bodies: body::budget() });
    let room = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    let mut strangers = VecDeque::<(AbortHandle, Arc<AtomicBool>)>::new();
    let mut accepted_in_all = 0;
    loop {
        let place = room.clone().acquire_owned().await;
        let accepted = listener.accept().await;
        let Ok((stream, from)) = accepted else {
            // The process is out of descriptors for now.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let is_known = Arc::<AtomicBool>::default();
        let endpoint = endpoint.clone();
        let connection = endpoint.connection(stream, PeerAddress(from.ip()), is_known.clone());
        strangers.retain(|(task, is_known)| !task.is_finished() && !is_known.load(Relaxed));
        strangers.push_back((tokio::spawn(async move { (connection.await, place) }).abort_handle(), is_known));
        if strangers.len() > MOST_STRANGERS
            && let Some((oldest, _)) = strangers.pop_front()
        {
            oldest.abort();
        }
        // A flood of connections must not push one out before its request has been read.
        accepted_in_all += 1;
        if accepted_in_all % (MOST_STRANGERS as u64 / 8) == 0 {
            tokio::task::yield_now().await;
        }
    }
}

fn session_id(headers: &HeaderMap) -> Option<Arc<str>> {
    Some(headers.get("mcp-session-id")?.to_str().ok()?.into())
}

impl<S: ServerHandler> Endpoint<S> {
    async fn connection(self: Arc<Self>, stream: TcpStream, peer: PeerAddress, is_known: Arc<AtomicBool>) {
        _ = stream.set_nodelay(true);
        let mut stream = tokio_io_timeout::TimeoutWriter::new(stream);
        stream.set_timeout(Some(PATIENCE));
        let answer = |request| async {
            Ok::<_, Infallible>(self.answer(request, peer, &is_known).await.unwrap_or_else(refused))
        };
        let mut server = http1::Builder::new();
        server.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(64 << 10);
        _ = server.serve_connection(TokioIo::new(Box::pin(stream)), hyper::service::service_fn(answer)).await;
    }

    async fn answer(
        &self,
        request: Request<Incoming>,
        peer: PeerAddress,
        is_known: &AtomicBool,
    ) -> Result<Response, Refusal> {
        let (mut head, body) = request.into_parts();
        self.gate
            .check(&head)
            .inspect_err(|(status, _)| tracing::info!("refused a request from {}: {status}", peer.0))?;
        is_known.store(true, Relaxed);
        let (bytes, _held) = body::read(body, &self.bodies).await?;
        let is_goodbye = head.method == Method::DELETE;
        if let Some(id) = session_id(&head.headers)
            && let Some(Activity { requests, last_request, ending }) = lock(&self.activity).get_mut(&id)
        {
            *requests = 3.min(*requests + 1);
            *last_request = Instant::now();
            head.extensions.insert(Ending(ending.subscribe()));
            if is_goodbye {
                ending.send_replace(true);
            }
        }
        head.extensions.insert(peer);
        let mut response =
            Box::pin(self.protocol.handle(Request::from_parts(head, Full::new(Bytes::from(bytes))))).await;
        if let Some(id) = session_id(response.headers()) {
            self.make_room_for(id).await;
        }
        // The Python SDK takes rmcp's 202 for a failure.
        if is_goodbye && response.status() == StatusCode::ACCEPTED {
            *response.status_mut() = StatusCode::NO_CONTENT;
        }
        Ok(response)
    }

    /// Past the limit, ends a session that was never used, or else the one that was used least recently.
    async fn make_room_for(&self, new: Arc<str>) {
        let open = self.sessions.sessions.read().await;
        let oldest = {
            let mut activity = lock(&self.activity);
            activity.retain(|id, _| open.contains_key(id));
            let oldest = activity
                .iter()
                .min_by_key(|(_, session)| (session.requests, session.last_request))
                .map(|(id, _)| id.clone());
            activity
                .insert(new, Activity { requests: 0, last_request: Instant::now(), ending: watch::Sender::new(false) });
            oldest.filter(|_| activity.len() > HTTP_CLIENTS)
        };
        drop(open);
        if let Some(id) = oldest {
            _ = self.sessions.close_session(&id).await;
        }
    }
}

fn refused((status, cause): Refusal) -> Response {
    let mut response =
        Response::new(Full::from(refusal(serde_json::Value::Null, INVALID_REQUEST, cause).to_string()).boxed());
    *response.status_mut() = status;
    let challenge = (status == StatusCode::UNAUTHORIZED).then_some((WWW_AUTHENTICATE, "Bearer"));
    for (name, value) in [(CONTENT_TYPE, "application/json"), (CONNECTION, "close")].into_iter().chain(challenge) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
