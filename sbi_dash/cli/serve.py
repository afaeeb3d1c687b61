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
    parser.set_defaults(run=serve)


def serve(args: argparse.Namespace) -> None:
    import webbrowser

    import panel as pn

    from sbi_dash.ui.shell import create_page

    try:
        server = pn.serve(
            create_page,
            port=args.port,
            address=args.address,
            start=False,
            show=False,
            verbose=False,
            check_unused_sessions_milliseconds=2000,  # Notice a closed page soon, and cancel its work.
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
