def look_up(name: str, build: "tuple[str, str | None, str]") -> "int | None":
    return None
