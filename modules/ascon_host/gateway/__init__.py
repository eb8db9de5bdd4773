"""The gateway: verifies sensors' frames and keeps their keys and readings in one SQLite file."""
