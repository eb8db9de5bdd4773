"""Simulated boards, which run the real ascon_link on MicroPython's unix port."""
