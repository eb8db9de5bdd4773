def look_up(name: str) -> "int | None":
    return None
