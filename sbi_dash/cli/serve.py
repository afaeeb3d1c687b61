"""`sbi-dash serve`."""

from __future__ import annotations

import argparse
from typing import Any

from sbi_dash.errors import InputError


def add_serve(subparsers: Any) -> None:
    parser = subparsers.add_parser("serve", help="open the dashboard", description="Open the dashboard.")
    parser.add_argument("--port", type=int, default=5006, help="0 picks a free one (default: %(default)s)")
    parser.add_argument(
        "--address",
        default="127.0.0.1",
        help="where to listen; 0.0.0.0 lets other computers in (default: %(default)s, this computer only)",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--warm-up", action="store_true", help="load and compile everything first, as is best for a class"
    )
    parser.set_defaults(run=serve)


def serve(args: argparse.Namespace) -> None:
    import webbrowser

    import panel as pn

    from sbi_dash.ui.serving.limits import check_caps
    from sbi_dash.ui.shell import create_page

    check_caps()
    if args.warm_up:
        from sbi_dash.ui.warm_up import warm_up

        print("Warming up, which takes up to a minute the first time.", flush=True)
        warm_up()
    try:
        server = pn.serve(
            create_page,
            port=args.port,
            address=args.address,
            start=False,
            show=False,
            verbose=False,
            check_unused_sessions_milliseconds=1000,  # Free a closed page's memory soon.
            unused_session_lifetime_milliseconds=60_000,  # A page may be slow to connect in a crowd.
        )
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {args.address}, port {args.port}: {error}. Choose another --port or --address."
        ) from None
    host = "localhost" if args.address in ("", "0.0.0.0", "::") else args.address
    url = f"http://{f'[{host}]' if ':' in host else host}:{server.port}/"
    print(f"The dashboard is at {url} (Ctrl+C stops it)", flush=True)
    if not args.no_browser:
        server.io_loop.run_in_executor(None, webbrowser.open, url)
    server.run_until_shutdown()
