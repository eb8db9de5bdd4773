"""Interrupt a node everywhere, and count what goes wrong afterwards."""

import builtins
import random

from link.sim import boards
from link.sim.flash import cuts

KEYS = {boards.KEY_ID: boards.KEY, 77: b"the second key.."}
FRAMES_AFTER = 20  # more than the first step, so that the recovered node writes twice


class Tally:
    def __init__(self):
        self.counts = {"trials": 0, "repeats": 0, "rejected": 0, "refused": 0}

    def resume(self, sent, sender=None):
        """Send again after an interruption, and judge the frames against those sent before it."""
        from ascon_link import NotProvisioned, Receiver, Replay, Sender, peek

        self.counts["trials"] += 1
        frames = []
        try:
            sender = sender or Sender()
            for _ in range(FRAMES_AFTER):
                frames.append(sender.seal(b"after"))
        except (NotProvisioned, OSError):
            self.counts["refused"] += 1
        nonces = [frame[:13] for frame in sent + frames]
        self.counts["repeats"] += len(set(nonces)) != len(nonces)
        if frames:
            receiver = Receiver(KEYS[sender.key_id])
            earlier = [frame for frame in sent if peek(frame)[0] == sender.key_id]
            try:
                for frame in earlier[-1:] + frames:
                    receiver.open(frame)
            except Replay:
                self.counts["rejected"] += 1
        return frames


def live(board, send, boots):
    """Some orderly boots of these lengths, where None stands for a new key."""
    from ascon_link import Sender
    from ascon_link.provision import provision

    for length in boots:
        board.boot()
        if length is None:
            provision(77, KEYS[77])
            continue
        sender = Sender()
        for _ in range(length):
            send(sender.seal(b"before"))
        sender.close()


def record_life(board, boots):
    """Return the flash before, its log, and each frame with the log's length when it left."""
    start, board.flash.log, timed = bytes(board.flash.cells), [], []
    live(board, lambda frame: timed.append((len(board.flash.log), frame)), boots)
    log, board.flash.log = board.flash.log, None
    return start, log, timed


def cut_everywhere(kind):
    board, tally = boards.provisioned(kind), Tally()
    start, log, timed = record_life(board, (1, 17, 81, None, 2, 17))
    for index, cells in cuts(start, log):
        board.flash.cells[:] = cells
        board.boot()
        tally.resume([frame for when, frame in timed if when <= index])
    tally.counts["operations"] = len(log)
    tally.counts["erases"] = sum(data == b"\xff" * board.flash.block_size for _, data in log)
    return tally.counts


def cut_again_and_again(kind, times):
    """Each boot starts from what the last cut left, so cuts also hit the filesystem's repairs."""
    random.seed(1)
    board, tally, sent = boards.provisioned(kind), Tally(), []
    for _ in range(times):
        start, log, timed = record_life(board, (17,))
        chosen = random.randrange(6 * len(log))
        for number, (index, cells) in enumerate(cuts(start, log)):
            if number == chosen:
                board.flash.cells[:] = cells
                sent += [frame for when, frame in timed if when <= index]
                break
    board.boot()
    tally.resume(sent)
    tally.counts["frames"] = len(sent)
    return tally.counts


class Fuse:
    """Raises at the nth statement of an ascon_link in which each statement calls `burn_fuse`."""

    def __init__(self):
        self.left = None
        builtins.burn_fuse = self._step

    def _step(self):
        if self.left is not None:
            self.left -= 1
            if self.left < 0:
                self.left = None
                raise KeyboardInterrupt

    def blows(self, statement, function, *args):
        self.left = statement
        try:
            function(*args)
        except KeyboardInterrupt:
            return True
        finally:
            self.left = None
        return False


def interrupt_everywhere(kind, then):
    """Ctrl-C at each statement. Then the board is reset, or the program catches it and goes on."""
    fuse, tally = Fuse(), Tally()
    while True:
        board, sent, sender = boards.provisioned(kind), [], None
        live(board, sent.append, (2,))
        if then == "reset":
            program = (live, board, sent.append, (17, None, 1))
        else:
            from ascon_link import Sender

            sender = Sender()
            program = (_send, sender, sent, 17)
        if not fuse.blows(tally.counts["trials"], *program):
            return tally.counts
        if then == "reset":
            board.boot()
        sent += tally.resume(sent, sender)
        board.boot()
        tally.resume(sent)
        tally.counts["trials"] -= 1  # the two are one trial


def crash_everywhere_between_sleeps(kind, cause):
    """Stop an ESP32 at each statement of three wakes, restart it by `cause`, then wake it again."""
    fuse, tally = Fuse(), Tally()
    while True:
        board, sent = boards.provisioned(kind), []
        _wakes(board, sent, (13,))
        if not fuse.blows(tally.counts["trials"], _wakes, board, sent, (2, 2, 1)):
            return tally.counts
        board.boot(cause)
        sent += tally.resume(sent)
        board.boot(boards.DEEPSLEEP_RESET)  # asleep without `close`, so any note is a stale one
        tally.resume(sent)
        tally.counts["trials"] -= 1


def _send(sender, sent, frames):
    for _ in range(frames):
        sent.append(sender.seal(b"before"))


def _wakes(board, sent, lengths):
    from ascon_link import Sender

    for length in lengths:
        board.boot(boards.DEEPSLEEP_RESET)
        sender = Sender()
        _send(sender, sent, length)
        sender.close()
