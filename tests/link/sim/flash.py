"""A NOR flash that logs every erase and program, so that any moment of a run can be rebuilt."""

ERASE_BLOCK, BLOCK_COUNT, BLOCK_SIZE = 6, 4, 5  # the block device protocol's ioctl numbers


class Flash:
    def __init__(self, block_size, blocks):
        self.block_size = block_size
        self.cells = bytearray(b"\xff" * (block_size * blocks))
        self.log = None  # or a list of (address, the bytes there afterwards)
        self.stuck = False  # worn out: reports success and changes nothing

    def erase(self, block):
        self._change(block * self.block_size, b"\xff" * self.block_size)

    def program(self, address, data):
        old = self.cells[address : address + len(data)]
        if old != b"\xff" * len(data):
            data = bytes(was & new for was, new in zip(old, data))  # programming only clears bits
        self._change(address, bytes(data))

    def _change(self, address, data):
        if not self.stuck:
            self.cells[address : address + len(data)] = data
            if self.log is not None:
                self.log.append((address, data))

    def readblocks(self, block, buffer, offset=0):
        start = block * self.block_size + offset
        buffer[:] = self.cells[start : start + len(buffer)]

    def writeblocks(self, block, buffer, offset=None):
        if offset is not None:
            self.program(block * self.block_size + offset, buffer)
            return
        for start in range(0, len(buffer), self.block_size):  # FAT leaves erasing to the device
            self.erase(block + start // self.block_size)
            self.program(block * self.block_size + start, buffer[start : start + self.block_size])

    def ioctl(self, operation, argument):
        if operation == ERASE_BLOCK:
            self.erase(argument)
        sizes = {BLOCK_COUNT: len(self.cells) // self.block_size, BLOCK_SIZE: self.block_size}
        return sizes.get(operation, 0)


def outcomes(old, new):
    """What a cut can leave of one operation: nothing, half of it in four ways, or all of it."""
    changed = [at for at in range(len(new)) if old[at] != new[at]] or [0]
    half, middle = len(new) // 2, changed[len(changed) // 2]
    yield old
    yield new[:half] + old[half:]
    yield new[:middle] + old[middle:]  # padding can fill a page, so also halve what changes
    yield old[:middle] + new[middle:]
    yield bytes(was & 0x55 | now & 0xAA for was, now in zip(old, new))
    yield new


def cuts(start, log):
    """Each (index of an operation, flash image) that a cut during `log` can leave."""
    cells = bytearray(start)
    for index, (address, new) in enumerate(log):
        end = address + len(new)
        for partial in outcomes(bytes(cells[address:end]), new):
            cells[address:end] = partial
            yield index, cells
