"""The browser's face of novelq: pages and forms over the same operations as the commands."""
