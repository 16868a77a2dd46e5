"""A number with its noun, the same on pages, in figures and on the command line."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
