"""A watcher of the real file system that knows what has been synced, and so what a power cut could leave."""

import os
import stat
from pathlib import Path

TEARS = ("dropped", "halved", "zeroed")


class Disk:
    """It sees only calls into `os`, so it gives no credit for a sync that the code doesn't make.

    An image maps relative paths to bytes. One is collected for each way of failing, before and after each call.
    """

    def __init__(self, root, patch, on_image, *, synced=None, ignore=lambda path: False):
        """`synced` is an image of what was durable at the start; by default, everything."""
        self.root, self._on_image, self._ignore = root, on_image, ignore
        self._held = {}  # open descriptors, so that no inode's number is used twice
        self._data, self._entries = {}, {}
        self._assume(root, synced)
        self.points = 0
        for name in ("fsync", "replace", "unlink", "mkdir"):
            patch.setattr(os, name, self._watched(name, getattr(os, name)))

    def close(self):
        for descriptor in self._held.values():
            os.close(descriptor)

    def _assume(self, directory, synced):
        entries = self._listing(directory)
        self._entries[directory] = dict(entries)
        for name, inode in entries.items():
            path = directory / name
            relative = path.relative_to(self.root).as_posix()
            if inode is None:
                self._assume(path, synced)
            elif synced is None or synced.get(relative) == path.read_bytes():
                self._data[inode] = path.read_bytes()
            elif relative.endswith(".jsonl"):
                self._data[inode] = synced[relative]
            else:  # a rename that was never synced: the new bytes are safe, and the name may still be the old file's
                self._data[inode] = path.read_bytes()
                del self._entries[directory][name]
        for relative, content in (synced or {}).items():
            path = self.root / relative
            if path.parent == directory and path.name not in self._entries[directory]:
                self._entries[directory][path.name], self._data[relative] = relative, content

    def _listing(self, directory):
        """Names, with each file's inode, and None for a directory."""
        entries = {}
        for entry in os.scandir(directory):
            if not (entry.name.endswith(".lock") or ".sqlite" in entry.name):  # SQLite does its own syncing
                entries[entry.name] = None if entry.is_dir() else entry.inode()
                if entry.is_file() and entry.inode() not in self._held:
                    self._held[entry.inode()] = os.open(entry.path, os.O_RDONLY)
        return entries

    def _watched(self, name, real):
        def call(*arguments, **options):
            if name == "mkdir" and os.path.isdir(arguments[0]):  # noqa: PTH112
                return real(*arguments, **options)
            self._crash()
            (self._sync if name == "fsync" else real)(*arguments, **options)
            return self._crash()

        return call

    def _sync(self, descriptor):
        status = os.fstat(descriptor)
        path = next(p for p in (self.root, *self.root.rglob("*")) if p.stat().st_ino == status.st_ino)
        if self._ignore(path):
            return
        if stat.S_ISDIR(status.st_mode):
            self._entries[path] = self._listing(path)
        else:
            self._data[status.st_ino] = path.read_bytes()

    def _crash(self):
        self.points += 1
        synced = self._image(lambda directory: False, "dropped")
        self._on_image(self._image(lambda directory: True, None), synced)  # kill -9 loses nothing
        self._on_image(synced, None)
        for tear in TEARS:
            self._on_image(self._image(lambda directory: True, tear), None)
        for early in self._entries:  # one directory's changes reach the disk, and no other's
            if self._entries[early] != self._listing(early):
                self._on_image(self._image(early.__eq__, "dropped"), None)

    def _image(self, is_current, tear, directory=None):
        directory, image = directory or self.root, {}
        entries = self._listing(directory) if is_current(directory) else self._entries.get(directory, {})
        for name, inode in entries.items():
            if inode is None:
                image |= self._image(is_current, tear, directory / name)
            else:
                image[(directory / name).relative_to(self.root).as_posix()] = self._content(inode, tear)
        return image

    def _content(self, inode, tear):
        durable = self._data.get(inode, b"")
        now = os.pread(self._held[inode], 1 << 24, 0) if inode in self._held else durable
        if tear is None or now == durable:
            return now
        if tear == "dropped" or not now.startswith(durable):
            return durable
        middle = (len(durable) + len(now)) // 2
        return now[:middle] if tear == "halved" else durable + bytes(middle - len(durable)) + now[middle:]


def lay_down(image, root: Path):
    for relative, content in image.items():
        (root / relative).parent.mkdir(parents=True, exist_ok=True)
        (root / relative).write_bytes(content)
