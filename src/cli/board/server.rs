//! Serving the page, and carrying its messages to a session of its own over a WebSocket.

use std::{
    io,
    net::TcpListener,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
};

use axum::{
    Router,
    extract::{
        Request, State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    http::{HeaderMap, StatusCode, Uri, header, uri::Authority},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use tokio::sync::{Semaphore, mpsc};

use crate::{page::Session, platform::STACK_BYTES, render::page::WebFiles};

/// A tab has two.
const MAX_SOCKETS: usize = 32;
/// The messages that may wait in each direction.
const MAX_WAITING: usize = 16;
const POLICY: &str = "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'";

/// What a tab uses one of its two sockets for.
#[derive(Clone, Copy)]
pub(super) enum Role {
    /// Questions about the rules, which must not wait behind a search.
    Library,
    Engine,
}

struct Server {
    new_session: Box<dyn Fn(Role) -> anyhow::Result<Session> + Send + Sync>,
    sockets: Arc<Semaphore>,
}

/// Serves until the program ends. Each socket gets a `new_session`.
pub(super) fn serve(
    listener: TcpListener,
    new_session: impl Fn(Role) -> anyhow::Result<Session> + Send + Sync + 'static,
) -> io::Result<()> {
    let server = Server {
        new_session: Box::new(new_session),
        sockets: Arc::new(Semaphore::new(MAX_SOCKETS)),
    };
    let router = Router::new()
        .route("/socket", get(connect))
        .route("/build", get(build))
        .fallback(get(file))
        .layer(middleware::from_fn(refuse_strangers))
        .with_state(Arc::new(server));
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = axum::serve::ListenerExt::tap_io(
            tokio::net::TcpListener::from_std(listener)?,
            |stream| {
                let _ = stream.set_nodelay(true);
            },
        );
        axum::serve(listener, router).await
    })
}

/// Whether a request names this machine, and comes from no page but our own. Another site's page
/// can reach this port too, directly or by pointing its own name here.
fn is_ours(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    let authority = host.parse::<Authority>();
    let is_same_origin =
        text(header::ORIGIN).is_none_or(|origin| origin == format!("http://{host}"));
    let is_local = |own: Authority| ["127.0.0.1", "localhost", "[::1]"].contains(&own.host());
    authority.is_ok_and(is_local) && is_same_origin
}

async fn refuse_strangers(request: Request, next: Next) -> Response {
    if is_ours(request.headers()) {
        return next.run(request).await;
    }
    (StatusCode::FORBIDDEN, "The board answers only its own page, at 127.0.0.1 or localhost.")
        .into_response()
}

async fn file(uri: Uri) -> Response {
    let path = uri.path().strip_prefix('/').filter(|path| !path.is_empty());
    let Some(file) = WebFiles::get(path.unwrap_or("index.html")) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype()),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, file.data.clone()).into_response()
}

/// A sum of the page's files, by which an open tab knows that another build has taken the port.
async fn build() -> Response {
    let mut sum = crc32fast::Hasher::new();
    let files = WebFiles::iter().filter_map(|path| WebFiles::get(&path));
    files.for_each(|file| sum.update(&file.metadata.sha256_hash()));
    ([(header::CACHE_CONTROL, "no-store")], sum.finalize().to_string()).into_response()
}

async fn connect(
    State(server): State<Arc<Server>>,
    uri: Uri,
    upgrade: WebSocketUpgrade,
) -> Response {
    let role = if uri.query() == Some("engine") { Role::Engine } else { Role::Library };
    let Ok(place) = server.sockets.clone().try_acquire_owned() else {
        return (StatusCode::SERVICE_UNAVAILABLE, "Too many tabs are open.").into_response();
    };
    let upgrade = upgrade.max_message_size(Session::MAX_BYTES).max_frame_size(Session::MAX_BYTES);
    upgrade.on_upgrade(move |socket| async move {
        if let Err(error) = converse(socket, &server, role).await {
            log::debug!("a tab's socket ended: {error}");
        }
        drop(place);
    })
}

/// A flag that stops a request when it is dropped: by the next request, or as the tab goes.
#[derive(Default)]
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

async fn converse(mut socket: WebSocket, server: &Server, role: Role) -> anyhow::Result<()> {
    let (requests, mut queue) = mpsc::channel::<(String, Arc<AtomicBool>)>(MAX_WAITING);
    let (answers, mut outbox) = mpsc::channel(MAX_WAITING);
    let mut session = (server.new_session)(role)?;
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        while let Some((request, stop)) = queue.blocking_recv() {
            session.answer(&request, &stop, &mut |answer| drop(answers.blocking_send(answer)));
        }
    })?;

    let mut latest;
    loop {
        tokio::select! {
            Some(answer) = outbox.recv() => socket.send(Message::Text(answer.into())).await?,
            message = socket.recv(), if requests.capacity() > 0 => match message.transpose()? {
                Some(Message::Text(request)) => {
                    latest = StopOnDrop::default();
                    requests.try_send((request.to_string(), latest.0.clone()))?;
                }
                Some(_) => {}
                None => return Ok(()),
            },
            else => return Ok(()),
        }
    }
}
