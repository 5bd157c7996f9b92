//! The web board's server. It keeps no game: the page holds that, and asks here for the rules,
//! notation and searches. So tabs cannot disturb each other, and a restart loses nothing.

mod assets;
mod error;
mod guard;
mod positions;
mod records;
mod searches;

use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context, Result, bail};
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};

const MAX_REQUEST_SIZE: usize = 2 << 20;

pub(crate) fn bind(port: u16) -> Result<TcpListener> {
    match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
        Err(error) if error.kind() == std::io::ErrorKind::AddrInUse => {
            bail!(
                "port {port} is already in use. Is Taishi running already? Choose another with --port, or any free one with --port 0"
            )
        }
        result => result.with_context(|| format!("cannot listen on port {port}")),
    }
}

pub(crate) fn run(listener: TcpListener) -> Result<()> {
    let port = listener.local_addr()?.port();
    let routes = Router::new()
        .route("/api/setup", get(positions::setup))
        .route("/api/position", post(positions::describe))
        .route("/api/compose", post(positions::compose))
        .route("/api/import", post(records::import))
        .route("/api/export", post(records::export))
        .route("/api/move", post(searches::choose_move))
        .route("/api/analyse", post(searches::analyse))
        .route("/api/review", post(searches::review))
        .fallback_service(get(assets::file))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_SIZE))
        .layer(axum::middleware::from_fn_with_state(port, guard::local_only));
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().thread_stack_size(taishi_search::Searcher::STACK_SIZE).build()?.block_on(
        async {
            listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(listener)?;
            // Analysis comes in small pieces, which must not wait to be batched.
            let listener =
                axum::serve::ListenerExt::tap_io(listener, |stream| _ = stream.set_nodelay(true));
            Ok(axum::serve(listener, routes).await?)
        },
    )
}
