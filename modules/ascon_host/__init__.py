"""The `ascon` command: installs, tests, measures and listens to boards."""
