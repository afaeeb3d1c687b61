import asyncio
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from bokeh.document import Document
from panel.io import document as panel

from sbi_dash.ui.serving.outbox import mend_outbox

UNMENDED = panel._dispatch_msgs
pytestmark = pytest.mark.skipif(not hasattr(panel, "_WRITE_MSGS"), reason="This Panel has no such fault.")


def sent_of_two(monkeypatch):
    """The second message is queued just as the first one's write ends."""
    page, sent, writes = Document(), [], []
    connection = Mock(_socket=object(), protocol=Mock(create=lambda kind, events: events))

    def write(_, msg):
        sent.append(msg)
        writes.append(asyncio.get_running_loop().create_future())
        return writes[-1:]

    async def send():
        panel.schedule_write_events(page, [connection], "first")
        await asyncio.sleep(0)
        writes[0].set_result(None)
        panel.schedule_write_events(page, [connection], "second")
        for _ in range(9):
            await asyncio.sleep(0)

    monkeypatch.setitem(panel.extra_socket_handlers, object, write)
    with ThreadPoolExecutor(1) as pool:  # Playwright may have an event loop running in this thread.
        pool.submit(asyncio.run, send()).result()
    return sent


def test_no_update_is_left_unsent(monkeypatch):
    monkeypatch.setattr(panel, "_dispatch_msgs", UNMENDED)
    assert sent_of_two(monkeypatch) == ["first"]
    mend_outbox.__wrapped__()
    assert sent_of_two(monkeypatch) == ["first", "second"]
