"""`make firmware`. It needs only the standard library, so it runs in ESP-IDF's own Python too."""
