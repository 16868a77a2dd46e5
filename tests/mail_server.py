"""Mail servers on loopback: one that keeps what it is sent, and one that never speaks."""

import asyncio
import email
import email.policy
import re
import socket
from contextlib import contextmanager
from threading import Thread

from aiosmtpd.smtp import SMTP


class MailServer:
    """It refuses any recipient whose address starts with "unknown"."""

    def __enter__(self):
        self.letters = []
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._server = self._run(self._loop.create_server(self._converse, "127.0.0.1", 0))
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    def __exit__(self, *error):
        self._run(self._close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    def _converse(self):
        return SMTP(self, hostname="localhost", loop=self._loop)

    async def _close(self):
        self._server.close()
        conversations = asyncio.all_tasks() - {asyncio.current_task()}
        for conversation in conversations:
            conversation.cancel()
        await asyncio.gather(*conversations, return_exceptions=True)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("unknown"):
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        letter = email.message_from_bytes(envelope.content, policy=email.policy.default)
        letter.recipients = envelope.rcpt_tos
        letter.link = re.findall(r"http\S+", letter.get_content())[-1]
        self.letters.append(letter)
        return "250 OK"


@contextmanager
def silent_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]
