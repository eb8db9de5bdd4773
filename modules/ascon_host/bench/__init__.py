"""`ascon bench` and `ascon report`: running ascon_bench, and keeping and comparing its runs."""
