"""`make cycles`: what the shipped C and assembly cost on each core, without a board."""
