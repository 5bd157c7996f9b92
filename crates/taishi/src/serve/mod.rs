//! The web board's server. The server stores no game: the page holds the game, and sends it with each request about
//! rules, notation or a search. So tabs cannot disturb each other, and a restart loses nothing.

mod api;
mod assets;
mod error;
mod guard;
mod slots;
mod upload;

use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context, Result, bail};
use axum::extract::DefaultBodyLimit;
use axum::routing::get;
use taishi_engine::{Engine, Knowledge};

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

pub(crate) fn run(listener: TcpListener, knowledge: Knowledge) -> Result<()> {
    let port = listener.local_addr()?.port();
    let routes = api::routes(knowledge)
        .fallback_service(get(assets::file))
        .layer(DefaultBodyLimit::max(upload::MAX_SIZE))
        .layer(axum::middleware::from_fn_with_state(port, guard::local_only));
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().thread_stack_size(Engine::STACK_SIZE).build()?.block_on(async {
        listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(listener)?;
        // Analysis is sent in small pieces. `TCP_NODELAY` sends each piece at once, without batching.
        let listener = axum::serve::ListenerExt::tap_io(listener, |stream| {
            let _ = stream.set_nodelay(true);
        });
        Ok(axum::serve(listener, routes).await?)
    })
}
