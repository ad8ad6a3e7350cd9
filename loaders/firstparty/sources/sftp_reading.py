"""Downloads over SFTP with a bounded number of requests under way. Some servers hang up on more.

paramiko's own bound polls, and falls back to one request at a time once its queue has run empty. So this uses the
private methods on which its prefetch is built.
"""

from collections import deque
from collections.abc import Iterator
from typing import Any

from paramiko import Message
from paramiko.sftp import CMD_DATA, CMD_READ, SFTPError, int64

MAX_REQUESTS = 64  # as OpenSSH's client has it
REQUEST_BYTES = 32_768  # what every server must allow


class Reader:
    """It does not ask for an open file's size, which a mailbox server refuses."""

    def __init__(self, file: Any) -> None:
        self.sftp, self.handle = file.sftp, file.handle
        self.answers: dict[int, tuple[int, Message]] = {}

    def blocks(self, listed_size: int) -> Iterator[bytes]:
        """In order, up to where the server says that the file ends."""
        asked: deque[tuple[int, int, int]] = deque()
        next_offset, step = 0, REQUEST_BYTES
        while True:
            while len(asked) < MAX_REQUESTS and (next_offset <= listed_size or not asked):
                length = min(step, listed_size - next_offset) if next_offset < listed_size else step
                asked.append(self._ask(next_offset, length))
                next_offset += length
            number, offset, length = asked.popleft()
            if not (block := self._answer(number)):
                return
            if len(block) < length:  # The server has a lower limit.
                asked.appendleft(self._ask(offset + len(block), length - len(block)))
                step = max(len(block), 512)
            yield block

    def _ask(self, offset: int, length: int) -> tuple[int, int, int]:
        return self.sftp._async_request(self, CMD_READ, self.handle, int64(offset), length), offset, length

    def _answer(self, number: int) -> bytes:
        while number not in self.answers:
            self.sftp._read_response()
        kind, message = self.answers.pop(number)
        if kind == CMD_DATA:
            return message.get_string()
        try:
            self.sftp._convert_status(message)
        except EOFError:
            return b""
        raise SFTPError("Expected data")

    def _async_response(self, kind: int, message: Message, number: int) -> None:
        """paramiko calls this."""
        self.answers[number] = kind, message
