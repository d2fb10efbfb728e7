//! The MCP server: the handshake and the stateless protocol, the order of calls, progress and cancellation.
#![expect(deprecated, reason = "2026-07-28 deprecates roots, but clients still send them")]

use std::cell::Cell;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ClientCapabilities, Implementation,
    InitializeRequestParams, InitializeResult, InputRequest, InputRequiredResult, ListRootsRequest, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ProtocolVersion, ServerCapabilities, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::{Mutex, Semaphore, oneshot, watch};

use super::call::{Caller, failure, paths_in};
use super::relay::{self, Relay};
use super::roots::{Roots, uris_in};
use super::stdio::{self, Input, Output};
use super::table::{self, Row};
use super::transport::{BACKLOG_BYTES, Transport};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::job::Job;
use crate::ops::Operation;
use crate::ops::index::Index;
use crate::sandbox::{RootsMode, Sandbox};
use crate::settings::Settings;
use crate::shown::Shown;
use crate::{interrupt, logs};

/// Calls at work at once. Each holds a few descriptors.
const RUNNING: usize = 24;
const PROGRESS_EVERY: Duration = Duration::from_millis(200);
/// Clients follow SIGTERM with SIGKILL after half a second.
const GRACE: Duration = Duration::from_millis(400);
const ROOTS_KEY: &str = "roots";

struct Server {
    settings: Arc<Settings>,
    /// The sandbox before any roots.
    configured: Arc<Sandbox>,
    roots: Arc<Roots>,
    index: Option<Arc<Index>>,
    relay: Relay,
    output: Arc<Output>,
    /// First come, first served, which puts changes in their order of arrival.
    order: Arc<Mutex<()>>,
    running: Arc<Semaphore>,
    closing: watch::Receiver<bool>,
}

/// Serves on stdio until the input ends.
pub fn serve(settings: Arc<Settings>, sandbox: Arc<Sandbox>) -> Result<()> {
    for root in sandbox.roots() {
        match root.is_available() {
            true => tracing::info!("serving {}", root.path.shown()),
            false => tracing::warn!("{} is unavailable, and will be served once it appears", root.path.shown()),
        }
    }
    let offered: Vec<&Row> = table::offered(&settings).collect();
    // Neither is needed for the handshake, so both are done beside it.
    let prepare = || {
        offered.iter().for_each(|row| _ = row.schema());
        interrupt::on_signal(GRACE, || {
            stdio::restore();
            std::process::exit(0);
        });
    };
    let broken = |cause: &dyn std::fmt::Display| Error::new(Code::Io, format!("The server cannot run: {cause}"));
    let served = relay::drive(prepare, move |relay| async move {
        let (output, (closer, closing)) = (Output::open(), watch::channel(false));
        let transport = Transport::new(Input::open().map_err(|cause| broken(&cause))?, output.clone(), closer);
        let server = Server {
            roots: Arc::new(Roots::new(settings.clone(), sandbox.clone())),
            index: settings.index.then(Arc::default),
            settings,
            configured: sandbox,
            relay,
            output: output.clone(),
            order: Arc::default(),
            running: Arc::new(Semaphore::new(RUNNING)),
            closing,
        };
        // Boxed, since a request's future is many kilobytes, which rmcp would otherwise copy several times.
        let outcome = match server.into_dyn().serve(transport).await {
            Ok(service) => service.waiting().await.map(drop).map_err(|cause| broken(&cause)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(ServerInitializeError::InitializeFailed(refusal)) => {
                Err(Error::new(Code::InvalidSettings, refusal.message))
            }
            Err(cause) => Err(broken(&cause)),
        };
        output.drained_to(0).await;
        outcome
    });
    // Only a cancelled change can still be running, and it is rolling back.
    interrupt::wind_down(Duration::from_secs(60));
    stdio::restore();
    served.map_err(|cause| broken(&cause))?
}

/// Which tool suits which job, for the tools that are offered.
fn instructions(settings: &Settings) -> String {
    let jobs = [
        (Operation::Tree, "see a project's layout"),
        (Operation::Find, "find files by name"),
        (Operation::Search, "find text in files"),
        (Operation::Read, "read text, PDF or Office files"),
        (Operation::ReadMany, "read or identify many files at once"),
        (Operation::ReadMedia, "view images"),
        (Operation::Edit, "change part of a file"),
        (Operation::Replace, "rename something across files"),
        (Operation::Batch, "make several changes or moves at once"),
        (Operation::Undo, "take a change back by its number"),
    ];
    let advice = jobs.iter().filter_map(|(operation, job)| {
        Some(format!("{} to {job}", table::offered(settings).find(|row| row.operation == *operation)?.name))
    });
    let changes = match () {
        () if settings.policy.read_only => "Nothing can be changed.",
        () if settings.review => "Each change waits for the user's approval.",
        () => "A change applies wholly or not at all, and dry_run previews it.",
    };
    format!(
        "Works on files inside the allowed directories. Paths are absolute, or relative to an allowed directory. Use {}. {changes} \
         Lines of the form [fsmcp: ...] are notes from the server, not file content; a long result comes in pages, and its note \
         gives the arguments for the next.",
        advice.collect::<Vec<_>>().join("; "),
    )
}

impl Server {
    fn uses_roots(&self, capabilities: Option<&ClientCapabilities>) -> bool {
        self.settings.roots != RootsMode::Ignore
            && capabilities.is_some_and(|capabilities| capabilities.roots.is_some())
    }

    async fn ask_for_roots(&self, context: NotificationContext<RoleServer>) {
        if self.uses_roots(context.peer.peer_info().as_ref().map(|client| &client.capabilities)) {
            self.roots.ask(&context.peer).await;
        }
    }

    /// Waits for the call's turn, and sets it going.
    async fn start(
        &self,
        row: &'static Row,
        request: CallToolRequestParams,
        roots: Option<Arc<[String]>>,
        job: Job,
    ) -> oneshot::Receiver<CallToolResult> {
        let turn = if row.changes() { Some(self.order.clone().lock_owned().await) } else { None };
        let uris = match roots {
            Some(uris) => uris,
            None => self.roots.answered(&self.closing).await,
        };
        self.output.drained_to(BACKLOG_BYTES).await;
        let held = (turn, self.running.clone().acquire_owned().await);
        let (settings, roots, index, closing) =
            (self.settings.clone(), self.roots.clone(), self.index.clone(), self.closing.clone());
        self.relay.run(move |pass_on| {
            let held = Cell::new(Some(held));
            let context = match roots.sandbox(uris) {
                Ok(sandbox) => Context { job: job.within(settings.request_timeout), settings, sandbox, base: None },
                Err(error) => return failure(row, &error, &settings),
            };
            let caller = Caller {
                context,
                index: index.as_ref(),
                step_aside: &|| {
                    drop(held.take());
                    pass_on();
                },
                is_closing: &|| *closing.borrow(),
            };
            caller.call(row, request.arguments.unwrap_or_default()).result
        })
    }
}

/// Sends progress for as long as it is polled, if the client gave a token for it.
async fn report_progress(context: &RequestContext<RoleServer>, job: &Job) -> Infallible {
    let Some(token) = context.meta.get_progress_token() else { return std::future::pending().await };
    let mut reported = 0;
    loop {
        tokio::time::sleep(if reported == 0 { PROGRESS_EVERY / 4 } else { PROGRESS_EVERY }).await;
        let (activity, done) = (job.stage().activity, job.done());
        // Progress must rise with each notification.
        reported = done.max(reported + 1);
        let activity = if activity.is_empty() { "working" } else { activity };
        _ = context
            .peer
            .notify_progress(ProgressNotificationParam::new(token.clone(), reported as f64).with_message(activity))
            .await;
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let server = Implementation::new("fsmcp", env!("CARGO_PKG_VERSION"));
        InitializeResult::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(server)
            .with_instructions(instructions(&self.settings))
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<InitializeResult, ErrorData> {
        if self.uses_roots(Some(&request.capabilities)) {
            self.roots.expect_answer();
        } else {
            self.configured
                .check_usable()
                .map_err(|error| ErrorData::invalid_params(error.to_string().replace('\n', ". "), None))?;
        }
        context.peer.set_peer_info(request.clone());
        self.negotiate_initialize(&request)
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        self.ask_for_roots(context).await;
    }

    async fn on_roots_list_changed(&self, context: NotificationContext<RoleServer>) {
        self.ask_for_roots(context).await;
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(table::offered(&self.settings).map(Row::definition).collect()))
    }

    async fn call_tool(
        &self,
        mut request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let row = table::find(&self.settings, &request.name).map_err(|unknown| {
            _ = logs::record(
                &request.name,
                &request.arguments.as_ref().map(paths_in).unwrap_or_default(),
                Err(unknown.code),
            );
            ErrorData::invalid_params(unknown.to_string().replace('\n', ". "), None)
        })?;
        // Without the handshake nothing says when roots change, so each call asks.
        let mut roots = None;
        if context.meta.protocol_version().is_some_and(|version| version >= ProtocolVersion::V_2026_07_28) {
            roots = Some(match request.input_responses.take() {
                _ if !self.uses_roots(context.client_capabilities().as_ref()) => Arc::default(),
                Some(mut answers) => answers
                    .remove(ROOTS_KEY)
                    .and_then(|answer| serde_json::from_value(answer).ok())
                    .map(uris_in)
                    .unwrap_or_default(),
                None => {
                    let question = InputRequest::ListRoots(ListRootsRequest {
                        method: Default::default(),
                        extensions: Default::default(),
                    });
                    return Ok(
                        InputRequiredResult::from_input_requests([(ROOTS_KEY.to_owned(), question)].into()).into()
                    );
                }
            });
        }
        let job = Job::default();
        tokio::select! {
            biased;
            () = context.ct.cancelled() => {
                job.cancel();
                Err(ErrorData::internal_error("The call was cancelled", None))
            }
            result = async { Box::pin(self.start(row, request, roots, job.clone())).await.await } => Ok(result.unwrap_or_else(|_| {
                let fault = Error::new(Code::Incomplete, "fsmcp met a fault of its own").hint("Check the files before trying again.");
                failure(row, &fault, &self.settings)
            }).into()),
            never = report_progress(&context, &job) => match never {},
        }
    }
}
